"""Recognising the rare constructions of a derivation, so that real sentences with them can count for more."""

import re
from collections.abc import Iterator

from ccgparse.english.words import FUSED_CONTRACTIONS
from ccgparse.grammar.derivation import Derivation, leaves, walk
from ccgparse.treebank.dependencies.punctuation import DASHES

# The words that mark each kind (None for any), and a pattern for their category.
_BY_WORD: dict[str, tuple[frozenset[str] | None, re.Pattern[str]]] = {
    "tough adjective": (None, re.compile(r"\(S\[adj\]\\NP\)/\(.*S\[(to|for)\].*/NP\)$")),
    "embedded subject": (None, re.compile(r"\(\(S\[\w+\]\\NP\)/NP\)/\(S\[dcl\]\\NP\)$")),
    "whose object": (frozenset({"whose"}), re.compile(r".*\(S\[dcl\]/NP\)")),
    "inverted condition": (frozenset({"should", "had", "were"}), re.compile(r"\(+S[/\\]")),
    "object relative": (
        frozenset({"that", "which", "who", "whom"}),
        re.compile(r"\(NP\\NP\)/\(S\[dcl\]/NP\)"),
    ),
    "report last": (None, re.compile(r"\(+S\[dcl\]\\S\[dcl\]")),
    "report of a question or command": (None, re.compile(r"\(+S\[dcl\]\\(S\[w?q\]|\(S\[b\])")),
    "floating quantifier": (frozenset({"all", "both", "each"}), re.compile(r"\(S\\NP\)\\\(S\\NP\)$")),
    "free relative": (frozenset({"whoever", "whatever", "whichever"}), re.compile(r"\(?NP/\(S")),
    "neither verb": (frozenset({"neither", "either"}), re.compile(r"\(S\\NP\)/\(S\\NP\)$")),
    "clause between dashes": (frozenset(DASHES), re.compile(r"\(NP\\NP\)/S\[dcl\]")),
    "no apostrophe": (FUSED_CONTRACTIONS, re.compile(r"\(*S\[dcl\]")),
}
_BY_CHILDREN = {
    "parasitic gap": (r"\(S\[\w+\]\\NP\)/NP$", r"\(\(S\\NP\)\\\(S\\NP\)\)/NP$"),
    "cluster": (r".*/(NP|PP)$", r"\(S\\NP\)\\\(+S\\NP\)/[NP]P\)"),
}
_TAKING_A_CLAUSE = re.compile(r"\(S\[dcl\]\\NP\)/S\[(dcl|em)\]$")
_LACKING_AN_OBJECT = re.compile(r"S\[dcl\]/NP$")


def _has_appositive(tree: Derivation) -> bool:
    return any(leaf.word == "," and leaf.category.is_functor for leaf in leaves(tree))


def _kinds_of_coordination(tree: Derivation, sentence: Derivation) -> Iterator[str]:
    first, *rest = leaves(tree)
    is_one_word = not tree.children[0].children
    if is_one_word and first.pos == "MD":
        yield "joined modals"
    elif is_one_word and first.pos[:2] == "VB" and rest[1].pos[:2] == "VB":
        if first.category.arity == 1 and rest[1].category.text.endswith("/NP"):
            yield "verb that shares no object"
        elif first.category.arity > 1 and len(rest) > 2:
            yield "three verbs with one object"
        elif first.pos == "VBZ" and len(rest) == 2:
            yield "two verbs in -s"
    elif tree.category.text == "N/N" and rest[-1].pos[:2] == "NN":
        following = [leaf.pos for leaf in leaves(sentence) if tree.end <= leaf.start < tree.end + 2]
        if following == ["NNP", "NNP"]:
            yield "two titles"
        elif first.pos == rest[-1].pos == "NNP" and following[:1] == ["NN"]:
            yield "two names before a noun"
    elif tree.category.text == "S[dcl]\\NP" and _TAKING_A_CLAUSE.match(first.category.text):
        yield "verb joined after a clause"


def kinds_of(derivation: Derivation) -> set[str]:
    kinds, previous = set(), ""
    for tree in walk(derivation):
        if not tree.children:
            word, text = tree.word.lower(), tree.category.text
            if "S" in text:
                fitting = (kind for kind, (words, _) in _BY_WORD.items() if words is None or word in words)
                kinds.update(kind for kind in fitting if _BY_WORD[kind][1].match(text))
            if word in ("'s", "’s") and tree.pos == "VBZ" and previous.startswith("NN"):
                kinds.add("noun and 's")
            if previous == "-LRB-" and tree.pos in ("WDT", "WP"):
                kinds.add("relative clause in brackets")
            if not previous and tree.pos == "VB" and text.lstrip("(").startswith("S[b]"):
                kinds.add("imperative")
            previous = tree.pos
        elif tree.category.conj:
            if _LACKING_AN_OBJECT.match(tree.children[-1].category.text):
                kinds.add("shared object")
            elif tree.category.atom == "NP" and _has_appositive(tree):
                kinds.add("appositive in a list")
        elif len(tree.children) == 2 and tree.children[1].category.conj:
            kinds.update(_kinds_of_coordination(tree, derivation))
        elif len(tree.children) == 2 and tree.children[0].category.slash == "/":
            left, right = (child.category.text for child in tree.children)
            if right.startswith(("((S\\NP)\\", "(S\\NP)\\((")) and tree.children[1].children:
                fits = (k for k, (a, b) in _BY_CHILDREN.items() if re.match(a, left) and re.match(b, right))
                kinds.update(fits)
    return kinds

"""What a word needs to know of the phrases around it, and words that mean something only together."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ccgparse.english import commitment
from ccgparse.english import function_words as english
from ccgparse.english.truth_preserving import OF_CLAUSES
from ccgparse.english.words import NEGATIONS
from ccgparse.grammar.category import without_conj
from ccgparse.grammar.derivation import Derivation, fold
from ccgparse.grammar.rules import Rule
from ccgparse.semantics.drs.amounts import join
from ccgparse.semantics.drs.frames import frame_of
from ccgparse.semantics.drs.words import Kind, Word

_DETERMINERS = english.UNIVERSAL | english.NEGATIVE | {"any"}
_PARTNERS = {"neither": "nor", "either": "or"}


def read_phrases(trees: Sequence[Derivation], words: Sequence[Word]) -> None:
    for place, word in enumerate(words):
        _read_word(word, words, place)
    for tree in trees:
        fold(tree, lambda node, heads: _head(node, heads, words))


def in_order_of_scope(words: Sequence[Word]) -> list[Word]:
    """In "does not always sing" the derivation applies "always" last, though "not" takes scope over it."""
    ordered: list[Word] = []
    for category, group in groupby(words, lambda word: word.category):
        follows_a_verb = ordered and ordered[-1].pos[:2] in ("VB", "MD") and ordered[-1].category.slash == "/"
        ordered += [*group][
            :: -1 if follows_a_verb and category.is_modifier and category.slash == "\\" else 1
        ]
    return ordered


def _read_word(word: Word, words: Sequence[Word], place: int) -> None:
    if word.kind is Kind.SILENT:
        return
    frame, text, previous = frame_of(word.category), word.text, words[place - 1]
    is_not_only = text in ("only", "just", "merely") and word.before in NEGATIONS and _goes_on(words[place:])
    is_at_all = (word.before, text) == ("at", "all") and not word.category.is_functor and word.after != "of"
    if is_not_only or is_at_all:
        previous.kind = word.kind = Kind.SILENT
    elif text in ("longer", "if") and f"{word.before} {text}" in ("no longer", "only if"):
        if frame.core.is_functor and word.after != "than":
            join(word, [previous])
            word.text = word.lemma = f"{previous.text} {text}"
    elif text in _PARTNERS and (
        partner := next((w for w in words[place:] if w.text == _PARTNERS[text]), None)
    ):
        word.kind, partner.value = Kind.SILENT, text
    elif text in ("never", "neither", "nor") and frame.clauses and frame.core.atom == "S":
        word.kind, word.operator, word.is_negated = Kind.FUNCTION, "", True  # "never did he pay"
    elif frame.core.is_functor and not frame.slots and text not in (*NEGATIONS, "never"):
        word.commitment = _hedge(word)


def _goes_on(words: Sequence[Word]) -> bool:
    """As "not only" does, which denies nothing."""
    return words[0].text == "only" or any(word.text in ("but", "also", ",", ";") for word in words)


def _hedge(word: Word) -> commitment.Commitment | None:
    """That of a word which is known to deny or hedge what it modifies."""
    if word.kind is Kind.ADVERB or word.text in ("neither", "nor"):
        found = commitment.ADJUNCTS.get(word.text)
    else:
        found = commitment.ATTRIBUTES.get(word.text) if word.category.target.atom == "N" else None
        found = None if found == commitment.OPEN else found
    return found if found and not found.if_affirmed else None


def _head(tree: Derivation, heads: list[Word], words: Sequence[Word]) -> Word:
    """That of a noun phrase is its noun."""
    if not heads:
        return words[tree.start]
    nominal = [i for i, child in enumerate(tree.children) if without_conj(child.category).atom in ("N", "NP")]
    if tree.category.atom not in ("N", "NP"):
        if len(heads) == 2 and len(nominal) == 1:
            noun, other = heads[nominal[0]], heads[1 - nominal[0]]
            noun.governor = other
            if nominal[0] and tree.children[1].category.atom == "N":  # "every day"
                words[tree.children[0].end - 1].noun = noun
        return heads[tree.head]
    head, first = heads[nominal[0] if nominal else tree.head], tree.children[0]
    if tree.rule is not Rule.COORDINATION or tree.category.atom == "N":
        head.phrase = words[tree.start : tree.end]
    if tree.category.atom == "NP" and tree.children[-1].category.atom == "N":
        determiner = words[first.end - 1]
        if len(heads) == 2:
            determiner.noun = head
        if len(heads) == 1 or determiner.kind is not Kind.FUNCTION:
            _read_bare_noun(head)
    return head


def _read_bare_noun(head: Word) -> None:
    """In "not all birds" and "almost everyone", the derivation has the first words modify the noun."""
    before = [word for word in head.phrase if word.kind is not Kind.SILENT]
    while len(before) > 1 and before[0] is not head and _takes_scope(*before[:2]):
        word = before.pop(0)
        head.outer += (replace(word, commitment=commitment.ADJUNCTS[word.text]),)
        word.kind, word.commitment = Kind.SILENT, None
    if before and before[0] is not head and before[0].text in _DETERMINERS:
        head.determiner, head.places = before[0].text, tuple(sorted({*head.places, *before[0].places}))
        before[0].kind = Kind.SILENT


def _takes_scope(word: Word, following: Word) -> bool:
    is_adverb = word.text in NEGATIONS or (word.kind is Kind.ADVERB and word.commitment is not None)
    is_adverb |= word.is_strict and word.text in OF_CLAUSES
    counts = (
        following.kind is Kind.NUMBER or following.text in _DETERMINERS or following.text in english.AMOUNTS
    )
    return is_adverb and word.category.is_modifier and (counts or word.category.text == "N/N")

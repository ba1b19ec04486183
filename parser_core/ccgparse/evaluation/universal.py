"""Subjects, objects and modifiers, scored against a CoNLL-U treebank.

Both sides are reduced to arcs between content words, as Universal Dependencies draws them. Our side
is converted from the parse alone; the gold tree then only says which words are parts of one name.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ccgparse.english.auxiliaries import BE
from ccgparse.english.words import RELATIVE_PRONOUNS
from ccgparse.evaluation.measures import Report, by_group, overall
from ccgparse.formats.sentences import Parse
from ccgparse.grammar.category import parse_category
from ccgparse.semantics.relations.notation import SUBJECTS, Relation
from ccgparse.semantics.relations.slots import is_predicate
from ccgparse.text.lemmas import straighten
from ccgparse.treebank.conllu import ConlluWord

_SUBJECT, _OBJECT, _MODIFIER = _CLASSES = "subjects", "objects", "modifiers"


def _each(labels: str, kind: str) -> dict[str, str]:
    return dict.fromkeys(labels.split(), kind)


# With the labels of version 1 of the scheme.
_GOLD_CLASSES = (
    _each("nsubj csubj nsubjpass csubjpass", _SUBJECT)
    | _each("obj iobj dobj", _OBJECT)
    | _each("amod advmod nummod nmod obl compound appos acl advcl neg", _MODIFIER)
)
_PARTS_OF_ONE_WORD = ("flat", "fixed", "goeswith", "name", "mwe")
_MODIFIERS = ("ncmod", "xmod", "cmod", "pmod", "iobj", "ta")
_COMPLEMENTS = ("dobj", "pcomp", "xcomp", "ccomp")


class GoldWord(NamedTuple):
    form: str
    head: int  # from 0; -1 for the root, or if it is not given
    label: str


class Arc(NamedTuple):
    kind: str
    head: int
    dependent: int


def gold_tree(words: Iterable[ConlluWord]) -> list[GoldWord]:
    return [GoldWord(word.form, (word.head or 0) - 1, word.relation or "_") for word in words]


def score_arcs(trees: Sequence[Sequence[GoldWord]], parses: Iterable[Parse]) -> Report:
    pairs = [
        (_between_names(gold_arcs(tree), tree), _between_names(predicted_arcs(parse), tree))
        for tree, parse in zip(trees, parses, strict=True)
    ]
    rows = by_group(lambda arc: arc.kind, pairs)
    classes = [{"class": kind, **rows[kind]} for kind in _CLASSES if kind in rows]
    return {"arcs": [*classes, {"class": "all", **overall(lambda arc: arc, pairs)}]}


def gold_arcs(tree: Sequence[GoldWord]) -> Iterator[Arc]:
    """A relative pronoun gives its place to the noun that it stands for."""
    for i, (form, head, label) in enumerate(tree):
        if head >= 0 and (kind := _GOLD_CLASSES.get(label.partition(":")[0])):
            clause = tree[head]
            is_relative = form.lower() in RELATIVE_PRONOUNS and clause.label == "acl:relcl"
            yield Arc(kind, head, clause.head if is_relative and clause.head >= 0 else i)


def _between_names(arcs: Iterable[Arc], tree: Sequence[GoldWord]) -> set[Arc]:
    """The schemes disagree on which word heads a name or a fixed phrase, so any of them will do."""
    first = [w.head if w.label.partition(":")[0] in _PARTS_OF_ONE_WORD else i for i, w in enumerate(tree)]
    return {Arc(kind, first[h], first[d]) for kind, h, d in arcs if first[h] != first[d]}


def predicted_arcs(parse: Parse) -> Iterator[Arc]:
    if not parse.is_analysed:
        return
    relations = parse.relations
    categories = list(map(parse_category, parse.categories))
    copulas = {i for i, word in enumerate(parse.words) if straighten(word).lower() in BE}
    function_words = {i for i, category in enumerate(categories) if not is_predicate(category)} | copulas

    # A coordinator, a preposition or a copula gives its place to its first conjunct or its complement.
    below: dict[int, list[int]] = defaultdict(list)
    coordinators = {r.head for r in relations if r.type == "conj" and not categories[r.head].is_functor}
    for name, head, dependent, _ in relations:
        if head in coordinators:
            if name == "conj":
                below[head].append(dependent)
        elif name in _COMPLEMENTS and head in function_words and categories[head].target.atom != "N":
            below[head].append(dependent)

    def content(word: int) -> int:
        for _ in parse.words:  # bounded, since a bad parse may hold a cycle
            if word not in below:
                break
            word = min(below[word])
        return word

    def class_of(relation: Relation) -> str | None:
        name, head, dependent, _ = relation
        if name in SUBJECTS:
            return None if head in controlled else _SUBJECT
        if name in ("dobj", "obj2"):
            return _OBJECT if head in coordinators or head not in below else None
        is_oblique = name in ("xcomp", "ccomp") and categories[dependent].target.atom == "PP"
        return _MODIFIER if name in _MODIFIERS or is_oblique else None

    # The basic trees give no subject to a verb that only shares another word's.
    controlled = {r.dependent for r in relations if r.type in ("xcomp", "xmod")}
    controlled |= {r.dependent for r in relations if r.type == "conj" and r.head in controlled}
    for relation in relations:
        head, dependent = content(relation.head), content(relation.dependent)
        if head != dependent and (kind := class_of(relation)):
            yield Arc(kind, head, dependent)

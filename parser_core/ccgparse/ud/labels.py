"""The labels of enhanced dependencies, and what kernels know of labels, tags and function words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined
from ccgparse.english.case_markers import MARKERS, SPELLINGS
from ccgparse.english.words import ADVERBIAL_NOUNS, RELATIVE_WORDS
from ccgparse.semantics.graph.rows import among, column, table_of
from ccgparse.text.lexicon import word_key

_WH_ADVERBS = ("when", "where", "why", "wherein", "whereby")
_SUBJECTS = ("nsubj", "csubj")


class Added(NamedTuple):
    """The numbers of the labels that an added arc may have, whether or not the scorer knows them."""

    ref: int
    nsubj: int
    nsubj_pass: int
    nsubj_xsubj: int
    csubj: int
    csubj_xsubj: int
    obj: int
    obl: int
    ccomp: int
    advmod: int


_ADDED = [name.replace("_", ":") for name in Added._fields]


def label_names(relations: Sequence[str]) -> tuple[str, ...]:
    """Every label of the enhanced graph. A scorer's relations come first, and so keep their numbers."""
    marked = (f"{relation}:{marker}" for relation, markers in MARKERS.items() for marker in sorted(markers))
    return tuple(dict.fromkeys([*relations, *_ADDED, *marked]))


def _of_type(*types: str) -> Any:
    return column(lambda label: label.partition(":")[0] in types)


class Label:
    is_subject: bool = _of_type(*_SUBJECTS)
    is_clausal_subject: bool = _of_type("csubj")
    has_voice: bool = among(["nsubj", "nsubj:pass"])
    is_expletive: bool = _of_type("expl")
    is_object: bool = _of_type("obj")
    is_indirect_object: bool = _of_type("iobj")
    is_oblique: bool = _of_type("obl")
    is_adverb: bool = _of_type("advmod")
    is_clause: bool = _of_type("acl", "advcl")
    is_open_complement: bool = _of_type("xcomp")
    is_complement: bool = _of_type("xcomp", "ccomp")
    is_closed_complement: bool = _of_type("ccomp")
    is_conjunct: bool = _of_type("conj")
    is_relative: bool = among(["acl:relcl", "advcl:relcl"])
    is_adverbial_relative: bool = among(["advcl:relcl"])
    is_passive_auxiliary: bool = among(["aux:pass"])
    is_auxiliary: bool = _of_type("aux", "cop")
    is_copula: bool = _of_type("cop")
    is_case: bool = _of_type("case")
    is_mark: bool = _of_type("mark")
    is_coordinator: bool = among(["cc"])
    is_fixed: bool = _of_type("fixed")
    is_within_a_phrase: bool = _of_type(
        "flat", "compound", "nummod", "det", "amod", "goeswith", "conj", "aux", "cop", "mark"
    )
    is_determiner: bool = _of_type("det")
    stays_on_first_conjunct: bool = _of_type("root", "conj", "parataxis", "list", "ref", "dep", "punct")


class Tag:
    """Of a UPOS and its features."""

    is_verb: bool = column(lambda tag: tag[0] == "VERB")
    is_preposition: bool = column(lambda tag: tag[0] == "ADP")
    is_passive: bool = column(lambda tag: "Voice=Pass" in tag[1])


_MARKER_NAMES = ["", *sorted(frozenset().union(*MARKERS.values()))]
_MARKER_NUMBERS = {name: number for number, name in enumerate(_MARKER_NAMES)}
NO_MARKER = 0


class Spelling:
    """Of a word or a fixed phrase, whatever its case. All unlisted ones share the first."""

    key: int = column(word_key)
    marker: int = column(lambda word: _MARKER_NUMBERS.get(SPELLINGS.get(word, word), NO_MARKER))
    is_relative: bool = among(RELATIVE_WORDS, _WH_ADVERBS)
    is_wh_adverb: bool = among(_WH_ADVERBS)
    is_adverbial_noun: bool = among(ADVERBIAL_NOUNS)


class Inventory(NamedTuple):
    labels: list[Label]
    tags: list[Tag]
    spellings: list[Spelling]  # sorted by key
    marked: NDArray[np.int16]  # [label, marker]: the label with that marker in place of its own, or else -1
    added: Added


def inventory_of(relations: Sequence[str], tags: Sequence[tuple[str, str]]) -> Inventory:
    names = label_names(relations)
    number = {name: at for at, name in enumerate(names)}
    marked = np.full((len(names), len(_MARKER_NAMES)), -1, np.int16)
    for relation, markers in MARKERS.items():
        labels = [number[f"{relation}:{marker}"] for marker in markers]
        rows = labels + ([number[relation]] if relation in number else [])
        marked[np.ix_(rows, [_MARKER_NUMBERS[marker] for marker in markers])] = labels
    words = {*_MARKER_NAMES, *SPELLINGS, *RELATIVE_WORDS, *_WH_ADVERBS, *ADVERBIAL_NOUNS}
    return Inventory(
        table_of(Label, names),
        table_of(Tag, tags),
        table_of(Spelling, sorted(words, key=word_key)),
        marked,
        Added(*map(number.__getitem__, _ADDED)),
    )


@inlined
def spelling_of(spellings: list[Spelling], key: int) -> Spelling:
    low, size = 0, len(spellings)
    while size > 1:  # with no branch on the keys, which could not be predicted
        half = size // 2
        low, size = low + half * (spellings[low + half].key <= key), size - half
    return spellings[low if spellings[low].key == key else 0]

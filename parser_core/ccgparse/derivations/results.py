"""The parses of a batch of sentences, as flat arrays."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.grammar.category import parse_category
from ccgparse.grammar.derivation import Derivation
from ccgparse.grammar.rules import Rule
from ccgparse.model.scores import Scores
from ccgparse.text.batch import TokenBatch

MAX_WORDS = 250  # a sentence with more is too long
MAX_WORD_BYTES = 4096  # a sentence with a longer word is too long
NONE = -1

_RULES = {rule.value: rule for rule in Rule}


class Status(IntEnum):
    """What became of a sentence. The lower-cased name is the one that users see."""

    PARSED = 0
    FRAGMENTS = 1
    EMPTY = 2
    TOO_LONG = 3
    ERROR = 4


class FilledSlot(NamedTuple):
    """The word at `argument` fills slot `slot` of the category of the word at `head`."""

    head: int
    slot: int
    argument: int
    long_range: bool


class ParseBatch(NamedTuple):
    """One parse for each sentence of a `TokenBatch`.

    Categories are indices into `Tables.category_names`. Word and node indices count from 0 within
    their sentence. Only PARSED and FRAGMENTS sentences have categories, dependencies and nodes.
    """

    # One entry a sentence.
    status: NDArray[np.uint8]
    root: NDArray[np.int32]  # NONE unless PARSED
    score: NDArray[np.float32]  # 0 unless PARSED or FRAGMENTS
    steps: NDArray[np.int32]

    # One entry a word of the batch: its lexical category, or NONE.
    categories: NDArray[np.int16]

    # Sentence i owns dependency_bounds[i]:dependency_bounds[i + 1], sorted by head, slot, argument.
    dependency_bounds: NDArray[np.int32]
    dependency_head: NDArray[np.int16]
    dependency_slot: NDArray[np.uint8]
    dependency_argument: NDArray[np.int16]
    dependency_long_range: NDArray[np.bool_]

    # Sentence i owns node_bounds[i]:node_bounds[i + 1]. Children come before their parent, leaves
    # in word order, and fragments from left to right; so the last node of a full parse is its root.
    node_bounds: NDArray[np.int32]
    node_category: NDArray[np.int32]
    node_rule: NDArray[np.int8]  # a `Rule`
    node_left: NDArray[np.int32]  # the first or only child, or NONE for a leaf
    node_right: NDArray[np.int32]  # the second child, or NONE
    node_head_is_left: NDArray[np.bool_]


class RankedParses(NamedTuple):
    """One row for each parse. A sentence has at least one, and its rows stand together, best first.

    `batch` and `scores` repeat a sentence for each of its rows, so a writer takes a row as a sentence.
    """

    batch: TokenBatch
    scores: Scores  # as it was searched, with the constraints' categories and scores
    parses: ParseBatch
    sentences: NDArray[np.int32]  # the sentence of each row
    bounds: NDArray[np.int32]  # sentence i owns the rows bounds[i]:bounds[i + 1]

    @property
    def n_sentences(self) -> int:
        return len(self.bounds) - 1


def dependencies(parses: ParseBatch, sentence: int) -> list[FilledSlot]:
    """Return one sentence's dependencies as objects."""
    own = slice(parses.dependency_bounds[sentence], parses.dependency_bounds[sentence + 1])
    columns = (
        parses.dependency_head,
        parses.dependency_slot,
        parses.dependency_argument,
        parses.dependency_long_range,
    )
    return list(map(FilledSlot, *(column[own].tolist() for column in columns)))


def derivations(
    parses: ParseBatch,
    sentence: int,
    category_names: Sequence[str],
    words: Sequence[str],
    pos: Sequence[str] | None = None,
) -> list[Derivation]:
    """Rebuild a sentence's trees: one for a full parse, one a fragment, or none at all."""
    own = slice(parses.node_bounds[sentence], parses.node_bounds[sentence + 1])
    columns = (
        parses.node_category,
        parses.node_rule,
        parses.node_left,
        parses.node_right,
        parses.node_head_is_left,
    )
    trees: list[Derivation] = []
    for name, rule, left, right, head_is_left in zip(*(c[own].tolist() for c in columns), strict=True):
        category = parse_category(category_names[name])
        if left == NONE:
            i = trees[-1].end if trees else 0
            trees.append(Derivation.leaf(category, words[i], pos[i] if pos else "", i))
        else:
            children = tuple(trees[-1 if right == NONE else -2 :])
            trees[-len(children) :] = [Derivation.node(category, children, head_is_left, _RULES[rule])]
    return trees

"""What the scorer is told about a batch, besides the tagger's vectors."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.analysis import HEADS, Analysis
from ccgparse.derivations.results import NONE
from ccgparse.grammar.rules import Rule
from ccgparse.text.batch import TokenBatch
from ccgparse.text.features import AFFIX_LENGTH, SHAPE_COLUMN, WORD_COLUMN, Vocabulary
from ccgparse.ud.candidates import Candidates, Links, list_candidates
from ccgparse.ud.scorer import Labels

SUFFIX_COLUMN = AFFIX_LENGTH + 3  # the last three letters
# The kinds of feature: word, suffix, shape, category, its phrase's category, that phrase's attachment, POS.
HAS_UNKNOWN = (True, True, False, True, True, False, True)
FEATURES = len(HAS_UNKNOWN)
_NEXT_FRAGMENT = max(Rule) + 1


class GivenTrees(NamedTuple):
    """Trees over the words, by other conventions than UD's. All but `links` have one entry a word."""

    governors: NDArray[
        np.intp
    ]  # through the batch; NONE for one word of a sentence, or all if it has no tree
    categories: NDArray[np.integer]  # NONE just where the sentence has no tree
    phrases: NDArray[np.integer]  # a category, or NONE
    rules: NDArray[np.integer]  # or NONE
    pos: NDArray[np.integer]  # or NONE
    links: Links

    @classmethod
    def of_parses(cls, analysis: Analysis) -> Self:
        """The trees of heads, in which each fragment hangs from the one before it."""
        batch, scores, parses, found = analysis
        governors, phrases, rules = (column.copy() for column in found[HEADS])
        tops = np.flatnonzero((governors == NONE) & (parses.categories != NONE))
        later = np.flatnonzero(np.diff(batch.sentence_bounds.searchsorted(tops, "right")) == 0) + 1
        governors[tops[later]], rules[tops[later]] = tops[later - 1], _NEXT_FRAGMENT
        links = Links(
            parses.dependency_bounds,
            parses.dependency_head,
            parses.dependency_slot,
            parses.dependency_argument,
            parses.dependency_long_range,
        )
        pos = scores.pos if len(scores.pos) else np.full(batch.n_words, NONE)
        return cls(governors, parses.categories, phrases, rules, pos, links)


class Evidence(NamedTuple):
    sentence_bounds: NDArray[np.int32]
    governors: NDArray[np.intp]
    features: NDArray[np.int32]  # [kind, word]: rows of `features.weight`
    candidates: Candidates


class EvidenceReader:
    """`categories` and `pos` name the numbers in the trees that it is given."""

    def __init__(self, labels: Labels, categories: Sequence[str], pos: Sequence[str]) -> None:
        self._vocabulary = Vocabulary(labels.words, labels.affixes)
        self._categories, self._pos = _rows(categories, labels.categories), _rows(pos, labels.pos)
        self._first_rows = np.array(labels.first_rows()[:-1], np.int32)[:, None]

    def read(self, batch: TokenBatch, trees: GivenTrees) -> Evidence:
        spellings, features = self._vocabulary.features(batch), np.empty((FEATURES, batch.n_words), np.int32)
        for kind, column in enumerate((WORD_COLUMN, SUFFIX_COLUMN, SHAPE_COLUMN)):
            features[kind] = spellings[:, column]
        features[3], features[4] = (
            self._categories.take(trees.categories),
            self._categories.take(trees.phrases),
        )
        features[5] = 2 * (trees.rules + 1) + (trees.governors > np.arange(batch.n_words))
        features[6] = self._pos.take(trees.pos)
        features += self._first_rows
        bounds = batch.sentence_bounds
        candidates = list_candidates(bounds, trees.categories != NONE, trees.governors, trees.links)
        return Evidence(bounds, trees.governors, features, candidates)


def _rows(names: Sequence[str], known: Sequence[str]) -> NDArray[np.int32]:
    """Row 0 is for unknown names, and for NONE, which indexes the last entry."""
    rows = {name: row for row, name in enumerate(known, 1)}
    return np.array([*(rows.get(name, 0) for name in names), 0], np.int32)

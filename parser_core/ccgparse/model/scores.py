"""What a tagger hands to a decoder: for each word, short lists of scores, and labels."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.text.batch import bounds_of, ranges

DEFAULT_BEAM = 1e-4
WIDE_BEAM = 1e-6  # for sentences with no parse in the usual beam
ARC_BEAM = 1e-3

CATEGORIES = "categories"  # a list
ARCS = "arcs"  # a list of distances back to the head; a sentence's first word lists 0
POS = "pos"  # a label
ENTITIES = "entities"  # a label
# These two are asked for and carried as labels are, but give each word a row of float32.
STATES = "states"  # the top LSTMs' own, for training
VECTORS = "vectors"  # the states through the first layer of the model's UD scorer

_NO_LABELS = np.empty(0, np.uint8)


class ShortLists(NamedTuple):
    """Word i owns the entries `bounds[i]:bounds[i + 1]`: at least one, best first."""

    numbers: NDArray[np.int16]
    scores: NDArray[np.float32]  # natural log probabilities
    bounds: NDArray[np.int32]

    @classmethod
    def certain(cls, numbers: NDArray[np.int16]) -> "ShortLists":
        """One entry a word, with a probability of 1."""
        return cls(numbers, np.zeros(len(numbers), np.float32), np.arange(len(numbers) + 1, dtype=np.int32))

    @classmethod
    def joined(cls, parts: Sequence["ShortLists"]) -> "ShortLists":
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.numbers for part in parts]),
            np.concatenate([part.scores for part in parts]),
            bounds_of(np.concatenate([part.sizes for part in parts])),
        )

    @property
    def sizes(self) -> NDArray[np.int32]:
        return self.bounds[1:] - self.bounds[:-1]

    @property
    def best(self) -> NDArray[np.int16]:
        return self.numbers[self.bounds[:-1]]

    def take(self, words: NDArray[np.integer]) -> "ShortLists":
        starts, stops = self.bounds[words], self.bounds[1:][words]
        entries = ranges(starts, stops)
        return ShortLists(self.numbers[entries], self.scores[entries], bounds_of(stops - starts))

    def slice(self, start: int, stop: int) -> "ShortLists":
        """Words start to stop, sharing these lists' entries."""
        first, last = self.bounds[start], self.bounds[stop]
        return ShortLists(
            self.numbers[first:last], self.scores[first:last], self.bounds[start : stop + 1] - first
        )


class Scores(NamedTuple):
    """For the words of a `TokenBatch`. It has every list that the model gives, and the labels asked for."""

    lists: Mapping[str, ShortLists]
    labels: Mapping[str, NDArray]  # one a word: a uint8, or a row

    @classmethod
    def of(cls, categories: ShortLists, **labels: NDArray[np.uint8]) -> "Scores":
        return cls({CATEGORIES: categories}, labels)

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> "Scores":
        """One or more, end to end. It has the lists and labels of the first."""
        if len(parts) == 1:
            return parts[0]
        return cls(
            {name: ShortLists.joined([part.lists[name] for part in parts]) for name in parts[0].lists},
            {name: np.concatenate([part.labels[name] for part in parts]) for name in parts[0].labels},
        )

    @property
    def n_words(self) -> int:
        return len(self.categories.bounds) - 1

    @property
    def categories(self) -> ShortLists:
        """Those within the beam of each word's best."""
        return self.lists[CATEGORIES]

    @property
    def pos(self) -> NDArray[np.uint8]:
        """Empty unless it was asked for."""
        return self.labels.get(POS, _NO_LABELS)

    def with_categories(self, categories: ShortLists) -> "Scores":
        return self._replace(lists={**self.lists, CATEGORIES: categories})

    def with_only(self, labels: Iterable[str]) -> "Scores":
        return Scores(self.lists, {name: self.labels[name] for name in labels})

    def blank(self, n_words: int) -> "Scores":
        """The same lists and labels, for words that are never searched. Each must still have an entry."""
        return Scores(
            dict.fromkeys(self.lists, ShortLists.certain(np.zeros(n_words, np.int16))),
            {name: np.zeros((n_words, *own.shape[1:]), own.dtype) for name, own in self.labels.items()},
        )

    def take(self, words: NDArray[np.integer]) -> "Scores":
        """For whole sentences, pass `TokenBatch.words_of`."""
        return Scores(
            {name: lists.take(words) for name, lists in self.lists.items()},
            {name: labels[words] for name, labels in self.labels.items()},
        )

    def slice(self, start: int, stop: int) -> "Scores":
        if stop - start == self.n_words:
            return self
        return Scores(
            {name: lists.slice(start, stop) for name, lists in self.lists.items()},
            {name: labels[start:stop] for name, labels in self.labels.items()},
        )

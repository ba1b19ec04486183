"""A batch as a device takes it: word features, cut by sentence length. Needs no PyTorch."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.scores import Scores
from ccgparse.taggers.assembly import Part, assemble, beam_width
from ccgparse.text.batch import TokenBatch, bounds_of

BUCKET_WIDTH = 10
BUCKET_SIZE = 3072

_Length = TypeVar("_Length", int, NDArray[np.int32])


class Featuriser(Protocol):
    def features(self, batch: TokenBatch) -> NDArray[np.int32]:
        """All that a tagger needs to know of each word: [word, column]."""


class Run(NamedTuple):
    """At most `BUCKET_SIZE` sentences of one length bucket, longest first. None is empty."""

    features: NDArray[np.int32]  # [word, column]
    lengths: NDArray[np.int32]
    width: float  # of the beam, in nats
    labels: tuple[str, ...]

    @property
    def longest(self) -> int:
        return int(self.lengths[0])

    def split(self, sentences: int) -> tuple["Run", "Run"]:
        words = self.lengths[:sentences].sum()
        return (
            self._replace(features=self.features[:words], lengths=self.lengths[:sentences]),
            self._replace(features=self.features[words:], lengths=self.lengths[sentences:]),
        )


class Runs(NamedTuple):
    """All of a batch's runs, and where their words belong in it."""

    runs: list[Run]
    words: NDArray[np.intp]
    labels: tuple[str, ...]

    @classmethod
    def of(cls, batch: TokenBatch, vocabulary: Featuriser, beam: float, labels: Collection[str]) -> "Runs":
        width, names = beam_width(beam), tuple(labels)
        order = np.argsort(-batch.lengths, kind="stable")[: np.count_nonzero(batch.lengths)]
        words, lengths = batch.words_of(order), batch.lengths[order]
        features, bounds = vocabulary.features(batch).take(words, axis=0), bounds_of(lengths)
        edges = [*np.flatnonzero(np.diff(bucket_of(lengths), prepend=-1)).tolist(), len(order)]
        starts = [start for first, stop in pairwise(edges) for start in range(first, stop, BUCKET_SIZE)]
        runs = [
            Run(features[bounds[start] : bounds[stop]], lengths[start:stop], width, names)
            for start, stop in pairwise([*starts, len(order)])
        ]
        return cls(runs, words, names)

    def in_word_order(self, parts: Sequence[Scores]) -> Scores:
        """The batch's scores, from those of the runs' words end to end."""
        own = [Scores(part.lists, {name: part.labels[name] for name in self.labels}) for part in parts]
        return assemble([Part(self.words, Scores.joined(own))] if own else [], self.labels)


def bucket_of(length: _Length) -> _Length:
    """Bucket 0 holds sentences of 1 to 10 words, and bucket 1 those of 11 to 20."""
    return (length - 1) // BUCKET_WIDTH

"""A batch as a device takes it: word features, cut by sentence length. Needs no PyTorch."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import Scores, ShortLists
from ccgparse.taggers.assembly import beam_width, empty_scores
from ccgparse.text.batch import TokenBatch, bounds_of, ranges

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
        return self.lengths.item(0)

    def split(self, sentences: int) -> tuple["Run", "Run"]:
        features, lengths, width, labels = self
        words = sum(lengths[:sentences].tolist())
        return (
            Run(features[:words], lengths[:sentences], width, labels),
            Run(features[words:], lengths[sentences:], width, labels),
        )


class Runs(NamedTuple):
    """All of a batch's runs, and where its sentences lie among their words end to end."""

    runs: list[Run]
    starts: NDArray[np.int32]
    stops: NDArray[np.int32]
    empty: Scores  # of no words, with the labels that were asked for

    @classmethod
    def of(
        cls,
        batch: TokenBatch,
        folder: ModelFolder,
        vocabulary: Featuriser,
        beam: float,
        labels: Collection[str],
    ) -> "Runs":
        width, names, given = beam_width(beam), tuple(labels), batch.lengths
        order = np.argsort(-given, kind="stable")[: np.count_nonzero(given)]
        features, lengths = vocabulary.features(batch).take(batch.words_of(order), axis=0), given[order]
        bounds, starts = bounds_of(lengths), np.zeros_like(given)
        starts[order] = bounds[:-1]
        edges = [*np.flatnonzero(np.diff(bucket_of(lengths), prepend=-1)).tolist(), len(order)]
        cuts = [cut for first, stop in pairwise(edges) for cut in range(first, stop, BUCKET_SIZE)]
        runs = [
            Run(features[bounds[start] : bounds[stop]], lengths[start:stop], width, names)
            for start, stop in pairwise([*cuts, len(order)])
        ]
        return cls(runs, starts, starts + given, empty_scores(folder, labels))

    def in_word_order(self, parts: Sequence[Scores]) -> Scores:
        """The batch's scores, from those of the runs' words end to end. Entries move a sentence at a time."""
        if not parts:
            return self.empty
        found = Scores.joined(parts)
        words, lists = ranges(self.starts, self.stops), {}
        for name, own in found.lists.items():
            entries = ranges(own.bounds[self.starts], own.bounds[self.stops])
            bounds = bounds_of(own.sizes.take(words))
            lists[name] = ShortLists(own.numbers.take(entries), own.scores.take(entries), bounds)
        labels = {  # a device's vectors are widened here
            name: found.labels[name].take(words, axis=0).astype(like.dtype, copy=False)
            for name, like in self.empty.labels.items()
        }
        return Scores(lists, labels)


def bucket_of(length: _Length) -> _Length:
    """Bucket 0 holds sentences of 1 to 10 words, and bucket 1 those of 11 to 20."""
    return (length - 1) // BUCKET_WIDTH

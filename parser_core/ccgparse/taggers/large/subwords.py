"""From words to the transformer's pieces, and to the windows in which it reads a long sentence."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from curated_tokenizers import ByteBPEProcessor
from numpy.typing import NDArray

from ccgparse.english.spelling import JOINS_LEFT, JOINS_RIGHT
from ccgparse.taggers.large.spelling import SPELLED_BYTES

_WINDOW, _STRIDE = 144, 104  # those with which spaCy trained it
_MOST_PIECES_A_WORD = 12
_START, _END, _UNKNOWN = 0, 2, 3
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


class Pieced(NamedTuple):
    """A sentence, with a piece of its own at each end."""

    pieces: NDArray[np.int64]
    sizes: NDArray[np.int64]  # of each word, in pieces

    @classmethod
    def of(cls, words: Sequence[str], splitter: ByteBPEProcessor) -> "Pieced":
        straight = [word[:SPELLED_BYTES].translate(_STRAIGHT) for word in words]
        split = [
            splitter.encode_as_ids(" " * spaced + word)[:_MOST_PIECES_A_WORD] or [_UNKNOWN]
            for word, spaced in zip(straight, _follows_a_space(straight), strict=True)
        ]
        return cls(np.array([_START, *chain.from_iterable(split), _END]), np.array([*map(len, split)]))

    def windows(self) -> list[slice]:
        """They overlap, and a piece in two of them gets the mean of both.

        spaCy also reads a last window that lies wholly inside the one before, which only has less context.
        """
        count = len(self.pieces)
        starts = range(0, max(count - _WINDOW + _STRIDE, 1), _STRIDE)
        return [slice(start, min(start + _WINDOW, count)) for start in starts]

    def word_vectors(self, found: Sequence[NDArray[np.floating]]) -> NDArray[np.float32]:
        """The mean of each word's pieces, from what the transformer gave for each window."""
        sums = np.zeros((len(self.pieces), found[0].shape[1]), np.float32)
        counts = np.zeros((len(sums), 1), np.float32)
        for window, vectors in zip(self.windows(), found, strict=True):
            sums[window] += vectors
            counts[window] += 1
        starts = np.cumsum(self.sizes) - self.sizes
        means = np.add.reduceat((sums / counts)[1:-1], starts) / self.sizes[:, None].astype(np.float32)
        return means.astype(np.float32, copy=False)


def _follows_a_space(words: Sequence[str]) -> list[bool]:
    """Whether a writer would put a space before each word; the pieces depend on it."""
    spaced, in_quotes = [False] + [True] * len(words), False
    for index, word in enumerate(words):
        is_quote = word == '"'
        if word.lower() in JOINS_LEFT or (is_quote and in_quotes):
            spaced[index] = False
        if word in JOINS_RIGHT or (is_quote and not in_quotes):
            spaced[index + 1] = False
        in_quotes ^= is_quote
    return spaced[:-1]

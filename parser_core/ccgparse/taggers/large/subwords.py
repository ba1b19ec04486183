"""From words to the transformer's pieces, and to the windows in which it reads a long sentence."""

from collections.abc import Iterable, Sequence
from functools import cache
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

    def windows(self) -> list[slice]:
        """They overlap, and a piece in two of them gets the mean of both.

        spaCy also reads a last window that lies wholly inside the one before, which only has less context.
        """
        count = len(self.pieces)
        starts = range(0, max(count - _WINDOW + _STRIDE, 1), _STRIDE)
        return [slice(start, min(start + _WINDOW, count)) for start in starts]

    def shares(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """For the windows' pieces end to end: each one's word, and its weight in that word's mean."""
        places = np.concatenate([np.arange(window.start, window.stop) for window in self.windows()])
        # The two ends belong to no word, and weigh nothing.
        inner = (places - 1).clip(0, len(self.pieces) - 3)
        words = np.repeat(np.arange(len(self.sizes)), self.sizes)[inner]
        return words, (inner == places - 1) / (np.bincount(places)[places] * self.sizes[words])


def pieced(sentences: Iterable[Sequence[str]], splitter: ByteBPEProcessor) -> list[Pieced]:
    @cache  # for this call alone
    def split(word: str, is_spaced: bool) -> list[int]:
        return splitter.encode_as_ids(" " * is_spaced + word)[:_MOST_PIECES_A_WORD] or [_UNKNOWN]

    found = []
    for words in sentences:
        straight = [word[:SPELLED_BYTES].translate(_STRAIGHT) for word in words]
        own = [*map(split, straight, _follows_a_space(straight))]
        found.append(Pieced(np.array([_START, *chain.from_iterable(own), _END]), np.array([*map(len, own)])))
    return found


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

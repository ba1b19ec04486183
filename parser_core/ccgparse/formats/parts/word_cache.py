"""Remembers what a Python function makes of a word and its tag, so that a known word runs no Python."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.formats.parts.emit import Bytes
from ccgparse.text.batch import TokenBatch, bounds_of

_ENTRIES, _KEY_BYTES, _SLOTS = 1 << 16, 1 << 20, 1 << 17
_PROBES = 8  # after so many taken slots a word takes the last, so no input can make the search long
_PRIME = np.uint64(0x100000001B3)


class Values(NamedTuple):
    """Word w of a batch has `text[bounds[entries[w]] : bounds[entries[w] + 1]]`."""

    text: Bytes
    bounds: NDArray[np.int32]
    entries: NDArray[np.int32]

    def size(self) -> int:
        """The bytes of all the words' values."""
        return int((self.bounds[self.entries + 1] - self.bounds[self.entries]).sum())


class _Keys(NamedTuple):
    text: Bytes
    bounds: NDArray[np.int32]
    tags: NDArray[np.int32]
    slots: NDArray[np.int32]  # entries by hash, from 1; 0 for none


class WordCache:
    """It starts afresh when it is full. Not for use by two threads at once."""

    def __init__(self, function: Callable[[str, int], bytes]) -> None:
        self._function = function
        self._clear(0, 0)

    def _clear(self, words: int, size: int) -> None:
        """With room for a batch besides the usual."""
        self._text, self._bounds = np.empty(0, np.uint8), np.zeros(1, np.int32)
        self._keys = _Keys(
            np.empty(_KEY_BYTES + size, np.uint8),
            np.zeros(_ENTRIES + words + 1, np.int32),
            np.empty(_ENTRIES + words, np.int32),
            np.zeros(_SLOTS + _PROBES, np.int32),
        )

    def values(self, batch: TokenBatch, tags: NDArray[np.int32]) -> Values:
        keys, known = self._keys, len(self._bounds) - 1
        if known + batch.n_words > len(keys.tags) or keys.bounds[known] + len(batch.text) > len(keys.text):
            self._clear(batch.n_words, len(batch.text))
            keys, known = self._keys, 0
        entries = np.empty(batch.n_words, np.int32)
        count = _look_up(keys, known, batch.text, batch.word_bounds, tags, entries)
        if count > known:
            starts, text = keys.bounds[known : count + 1].tolist(), keys.text.data
            words = [str(text[start:end], "utf-8") for start, end in pairwise(starts)]
            new = [*map(self._function, words, keys.tags[known:count].tolist())]
            self._text, self._bounds = (
                np.concatenate([self._text, np.frombuffer(b"".join(new), np.uint8)]),
                np.concatenate([self._bounds[:-1], self._bounds[-1] + bounds_of([*map(len, new)])]),
            )
        return Values(self._text, self._bounds, entries)


@kernel
def _look_up(
    keys: _Keys,
    count: int,
    text: Bytes,
    word_bounds: NDArray[np.int32],
    tags: NDArray[np.int32],
    entries: NDArray[np.int32],
) -> int:
    """Write each word's entry, adding to the `count` that there are. Returns the new count."""
    for word in range(len(entries)):
        start, size = np.uint64(word_bounds[word]), np.uint64(word_bounds[word + 1] - word_bounds[word])
        code = np.uint64(tags[word]) * _PRIME
        for i in range(size):
            code = (code ^ text[start + i]) * _PRIME
        slot = (code ^ (code >> np.uint64(32))) % np.uint64(_SLOTS)
        for probe in range(_PROBES):
            entry = keys.slots[slot] - 1
            is_free = not 0 <= entry < count
            is_known = (
                not is_free and keys.tags[entry] == tags[word] and _holds(keys, entry, text, start, size)
            )
            if is_free or is_known or probe == _PROBES - 1:
                break
            slot += np.uint64(1)
        if not is_known:
            entry, at = count, np.uint64(keys.bounds[count])
            for i in range(size):
                keys.text[at + i] = text[start + i]
            keys.slots[slot], keys.tags[entry], keys.bounds[entry + 1] = entry + 1, tags[word], at + size
            count += 1
        entries[word] = entry
    return count


@inlined
def _holds(keys: _Keys, entry: int, text: Bytes, start: np.uint64, size: np.uint64) -> bool:
    at = np.uint64(keys.bounds[entry])
    if np.uint64(keys.bounds[entry + 1]) != at + size:
        return False
    differences = 0
    for i in range(size):
        differences |= keys.text[at + i] ^ text[start + i]
    return differences == 0

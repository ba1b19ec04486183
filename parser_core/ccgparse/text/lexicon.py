"""What is known of each word for finding sentences: our lists, and what was learned from raw text."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.english.full_stops import WORDS
from ccgparse.text.shapes import Shapes, is_upper

LEARNED_FILE = "sentence_breaks.npz"
WEIGHTS = 1 << 16
_PRIME, _MASK = 16777619, 2**32 - 1


class Lexicon(NamedTuple):
    keys: NDArray[np.int64]  # sorted
    flags: NDArray[np.int64]
    weights: NDArray[np.float32]  # of the features of a gap between words


def word_key(word: str) -> int:
    """Of ASCII in lower case. See `word_key_at`."""
    key = 0
    for byte in word.encode("ascii"):
        key = (key ^ byte) * _PRIME & _MASK
    return key


@routine
def word_key_at(shapes: Shapes, start: int, end: int, key: int) -> int:
    """A hash of a stretch of text, whatever its case, going on from `key`."""
    for i in range(start, end):
        key = next_key(key, shapes[i] + 32 * is_upper(shapes[i]))
    return key


@routine
def next_key(key: int, shape: int) -> int:
    return (key ^ shape) * _PRIME & _MASK


def lexicon_of(learned: Mapping[int, int], weights: NDArray[np.floating]) -> Lexicon:
    flags = dict(learned)
    for flag, words in WORDS.items():
        for key in map(word_key, words.split()):
            flags[key] = flags.get(key, 0) | flag
    keys, values = (np.fromiter(column, np.int64, len(flags)) for column in (flags, flags.values()))
    order = keys.argsort()
    return Lexicon(keys[order], values[order], weights.astype(np.float32))


@cache
def english_lexicon() -> Lexicon:
    with files("ccgparse.english").joinpath(LEARNED_FILE).open("rb") as file, np.load(file) as learned:
        return lexicon_of(
            dict(zip(learned["keys"].tolist(), learned["flags"].tolist(), strict=True)), learned["weights"]
        )


@routine
def flags_of(lexicon: Lexicon, key: int) -> int:
    low, high = 0, len(lexicon.keys) - 1
    while low < high:
        middle = (low + high) // 2
        if lexicon.keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return lexicon.flags[low] if lexicon.keys[low] == key else 0


@routine
def flags_at(lexicon: Lexicon, shapes: Shapes, start: int, end: int) -> int:
    return flags_of(lexicon, word_key_at(shapes, start, end, np.int64(0)))

"""The words that decide what a full stop means, as a sorted table for kernels."""

from collections import defaultdict

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from ccgparse.english.full_stops import WORDS
from ccgparse.text.shapes import key_of

Lexicon = NDArray[np.int64]  # [(key, flags), word], sorted by key


def _build() -> Lexicon:
    flags: defaultdict[int, int] = defaultdict(int)
    for flag, words in WORDS.items():
        for word in words.split():
            flags[key_of(word)] |= flag
    return np.array(sorted(flags.items()), np.int64).T.copy()


LEXICON = _build()


@register_jitable
def flags_of(lexicon: Lexicon, key: int) -> int:
    low, high = 0, lexicon.shape[1] - 1
    while low < high:
        middle = (low + high) // 2
        if lexicon[0, middle] < key:
            low = middle + 1
        else:
            high = middle
    return int(lexicon[1, low]) if lexicon[0, low] == key else 0

"""From a row of logits to a short list of log probabilities."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined_math
from ccgparse.taggers.lstm.activations import Floats, exp
from ccgparse.taggers.lstm.simd import WIDTH, at_least, load, lowest_bit, spread, total

NO_LOGIT = np.float32(-1e35)  # fills a row up to whole vectors, and is below the widest beam
_MASK_BITS = 64


@inlined_math
def find_above(logits: Floats, row: int, count: int, floor: np.float32, places: NDArray[np.int16]) -> int:
    """Write the places of the row's first `count` logits that are at least `floor`. Return how many."""
    found = 0
    for first in range(0, count, _MASK_BITS):
        bits = 0
        for j in range(0, min(count - first, _MASK_BITS), WIDTH):
            bits |= at_least(load(logits, row, first + j), floor) << j
        while bits:
            places[np.uint64(found)] = first + lowest_bit(bits)
            bits &= bits - 1
            found += 1
    return found


@inlined_math
def keep_best(
    logits: Floats,
    row: int,
    count: int,
    best: np.float32,
    width: np.float32,
    numbers: NDArray[np.int16],
    scores: Floats,
    scratch: tuple[NDArray[np.int16], Floats],
) -> int:
    """Write the places and log probabilities of the logits within `width` of `best`, best first.

    Return how many. A score does not depend on `width`, so a narrow list is the start of a wider one.
    """
    sums = spread(0)
    for j in range(0, count, WIDTH):
        sums = sums + exp(load(logits, row, j) - best)
    places, found = scratch
    kept, normaliser = find_above(logits, row, count, best - width, places), np.log(total(sums))
    for i in range(kept):
        found[i] = logits[row, np.uint64(places[i])]
    for i in range(kept):  # counting an entry's betters takes no branch to mispredict, as a sort would
        at = 0
        for j in range(kept):
            at += (found[j] > found[i]) | ((found[j] == found[i]) & (j < i))
        numbers[at], scores[at] = places[i], found[i] - best - normaliser
    return kept


def new_scratch(count: int) -> tuple[NDArray[np.int16], Floats]:
    return np.empty(count, np.int16), np.empty(count, np.float32)

"""From a row of logits to a short list of log probabilities."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined_math
from ccgparse.taggers.lstm.activations import Floats, exp
from ccgparse.taggers.lstm.simd import WIDTH, at_least, count_bits, load, lowest_bit, spread, store, total

NO_LOGIT = np.float32(-1e35)  # fills a row up to whole vectors, and is below the widest beam
_MASK_BITS = 64

Scratch = tuple[NDArray[np.int16], Floats]  # places, and their logits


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
    scratch: Scratch,
    candidates: int,
) -> int:
    """Write the places and log probabilities of the candidates within `width` of `best`, best first.

    Return how many. `find_above` has put the candidates' places in `scratch`.
    """
    sums = spread(0)
    for j in range(0, count, WIDTH):
        sums = sums + exp(load(logits, row, j) - best)
    (places, found), kept, normaliser = scratch, 0, np.log(total(sums))
    for i in range(candidates):
        found[0, i] = logits[row, np.uint16(places[i])]
    store(found, 0, candidates, spread(NO_LOGIT))
    for i in range(candidates):  # counting an entry's betters takes no branch to mispredict, as a sort would
        logit, at = found[0, i], 0
        for j in range(0, candidates, WIDTH):
            others, earlier = load(found, 0, j), (1 << min(max(i - j, 0), WIDTH)) - 1
            at += count_bits(at_least(others, logit) & (earlier | ~at_least(spread(logit), others)))
        numbers[np.uint64(at)], scores[np.uint64(at)] = places[i], logit - best - normaliser
        kept += logit >= best - width
    return kept


def new_scratch(count: int) -> Scratch:
    return np.empty(count, np.int16), np.empty((1, count + WIDTH), np.float32)

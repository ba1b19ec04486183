"""The CPU tagger's arcs: what `ArcScorer` computes, pruned."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.base.kernels import inlined_math, math_kernel
from ccgparse.model.scores import ARC_BEAM, ShortLists
from ccgparse.taggers.assembly import beam_width
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.cpu_pruning import NO_LOGIT, Scratch, find_above, keep_best, new_scratch
from ccgparse.taggers.lstm.products import Integers, Matrix, multiply, padded
from ccgparse.taggers.lstm.simd import WIDTH, load, spread, store, total

_WIDTH = np.float32(beam_width(ARC_BEAM))
_ZERO = np.float32(0)


class ArcWeights(NamedTuple):
    roles: Matrix
    factors: Floats  # the additive row, and the multiplicative
    distances: Floats


def arc_lists(weights: ArcWeights, states: Integers, sentence_bounds: NDArray[np.int32]) -> ShortLists:
    """For each word, the distances back to its likely heads."""
    lengths = np.diff(sentence_bounds).astype(np.int64)
    room, longest = int(lengths @ lengths) // 2 + len(states), int(lengths.max())
    numbers, scores = np.empty(room, np.int16), np.empty(room, np.float32)
    bounds = np.zeros(len(states) + 1, np.int32)
    roles = aligned_empty((longest, len(weights.roles.scales)), np.float32)
    logits = np.empty((1, padded(longest)), np.float32)
    _list_arcs(weights, states, sentence_bounds, roles, logits, new_scratch(longest), numbers, scores, bounds)
    return ShortLists(numbers[: bounds[-1]].copy(), scores[: bounds[-1]].copy(), bounds)


@math_kernel
def _list_arcs(
    weights: ArcWeights,
    states: Integers,
    sentence_bounds: NDArray[np.int32],
    roles: Floats,
    logits: Floats,
    scratch: Scratch,
    numbers: NDArray[np.int16],
    scores: Floats,
    bounds: NDArray[np.int32],
) -> None:
    size = 0
    for sentence in range(len(sentence_bounds) - 1):
        start, stop = sentence_bounds[sentence], sentence_bounds[sentence + 1]
        multiply(states[start:stop], weights.roles, roles)
        for word in range(stop - start):
            numbers[size], scores[size], kept = -1, 0, 1
            if word:
                best = _head_logits(weights, roles, word, logits)
                kept = find_above(logits, 0, word, best - _WIDTH, scratch[0])
                keep_best(logits, 0, word, best, _WIDTH, numbers[size:], scores[size:], scratch, kept)
            size += kept
            bounds[start + word + 1] = size
    for entry in range(size):  # from places in `logits` to distances
        numbers[entry] += 1


@inlined_math
def _head_logits(weights: ArcWeights, roles: Floats, word: int, logits: Floats) -> np.float32:
    """Score a word's heads from the nearest back, and return the best logit.

    Two heads at a time share the loads of the word's own values. With an odd number, the last is done twice.
    """
    _, factors, distances = weights
    size, best, farthest = factors.shape[1], NO_LOGIT, len(distances) - 1
    store(logits, 0, (word - 1) & -WIDTH, spread(NO_LOGIT))
    for near in range(0, word, 2):
        far, near_sums, far_sums = min(near + 1, word - 1), spread(0), spread(0)
        for k in range(0, size, WIDTH):
            own, additive = load(roles, word, k), load(factors, 0, k)
            scaled = own * load(factors, 1, k)
            head, by_distance = (
                load(roles, word - 1 - near, size + k),
                load(distances, min(near, farthest), k),
            )
            near_sums = near_sums + scaled * head + additive * max(own + head + by_distance, _ZERO)
            head, by_distance = load(roles, word - 1 - far, size + k), load(distances, min(far, farthest), k)
            far_sums = far_sums + scaled * head + additive * max(own + head + by_distance, _ZERO)
        near_logit, far_logit = total(near_sums), total(far_sums)
        logits[0, near], logits[0, far] = near_logit, far_logit
        best = max(best, max(near_logit, far_logit))
    return best

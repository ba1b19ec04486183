"""The CPU tagger's arcs: what `ArcScorer` computes, pruned."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import math_kernel, unordered
from ccgparse.model.scores import ARC_BEAM, ShortLists
from ccgparse.taggers.assembly import beam_width
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.cpu_pruning import keep_best, new_scratch
from ccgparse.taggers.lstm.products import Integers, Matrix, product
from ccgparse.text.batch import bounds_of

_WIDTH = np.float32(beam_width(ARC_BEAM))
_ZERO, _LOWEST = np.float32(0), np.finfo(np.float32).min


class ArcWeights(NamedTuple):
    roles: Matrix
    additive: Floats
    multiplicative: Floats
    distances: Floats


def arc_lists(weights: ArcWeights, states: Integers, step_sizes: NDArray[np.int64]) -> ShortLists:
    """For each packed row, the distances back to its likely heads."""
    room = int(np.arange(len(step_sizes)) @ step_sizes + step_sizes[0])
    numbers, scores = np.empty(room, np.int16), np.empty(room, np.float32)
    counts = np.empty(len(states), np.int32)
    roles, firsts = product(states, weights.roles), np.cumsum(step_sizes) - step_sizes
    size = _score_arcs(weights, roles, step_sizes, firsts, new_scratch(len(firsts)), numbers, scores, counts)
    return ShortLists(numbers[:size].copy(), scores[:size].copy(), bounds_of(counts))


@math_kernel
def _score_arcs(
    weights: ArcWeights,
    roles: Floats,
    step_sizes: NDArray[np.int64],
    firsts: NDArray[np.int64],
    scratch: Floats,
    numbers: NDArray[np.int16],
    scores: Floats,
    counts: NDArray[np.int32],
) -> int:
    size = step_sizes[0]
    for row in range(size):
        numbers[row], scores[row], counts[row] = 0, 0, 1
    for step in range(1, len(step_sizes)):
        for sentence in range(step_sizes[step]):
            best = _head_logits(weights, roles, firsts, step, sentence, scratch[0])
            kept = keep_best(scratch, step, best, _WIDTH, numbers[size:], scores[size:])
            for entry in range(size, size + kept):
                numbers[entry] += 1
            counts[firsts[step] + sentence] = kept
            size += kept
    return size


@unordered  # the order of its sum depends only on the scorer's size
def _head_logits(
    weights: ArcWeights, roles: Floats, firsts: NDArray[np.int64], step: int, sentence: int, logits: Floats
) -> np.float32:
    """Score a word's heads from the nearest back, and return the best logit."""
    _, additive, multiplicative, distances = weights
    size, dependent, best = len(additive), roles[firsts[step] + sentence], _LOWEST
    for back in range(step):
        head, far = roles[firsts[step - 1 - back] + sentence, size:], distances[min(back, len(distances) - 1)]
        logit = _ZERO
        for k in range(size):
            logit += additive[k] * max(dependent[k] + head[k] + far[k], _ZERO)
            logit += multiplicative[k] * dependent[k] * head[k]
        logits[back], best = logit, max(best, logit)
    return best

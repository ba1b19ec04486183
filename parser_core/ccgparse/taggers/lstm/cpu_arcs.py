"""The CPU tagger's arcs: what `ArcScorer` computes, pruned."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ccgparse.model.scores import ARC_BEAM, ShortLists
from ccgparse.taggers.assembly import beam_width
from ccgparse.taggers.lstm.activations import FINITE_MATH, Floats
from ccgparse.taggers.lstm.cpu_kernels import Shorts, keep_best
from ccgparse.taggers.lstm.products import Matrix, product
from ccgparse.text.batch import bounds_of

_WIDTH = np.float32(beam_width(ARC_BEAM))
_ZERO = np.float32(0)


class ArcWeights(NamedTuple):
    roles: Matrix
    additive: Floats
    multiplicative: Floats
    distances: Floats


def arc_lists(weights: ArcWeights, states: Shorts, step_sizes: NDArray[np.int64]) -> ShortLists:
    """For each packed row, the distances back to its likely heads."""
    room = int(np.arange(len(step_sizes)) @ step_sizes + step_sizes[0])
    numbers, scores = np.empty(room, np.int16), np.empty(room, np.float32)
    counts = np.empty(len(states), np.int32)
    size = _score_arcs(weights, product(states, weights.roles), step_sizes, numbers, scores, counts)
    return ShortLists(numbers[:size].copy(), scores[:size].copy(), bounds_of(counts))


@njit(cache=True, nogil=True, fastmath=FINITE_MATH, error_model="numpy")
def _score_arcs(
    weights: ArcWeights,
    roles: Floats,
    step_sizes: NDArray[np.int64],
    numbers: Shorts,
    scores: Floats,
    counts: NDArray[np.int32],
) -> int:
    steps, firsts = len(step_sizes), np.cumsum(step_sizes) - step_sizes
    logits, near, gaps = np.empty(steps, np.float32), np.empty(steps, np.int32), np.empty(steps, np.float32)
    size = step_sizes[0]
    numbers[:size], scores[:size], counts[:size] = 0, 0, 1
    for step in range(1, steps):
        for sentence in range(step_sizes[step]):
            best = _head_logits(weights, roles, firsts, step, sentence, logits)
            kept = keep_best(logits[:step], best, _WIDTH, near, gaps, numbers[size:], scores[size:])
            for entry in range(size, size + kept):
                numbers[entry] += 1
            counts[firsts[step] + sentence] = kept
            size += kept
    return size


# The sum may be reordered, and so vectorised: its order depends only on the scorer's size.
@njit(cache=True, nogil=True, fastmath=FINITE_MATH | {"reassoc"}, error_model="numpy")
def _head_logits(
    weights: ArcWeights, roles: Floats, firsts: NDArray[np.int64], step: int, sentence: int, logits: Floats
) -> np.float32:
    """Score a word's heads from the nearest back, and return the best logit."""
    _, additive, multiplicative, distances = weights
    size, dependent = len(additive), roles[firsts[step] + sentence]
    for back in range(step):
        head, far = roles[firsts[step - 1 - back] + sentence, size:], distances[min(back, len(distances) - 1)]
        logit = _ZERO
        for k in range(size):
            logit += additive[k] * max(dependent[k] + head[k] + far[k], _ZERO)
            logit += multiplicative[k] * dependent[k] * head[k]
        logits[back] = logit
    return np.float32(logits[:step].max())

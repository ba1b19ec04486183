"""From the top layer's states to each word's categories and labels, on the CPU."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.base.kernels import inlined_math, math_kernel
from ccgparse.model.scores import ShortLists
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.cpu_pruning import NO_LOGIT, Scratch, find_above, keep_best, new_scratch
from ccgparse.taggers.lstm.products import SHORTS, Integers, Matrix, multiply, product, scale_rows
from ccgparse.taggers.lstm.simd import WIDTH, greatest, load, spread, store, total

_BLOCK_ROWS = 24
_USUAL_ENTRIES = 16  # a word; with more, the lists are made in several parts
_ZERO = np.float32(0)
# Rounding in the output layer would change more categories than in all the others together. So the few
# logits that are within this of a word's best are worked out again, in float32.
_CLOSE = np.float32(4)
_ROUNDING = np.float32(0.25)  # more than that moves a best logit, and with it the edge of the beam


class CategoryWeights(NamedTuple):
    hidden: Matrix
    output: Matrix  # with no bias, since its input rows have scales of their own
    unit: np.float32  # the integer that a row's largest input becomes
    bias: Floats  # [1, category], filled up with NO_LOGIT
    exact_output: Floats  # [category, hidden]


def category_lists(weights: CategoryWeights, states: Integers, width: np.float32) -> ShortLists:
    """Each row's categories within `width` of its best."""
    hidden = aligned_empty((_BLOCK_ROWS, len(weights.hidden.scales)), np.float32)
    logits = aligned_empty((_BLOCK_ROWS, weights.bias.size), np.float32)
    blocks = hidden, np.empty(hidden.shape, states.dtype), np.empty(_BLOCK_ROWS, np.float32), logits
    parts, scratch = [], new_scratch(weights.bias.size)
    while len(states):
        room = _USUAL_ENTRIES * len(states) + _BLOCK_ROWS * weights.bias.size
        numbers, scores = np.empty(room, np.int16), np.empty(room, np.float32)
        bounds = np.zeros(len(states) + 1, np.int32)
        done = _list_categories(weights, states, width, blocks, scratch, numbers, scores, bounds)
        parts.append(
            ShortLists(numbers[: bounds[done]].copy(), scores[: bounds[done]].copy(), bounds[: done + 1])
        )
        states = states[done:]
    return ShortLists.joined(parts)


@math_kernel
def _list_categories(
    weights: CategoryWeights,
    states: Integers,
    width: np.float32,
    blocks: tuple[Floats, Integers, Floats, Floats],
    scratch: Scratch,
    numbers: NDArray[np.int16],
    scores: Floats,
    bounds: NDArray[np.int32],
) -> int:
    """Return how many rows there was room for."""
    hidden, rectified, scales, logits = blocks
    size, count = 0, weights.bias.shape[1]
    for first in range(0, len(states), len(logits)):
        rows = min(len(logits), len(states) - first)
        if size + rows * count > len(numbers):
            return first
        multiply(states[first : first + rows], weights.hidden, hidden)
        scale_rows(hidden[:rows], _ZERO, weights.unit, rectified, scales)
        multiply(rectified[:rows], weights.output, logits)
        for row in range(rows):  # apart from the loop below, whose branches would keep rows from overlapping
            scales[row] = _scale_logits(weights.bias, scales[row] * weights.unit, logits, row)
        for row in range(rows):
            rough_best = scales[row]
            found = find_above(logits, row, count, rough_best - max(width + _ROUNDING, _CLOSE), scratch[0])
            best = _refine(weights, hidden, rough_best - _CLOSE, logits, row, scratch[0][:found])
            size += keep_best(logits, row, count, best, width, numbers[size:], scores[size:], scratch, found)
            bounds[first + row + 1] = size
    return len(states)


@inlined_math
def _scale_logits(bias: Floats, peak: np.float32, logits: Floats, row: int) -> np.float32:
    """Turn a row's products into logits, and return the best."""
    peaks = spread(NO_LOGIT)
    for j in range(0, logits.shape[1], WIDTH):
        values = load(logits, row, j) * peak + load(bias, 0, j)
        store(logits, row, j, values)
        peaks = max(peaks, values)
    return greatest(peaks)


@inlined_math
def _refine(
    weights: CategoryWeights,
    hidden: Floats,
    floor: np.float32,
    logits: Floats,
    row: int,
    places: NDArray[np.int16],
) -> np.float32:
    """Work out again those of these logits that reach `floor`, and return the best."""
    best = floor
    for i in range(len(places)):
        category, sums = np.uint16(places[i]), spread(0)
        if logits[row, category] >= floor:
            for j in range(0, hidden.shape[1], WIDTH):
                sums = sums + max(load(hidden, row, j), _ZERO) * load(weights.exact_output, category, j)
            logits[row, category] = logit = total(sums) + weights.bias[0, category]
            best = max(best, logit)
    return best


class LabelWeights(NamedTuple):
    """A head that gives one label a word."""

    hidden: Matrix | None
    output: Matrix  # in 16 bits after a hidden layer
    bias: Floats


def best_labels(weights: LabelWeights, states: Integers) -> NDArray[np.uint8]:
    peaks = np.ones(len(states), np.float32)
    if weights.hidden:
        hidden = product(states, weights.hidden)
        states = np.empty(hidden.shape, np.int16)
        scale_rows(hidden, _ZERO, np.float32(SHORTS.unit), states, peaks)
        peaks *= SHORTS.unit
    logits = product(states, weights.output)[:, : len(weights.bias)] * peaks[:, None] + weights.bias
    return logits.argmax(axis=1).astype(np.uint8)

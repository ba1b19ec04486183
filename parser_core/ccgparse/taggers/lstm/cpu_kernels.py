"""The compiled loops of the CPU tagger, over rows packed step by step (see `Packing`)."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ccgparse.taggers.lstm.activations import FINITE_MATH, Floats, sigmoid, tanh
from ccgparse.taggers.lstm.products import UNIT, Matrix, multiply
from ccgparse.text.features import SHAPE_COLUMN, WORD_COLUMN

Shorts = NDArray[np.int16]

_UNIT = np.float32(UNIT)
_ZERO = np.float32(0)
_SMALLEST_PEAK = np.float32(1e-6)
# Logits this far below the best are left out of the softmax's sum: each is under a millionth of it.
_NEGLIGIBLE = np.float32(14)


class CellWeights(NamedTuple):
    """What the time loop needs of one LSTM.

    Peepholes that it does not have are zero or empty.
    """

    state_weight: Matrix
    diagonal_peepholes: Floats  # [2, state]
    input_peephole: Matrix
    output_peephole: Matrix
    start: Floats  # h and c after the boundary token


@njit(forceinline=True)
def _to_integer(value: np.float32) -> np.int16:
    return np.int16(np.int32(np.rint(value)))


@njit(cache=True, nogil=True)
def embed(features: NDArray[np.int32], words: Shorts, affixes: Shorts, out: Shorts) -> None:
    """Lay each word's own and affix embeddings side by side."""
    for row in range(len(features)):
        word, target = words[features[row, WORD_COLUMN]], out[row]
        for j in range(len(word)):
            target[j] = word[j]
        target = target[len(word) :]
        for column in range(WORD_COLUMN + 1, SHAPE_COLUMN):
            affix = affixes[features[row, column]]
            for j in range(len(affix)):
                target[j] = affix[j]
            target = target[len(affix) :]


@njit(cache=True, nogil=True)
def gather_products(
    features: NDArray[np.int32], frequent: Floats, others: Floats, shapes: Floats, out: Floats
) -> None:
    """The first layer's input products: a row of `frequent`, or the next of `others`, plus the shape's."""
    other = 0
    for row in range(len(features)):
        word = features[row, WORD_COLUMN] - 1
        if 0 <= word < len(frequent):
            products = frequent[word]
        else:
            products = others[other]
            other += 1
        shape, target = shapes[features[row, SHAPE_COLUMN]], out[row]
        for j in range(len(products)):
            target[j] = products[j] + shape[j]


@njit(cache=True, nogil=True, fastmath=FINITE_MATH, error_model="numpy")
def run_cell(
    cell: CellWeights,
    projected: Floats,
    step_sizes: NDArray[np.int64],
    reverse: bool,
    out: Shorts,
    column: int,
) -> None:
    """Run an LSTM over a tile, and write each row's h to `out`, from `column` on."""
    size, sentences = cell.start.shape[1], step_sizes[0]
    states = np.empty((sentences, size), np.int16)
    cells = np.empty((sentences, size), np.float32)
    for sentence in range(sentences):
        for j in range(size):
            states[sentence, j] = _to_integer(cell.start[0, j] * _UNIT)
            cells[sentence, j] = cell.start[1, j]
    sums = np.empty((sentences, 3 * size), np.float32)
    g = np.empty(size, np.float32)
    peep_i, peep_o = cell.diagonal_peepholes[0], cell.diagonal_peepholes[1]
    first = len(projected) if reverse else 0
    for step in range(len(step_sizes)):
        running = step_sizes[-1 - step] if reverse else step_sizes[step]
        first -= running if reverse else 0
        multiply(states[:running], cell.state_weight, sums)
        if len(cell.input_peephole.panels):
            _add_full_peepholes(cell, projected[first : first + running], cells, sums)
        for sentence in range(running):
            x, s, h, c = projected[first + sentence], sums[sentence], states[sentence], cells[sentence]
            x_g, s_g, x_o, s_o = x[size:], s[size:], x[2 * size :], s[2 * size :]
            target = out[first + sentence, column:]
            for j in range(size):
                g[j] = tanh(x_g[j] + s_g[j])
            for j in range(size):
                c[j] += sigmoid(x[j] + s[j] + peep_i[j] * c[j]) * (g[j] - c[j])
            for j in range(size):
                g[j] = sigmoid(x_o[j] + s_o[j] + peep_o[j] * g[j]) * _UNIT
            for j in range(size):
                h[j] = target[j] = _to_integer(g[j] * tanh(c[j]))
        first += 0 if reverse else running


@njit(cache=True, nogil=True, fastmath=FINITE_MATH, error_model="numpy")
def _add_full_peepholes(cell: CellWeights, projected: Floats, cells: Floats, sums: Floats) -> None:
    """Add the old c's product to the input gate's sums, and the candidate's to the output gate's."""
    running, size = len(projected), cells.shape[1]
    seen = np.empty((running, size), np.int16)
    products = np.empty((running, size), np.float32)
    for gate in (0, 2):
        for row in range(running):
            x_g, s_g = projected[row, size:], sums[row, size:]
            for j in range(size):
                seen[row, j] = _to_integer((tanh(x_g[j] + s_g[j]) if gate else cells[row, j]) * _UNIT)
        multiply(seen, cell.output_peephole if gate else cell.input_peephole, products)
        for row in range(running):
            target = sums[row, gate * size :]
            for j in range(size):
                target[j] += products[row, j]


@njit(cache=True, nogil=True, fastmath=FINITE_MATH, error_model="numpy")
def rectify(hidden: Floats, out: Shorts, peaks: Floats) -> None:
    """ReLU, as integers. Its output has no bound, so each row is scaled by its own peak."""
    for row in range(len(hidden)):
        values, peak = hidden[row], _SMALLEST_PEAK
        for j in range(len(values)):
            peak = max(peak, values[j])
        peaks[row] = peak
        scale = _UNIT / peak
        for j in range(len(values)):
            out[row, j] = _to_integer(max(values[j], _ZERO) * scale)


@njit(cache=True, nogil=True, fastmath=FINITE_MATH, error_model="numpy")
def prune(
    products: Floats,
    peaks: Floats,
    bias: Floats,
    width: np.float32,
    tags: Shorts,
    scores: Floats,
    counts: NDArray[np.int32],
) -> int:
    """Write each row's categories within `width` of its best logit, best first. Return how many."""
    logits = np.empty(len(bias), np.float32)
    near = np.empty(len(bias), np.int32)
    gaps = np.empty(len(bias), np.float32)
    size = 0
    for row in range(len(products)):
        values, peak = products[row], peaks[row]
        best = values[0] * peak + bias[0]
        for j in range(len(bias)):
            logits[j] = values[j] * peak + bias[j]
            best = max(best, logits[j])
        counts[row] = keep_best(logits, best, width, near, gaps, tags[size:], scores[size:])
        size += counts[row]
    return size


@njit(fastmath=FINITE_MATH, error_model="numpy", forceinline=True)
def keep_best(
    logits: Floats,
    best: np.float32,
    width: np.float32,
    near: NDArray[np.int32],
    gaps: Floats,
    numbers: Shorts,
    scores: Floats,
) -> int:
    """Write the places and log probabilities of the logits within `width` of `best`, best first.

    Return how many. `near` and `gaps` are scratch space.
    """
    found, floor = 0, best - max(width, _NEGLIGIBLE)
    for j in range(len(logits)):
        near[np.uint64(found)] = j  # always stored and seldom kept: no branch to mispredict
        found += logits[j] >= floor
    kept, total = 0, _ZERO
    for i in range(found):
        gap = logits[near[i]] - best
        total += np.exp(gap) if gap >= -_NEGLIGIBLE else _ZERO
        near[kept], gaps[kept] = near[i], gap
        kept += gap >= -width
    normaliser = np.log(total)
    for i in range(kept):  # counting an entry's betters vectorises, and a sort does not
        at = 0
        for j in range(kept):
            at += (gaps[j] > gaps[i]) | ((gaps[j] == gaps[i]) & (j < i))
        numbers[at], scores[at] = near[i], gaps[i] - normaliser
    return kept

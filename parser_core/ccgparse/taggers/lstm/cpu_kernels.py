"""The compiled loops of the CPU tagger, over rows packed step by step (see `Packing`)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined_math, kernel, math_kernel
from ccgparse.taggers.lstm.activations import Floats, sigmoid, tanh
from ccgparse.taggers.lstm.products import SHORTS, Integers, Matrix, aligned_empty, multiply
from ccgparse.text.features import SHAPE_COLUMN, WORD_COLUMN

Shorts = NDArray[np.int16]

_SHORT_UNIT = np.float32(SHORTS.unit)
_ZERO = np.float32(0)
_SMALLEST_PEAK = np.float32(1e-6)


class CellWeights(NamedTuple):
    """What the time loop needs of one LSTM."""

    state_weight: Matrix
    diagonal_peepholes: Floats  # [2, state]; zero if it has none
    full_peepholes: tuple[Matrix, Matrix] | None
    start: Floats  # h and c after the boundary token
    unit: np.float32  # of its integers: see `Levels`
    zero: np.float32


@inlined_math
def _rounded(value: np.float32) -> np.int32:
    return np.int32(np.rint(value))


@kernel
def embed(features: NDArray[np.int32], words: Integers, affixes: Integers, out: Integers) -> None:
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


@kernel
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


class CellState(NamedTuple):
    """A row for each sentence of a tile."""

    states: Integers
    cells: Floats
    sums: Floats
    candidate: Floats  # one row

    @classmethod
    def starting(cls, cell: CellWeights, sentences: int, dtype: np.dtype) -> "CellState":
        size = cell.start.shape[1]
        states, cells = np.empty((sentences, size), dtype), aligned_empty((sentences, size), np.float32)
        states[:], cells[:] = np.rint(cell.start[0] * cell.unit + cell.zero), cell.start[1]
        sums = aligned_empty((sentences + 1, 3 * size), np.float32)
        return cls(states, cells, sums, sums[-1])


@math_kernel
def run_cell(
    cell: CellWeights,
    state: CellState,
    projected: Floats,
    step_sizes: NDArray[np.int64],
    reverse: bool,
    out: Integers,
    column: int,
) -> None:
    """Run an LSTM over a tile, and write each row's h to `out`, from `column` on."""
    states, cells, sums, g = state
    size, unit, zero = cell.start.shape[1], cell.unit, cell.zero
    peep_i, peep_o = cell.diagonal_peepholes[0], cell.diagonal_peepholes[1]
    first = len(projected) if reverse else 0
    for step in range(len(step_sizes)):
        running = step_sizes[-1 - step] if reverse else step_sizes[step]
        first -= running if reverse else 0
        multiply(states[:running], cell.state_weight, sums)
        _add_full_peepholes(cell.full_peepholes, unit, zero, projected[first : first + running], state)
        for sentence in range(running):
            x, s, h, c = projected[first + sentence], sums[sentence], states[sentence], cells[sentence]
            x_g, s_g, x_o, s_o = x[size:], s[size:], x[2 * size :], s[2 * size :]
            target = out[first + sentence, column:]
            for j in range(size):
                g[j] = tanh(x_g[j] + s_g[j])
            for j in range(size):
                c[j] += sigmoid(x[j] + s[j] + peep_i[j] * c[j]) * (g[j] - c[j])
            for j in range(size):
                g[j] = sigmoid(x_o[j] + s_o[j] + peep_o[j] * g[j]) * unit
            for j in range(size):
                h[j] = target[j] = _rounded(g[j] * tanh(c[j]) + zero)
        first += 0 if reverse else running


@inlined_math
def _add_full_peepholes(
    peepholes: tuple[Matrix, Matrix] | None,
    unit: np.float32,
    zero: np.float32,
    projected: Floats,
    state: CellState,
) -> None:
    """Add the old c's product to the input gate's sums, and the candidate's to the output gate's."""
    if peepholes is None:  # Numba then compiles no more of this
        return
    states, cells, sums, products = state
    size = cells.shape[1]
    for row in range(len(projected)):
        x_g, s_g, seen = projected[row, size:], sums[row, size:], states[row : row + 1]  # h has been used
        for gate in range(2):
            for j in range(size):
                seen[0, j] = _rounded((tanh(x_g[j] + s_g[j]) if gate else cells[row, j]) * unit + zero)
            multiply(seen, peepholes[gate], sums[len(cells) :])
            for j in range(size):
                sums[row, 2 * gate * size + j] += products[j]


@math_kernel
def rectify(hidden: Floats, out: Shorts, peaks: Floats) -> None:
    """ReLU, as integers. Its output has no bound, so each row is scaled by its own peak."""
    for row in range(len(hidden)):
        values, peak = hidden[row], _SMALLEST_PEAK
        for j in range(len(values)):
            peak = max(peak, values[j])
        peaks[row] = peak
        scale = _SHORT_UNIT / peak
        for j in range(len(values)):
            out[row, j] = _rounded(max(values[j], _ZERO) * scale)

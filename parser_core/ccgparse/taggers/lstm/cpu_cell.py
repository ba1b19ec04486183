"""The CPU tagger's time loop: one direction of one layer, over a batch.

A few dozen sentences run side by side, each in a slot, and when one ends the next takes its slot. A step
is one product of the slots' inputs and states together, so no sum leaves the cache before its gate.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.base.kernels import inlined_math, math_kernel, routine
from ccgparse.taggers.lstm.activations import HALF, ONE, Floats, small_tanh, tanh, tanh_ratio
from ccgparse.taggers.lstm.cpu_inputs import Inputs
from ccgparse.taggers.lstm.products import Integers, Matrix, multiply
from ccgparse.taggers.lstm.simd import WIDTH, load, prefetch, store

SLOTS = 18


class CellWeights(NamedTuple):
    """What `Cell` computes. All that feeds i and o is halved, since sigmoid(x) = (1 + tanh(x / 2)) / 2."""

    weight: Matrix  # of the layer below, if there is one, and then of h
    first_input: int  # the first column that it reads of the layer below
    direction: int  # 1 for right to left
    diagonal_peepholes: Floats  # [2, state]; zero if it has none
    full_peepholes: tuple[Matrix, Matrix] | None
    start: Floats  # h and c after the boundary token
    unit: np.float32  # of its integers: see `Levels`
    zero: np.float32


class Slots(NamedTuple):
    """A row for each running sentence. They are the first few."""

    places: NDArray[np.int64]  # its word, and the word at which it stops
    operands: Integers  # the word's states in the layer below, and then h
    cells: Floats
    sums: Floats  # with a spare row

    @classmethod
    def for_cell(cls, cell: CellWeights, dtype: np.dtype) -> "Slots":
        size, operands = cell.start.shape[1], cell.weight.panels.shape[1] * 4 // dtype.itemsize
        return cls(
            np.empty((SLOTS, 2), np.int64),
            aligned_empty((SLOTS, operands), dtype),
            aligned_empty((SLOTS, size), np.float32),
            aligned_empty((SLOTS + 1, 3 * size), np.float32),
        )


@math_kernel
def run_cell(
    cell: CellWeights, spans: NDArray[np.int32], inputs: Inputs, below: Integers, slots: Slots, out: Integers
) -> None:
    """Write each word's h to the cell's half of `out`. The first layer reads `inputs`, and others `below`.

    `spans` are the sentences' starts and stops. With the longest first, the slots empty together.
    """
    places, operands, cells, sums = slots
    size, step = cells.shape[1], 1 - 2 * cell.direction
    h = operands.shape[1] - size
    running = begun = 0
    while running or begun < len(spans):
        while running < len(cells) and begun < len(spans):
            places[running, 0] = spans[begun, cell.direction] - cell.direction
            places[running, 1] = spans[begun, 1 - cell.direction] - cell.direction
            for j in range(0, size, WIDTH):
                store(operands, running, h + j, load(cell.start, 0, j) * cell.unit + cell.zero)
                store(cells, running, j, load(cell.start, 1, j))
            running, begun = running + 1, begun + 1
        for slot in range(running if h else 0):
            _copy(below[places[slot, 0], cell.first_input :], operands[slot, :h])
        multiply(operands[:running], cell.weight, sums)
        for slot in range(running - 1, -1, -1):
            word = places[slot, 0]
            is_last = word + step == places[slot, 1]
            next_word = word if is_last else word + step
            prefetch(out, next_word, cell.direction * size, (cell.direction + 1) * size)
            if h:
                prefetch(below, next_word, cell.first_input, cell.first_input + h)
            else:
                _add_inputs(inputs, word, next_word, cell.direction, sums, slot)
            _add_full_peepholes(cell.full_peepholes, cell.unit, cell.zero, slots, slot)
            _open_gates(cell, slots, slot, out, word)
            places[slot, 0] += step
            if is_last:
                running -= 1
                places[slot, 0], places[slot, 1] = places[running, 0], places[running, 1]
                _copy(operands[running, h:], operands[slot, h:])
                for j in range(0, size, WIDTH):
                    store(cells, slot, j, load(cells, running, j))


@routine
def _copy(source: Integers, target: Integers) -> None:
    for j in range(len(target)):
        target[j] = source[j]


@inlined_math
def _add_inputs(inputs: Inputs, word: int, next_word: int, direction: int, sums: Floats, slot: int) -> None:
    first, row, next_row = direction * sums.shape[1], inputs.rows[word], inputs.rows[next_word]
    integers, _ = inputs.frequent if next_row >= 0 else inputs.rare
    prefetch(integers, max(next_row, -1 - next_row), first, first + sums.shape[1])
    integers, scales = inputs.frequent if row >= 0 else inputs.rare
    row, shape = max(row, -1 - row), inputs.shapes[word]
    scale = scales[row]
    for j in range(0, sums.shape[1], WIDTH):
        products = load(integers, row, first + j) * scale + load(inputs.shape_products, shape, first + j)
        store(sums, slot, j, load(sums, slot, j) + products)


@inlined_math
def _open_gates(cell: CellWeights, slots: Slots, slot: int, out: Integers, word: int) -> None:
    """In two loops, each with one division: as one, they would make too long a chain to overlap."""
    _, operands, cells, sums = slots
    size, peepholes, half_unit = cells.shape[1], cell.diagonal_peepholes, HALF * cell.unit
    for j in range(0, size, WIDTH):
        c = load(cells, slot, j)
        i, i_divisor = tanh_ratio(load(sums, slot, j) + load(peepholes, 0, j) * c)
        g, g_divisor = tanh_ratio(load(sums, slot, size + j))
        reciprocal = ONE / (i_divisor * g_divisor)
        g = g * i_divisor * reciprocal
        store(cells, slot, j, c + (i + i_divisor) * (HALF * g_divisor) * reciprocal * (g - c))
        store(sums, slot, j, load(sums, slot, 2 * size + j) + load(peepholes, 1, j) * g)
    for j in range(0, size, WIDTH):
        o = tanh(load(sums, slot, j)) * half_unit + half_unit
        h = o * small_tanh(load(cells, slot, j)) + cell.zero  # coupled gates keep c inside [-1, 1]
        store(operands, slot, operands.shape[1] - size + j, h)
        store(out, word, cell.direction * size + j, h)


@inlined_math
def _add_full_peepholes(
    peepholes: tuple[Matrix, Matrix] | None, unit: np.float32, zero: np.float32, slots: Slots, slot: int
) -> None:
    """Add the old c's product to the input gate's sums, and the candidate's to the output gate's."""
    if peepholes is None:  # Numba then compiles no more of this
        return
    _, operands, cells, sums = slots
    size, seen = cells.shape[1], operands[slot : slot + 1]  # the operands have been used
    for gate in range(2):
        for j in range(0, size, WIDTH):
            store(
                seen, 0, j, (tanh(load(sums, slot, size + j)) if gate else load(cells, slot, j)) * unit + zero
            )
        multiply(seen, peepholes[gate], sums[len(cells) :])
        for j in range(0, size, WIDTH):
            store(
                sums,
                slot,
                2 * gate * size + j,
                load(sums, slot, 2 * gate * size + j) + load(sums, len(cells), j),
            )

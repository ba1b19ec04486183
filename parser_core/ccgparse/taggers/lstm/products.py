"""Matrix products in 16-bit integers, for inputs whose range is known.

An x86 core multiplies and adds twice as many int16 values a cycle as float32 ones. Integer sums
are also exact, so a row's result cannot depend on the rows around it.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

UNIT = 4096  # an input of 1.0 is this integer, and none may be larger
PANEL = 16  # columns multiplied at once
_LANES = 8
_BLOCK_ROWS = 6  # 6 rows of 16 sums fill 12 of AVX2's 16 registers
_CACHED_ROWS = 8 * _BLOCK_ROWS

_I16, _I32, _I64, _FLOAT = ir.IntType(16), ir.IntType(32), ir.IntType(64), ir.FloatType()


class Matrix(NamedTuple):
    """Weights laid out in the order in which `multiply` reads them."""

    panels: NDArray[np.int16]  # [panel, pair of inputs, column in the panel * 2 + input in the pair]
    scales: NDArray[np.float32]  # [column]: from an integer sum to its value
    bias: NDArray[np.float32]  # [column]


def padded(size: int, multiple: int = PANEL) -> int:
    return -(-size // multiple) * multiple


def quantise(weight: NDArray[np.floating], bias: NDArray[np.floating] | None = None) -> Matrix:
    """Pack an [inputs, outputs] matrix, with zeros up to an even height and whole panels.

    Each column takes the finest scale at which no input within ±UNIT can overflow its 32-bit sum.
    """
    inputs, outputs = weight.shape
    full = np.zeros((padded(inputs, 2), padded(outputs)))
    full[:inputs, :outputs] = weight
    sizes = np.abs(full)
    room = (2**31 - 1) // UNIT - inputs  # rounding may add to each weight
    steps = np.maximum(sizes.max(axis=0, initial=1e-20) / (2**15 - 1), sizes.sum(axis=0) / room)
    integers = np.rint(full / steps).astype(np.int16)
    panels = integers.reshape(len(full) // 2, 2, len(steps) // PANEL, PANEL).transpose(2, 0, 3, 1)
    offsets = np.zeros(len(steps), np.float32)
    offsets[:outputs] = 0 if bias is None else bias
    aligned = _aligned_copy(panels).reshape(*panels.shape[:2], 2 * PANEL)
    return Matrix(aligned, (steps / UNIT).astype(np.float32), offsets)


def _aligned_copy(array: NDArray[np.int16]) -> NDArray[np.int16]:
    """A copy that starts on a cache line, so that no vector load straddles two."""
    spare = np.empty(array.size + 32, np.int16)
    aligned = spare[-spare.ctypes.data % 64 // 2 :][: array.size]
    aligned[:] = array.ravel()
    return aligned


def _paired_products(builder: Any, left: Any, right: Any) -> Any:
    """left[2i] * right[2i] + left[2i+1] * right[2i+1], in the form that LLVM turns into pmaddwd."""
    wide = ir.VectorType(_I32, 2 * _LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    halves = (ir.Constant(ir.VectorType(_I32, _LANES), list(range(i, 2 * _LANES, 2))) for i in (0, 1))
    return builder.add(*(builder.shuffle_vector(products, products, half) for half in halves))


def _block_product(rows: int) -> Any:
    """Make the intrinsic that multiplies `rows` rows by one panel, with all sums in registers.

    It is portable vector IR and names no instruction, so it is correct on any processor.
    """
    sums_type, floats_type = ir.VectorType(_I32, _LANES), ir.VectorType(_FLOAT, _LANES)
    pairs_type = ir.VectorType(_I16, 2 * _LANES)
    halves = range(PANEL // _LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, panels, scales, bias, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:5], arguments, strict=False)
        )
        first_row, panel = arguments[5:]

        def address(base: Any, offset: Any, kind: Any) -> Any:
            return builder.bitcast(builder.gep(base, [offset]), kind.as_pointer())

        def row_start(array: Any, row: Any) -> Any:
            return builder.gep(array.data, [builder.mul(row, builder.extract_value(array.shape, 1))])

        row_numbers = [builder.add(first_row, _I64(row)) for row in range(rows)]
        input_rows = [row_start(inputs, row) for row in row_numbers]
        pairs = builder.extract_value(panels.shape, 1)
        weights = builder.gep(panels.data, [builder.mul(builder.mul(panel, pairs), _I64(2 * PANEL))])
        sums = [[cgutils.alloca_once_value(builder, sums_type(None)) for _ in halves] for _ in range(rows)]
        with cgutils.for_range(builder, pairs) as loop:
            step = builder.gep(weights, [builder.mul(loop.index, _I64(2 * PANEL))])
            columns = [builder.load(address(step, _I64(2 * _LANES * h), pairs_type), align=2) for h in halves]
            for start, row_sums in zip(input_rows, sums, strict=True):
                pair = builder.load(address(start, builder.mul(loop.index, _I64(2)), _I32), align=2)
                lone = builder.insert_element(sums_type(None), pair, _I32(0))
                spread = builder.bitcast(builder.shuffle_vector(lone, lone, sums_type(None)), pairs_type)
                for column, total in zip(columns, row_sums, strict=True):
                    builder.store(
                        builder.add(builder.load(total), _paired_products(builder, spread, column)), total
                    )
        for half in halves:
            column = builder.add(builder.mul(panel, _I64(PANEL)), _I64(_LANES * half))
            scale, offset = (
                builder.load(address(a.data, column, floats_type), align=4) for a in (scales, bias)
            )
            for row, row_sums in zip(row_numbers, sums, strict=True):
                value = builder.fmul(builder.sitofp(builder.load(row_sums[half]), floats_type), scale)
                builder.store(
                    builder.fadd(value, offset), address(row_start(out, row), column, floats_type), align=4
                )

    def typer(
        context: Any, inputs: Any, panels: Any, scales: Any, bias: Any, out: Any, row: Any, panel: Any
    ) -> Any:
        arrays = (inputs, panels, scales, bias, out)
        kinds = (types.int16, types.int16, types.float32, types.float32, types.float32)
        if any(array.layout != "C" or array.dtype != kind for array, kind in zip(arrays, kinds, strict=True)):
            return None
        return types.void(*arrays, types.int64, types.int64), generate

    return intrinsic(typer)


_multiply_block, _multiply_two, _multiply_one = map(_block_product, (_BLOCK_ROWS, 2, 1))


@njit(cache=True, nogil=True)
def multiply(inputs: NDArray[np.int16], matrix: Matrix, out: NDArray[np.float32]) -> None:
    """Set the first rows and columns of `out` to `inputs / UNIT @ weight + bias`."""
    panels, scales, bias = matrix
    if inputs.shape[1] < 2 * panels.shape[1] or out.shape[1] < len(scales) or len(out) < len(inputs):
        raise ValueError("the arrays do not fit the matrix")
    for first in range(0, len(inputs), _CACHED_ROWS):
        last = min(first + _CACHED_ROWS, len(inputs))
        for panel in range(len(panels)):
            row = first
            while row + _BLOCK_ROWS <= last:
                _multiply_block(inputs, panels, scales, bias, out, row, panel)
                row += _BLOCK_ROWS
            while row + 2 <= last:
                _multiply_two(inputs, panels, scales, bias, out, row, panel)
                row += 2
            if row < last:
                _multiply_one(inputs, panels, scales, bias, out, row, panel)


def product(inputs: NDArray[np.int16], matrix: Matrix) -> NDArray[np.float32]:
    """`multiply` into a new array, which has the matrix's padding columns too."""
    out = np.empty((len(inputs), len(matrix.scales)), np.float32)
    multiply(inputs, matrix, out)
    return out

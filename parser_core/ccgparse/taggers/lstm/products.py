"""Matrix products in 8-bit or 16-bit integers, for inputs whose range is known.

A core multiplies and adds two to eight times as many of them a cycle as float32 values. Integer sums
are also exact, so a row's result cannot depend on the rows around it.
"""

import os
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import config, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.base.errors import InputError
from ccgparse.base.kernels import kernel, math_kernel
from ccgparse.taggers.lstm.product_code import PANEL, Operands, Shape, shapes_for, write_product
from ccgparse.taggers.lstm.simd import WIDTH, greatest, load, spread, store

BITS_VARIABLE = "CCGPARSE_BITS"
Integers = NDArray[np.integer]
_SMALLEST_PEAK = np.float32(1e-6)


class Levels(NamedTuple):
    """How inputs are stored: a value from -1 to 1 becomes `zero + value * unit`."""

    dtype: str
    unit: int
    zero: int = 0

    @property
    def per_step(self) -> int:
        return 4 // np.dtype(self.dtype).itemsize


SHORTS = Levels("int16", 4096)
LEVELS = {levels.dtype: levels for levels in (SHORTS, Levels("uint8", 127, 128), Levels("int8", 127))}


class Matrix(NamedTuple):
    """Weights laid out in the order in which `multiply` reads them."""

    panels: NDArray[np.int32]  # [panel, step, column in the panel]: the weights of a step's inputs
    scales: NDArray[np.float32]  # [column]: from an integer sum to its value
    bias: NDArray[np.float32]  # [column]


@cache
def usable_shapes() -> list[Shape]:
    """By the features that Numba compiles for, which are also part of its cache's key."""
    listed = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return shapes_for({feature[1:] for feature in listed.split(",") if feature.startswith("+")})


def fastest_levels() -> Levels:
    """16 bits can be asked for, since they give the same parses on every processor."""
    if (bits := os.environ.get(BITS_VARIABLE) or "auto") not in ("auto", "16"):
        raise InputError(f"{BITS_VARIABLE} must be auto or 16, not {bits!r}")
    return SHORTS if bits == "16" else LEVELS[usable_shapes()[0].inputs]


def padded(size: int, multiple: int = PANEL) -> int:
    return -(-size // multiple) * multiple


def quantise(weight: NDArray[np.floating], bias: NDArray[np.floating] | None, levels: Levels) -> Matrix:
    """Pack an [inputs, outputs] matrix, with zeros up to whole steps and panels.

    Each column takes the finest scale at which no input can overflow its 32-bit sum.
    """
    (inputs, outputs), per_step = weight.shape, levels.per_step
    kind = np.dtype(f"int{32 // per_step}")
    full = np.zeros((padded(inputs, per_step), padded(outputs)))
    full[:inputs, :outputs] = weight
    sizes = np.abs(full)
    room = (2**31 - 1) // (levels.unit + abs(levels.zero)) - inputs  # rounding may add to each weight
    steps = np.maximum(sizes.max(axis=0, initial=1e-20) / np.iinfo(kind).max, sizes.sum(axis=0) / room)
    integers = np.rint(full / steps).astype(kind)
    offsets = -levels.zero * integers.sum(axis=0) * steps / levels.unit
    offsets[:outputs] += 0 if bias is None else bias
    n_steps, n_panels = len(full) // per_step, len(steps) // PANEL
    panels = aligned_empty((n_panels, n_steps, PANEL, per_step), kind)
    panels[:] = integers.reshape(n_steps, per_step, n_panels, PANEL).transpose(2, 0, 3, 1)
    packed = panels.view(np.int32).reshape(panels.shape[:3])
    return Matrix(packed, (steps / levels.unit).astype(np.float32), offsets.astype(np.float32))


def product_of_shape(shape: Shape | None) -> Any:
    """Make the intrinsic of that shape, or with None of the best one for its inputs' type."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        arrays = [
            context.make_array(kind)(context, builder, one)
            for kind, one in zip(signature.args, arguments, strict=True)
        ]
        inputs, panels, _, _, out = arrays
        sizes = [
            builder.extract_value(array.shape, axis)
            for array, axis in ((inputs, 0), (panels, 1), (panels, 0))
        ]
        strides = [
            builder.ashr(builder.extract_value(array.strides, 0), sizes[0].type(2)) for array in (inputs, out)
        ]
        chosen = shape or next(one for one in usable_shapes() if one.inputs == str(signature.args[0].dtype))
        write_product(builder, chosen, Operands(*(array.data for array in arrays), *sizes, *strides))

    def typer(context: Any, inputs: Any, panels: Any, scales: Any, bias: Any, out: Any) -> Any:
        arrays = (inputs, panels, scales, bias, out)
        kinds = (inputs.dtype, types.int32, types.float32, types.float32, types.float32)
        if any(array.layout != "C" or array.dtype != kind for array, kind in zip(arrays, kinds, strict=True)):
            return None
        return types.void(*arrays), generate

    return intrinsic(typer)


_product = product_of_shape(None)


@kernel
def multiply(inputs: Integers, matrix: Matrix, out: NDArray[np.float32]) -> None:
    """Set the first rows and columns of `out` to the inputs' values times the weights, plus the bias."""
    panels, scales, bias = matrix
    row_bytes = inputs.shape[1] * inputs.itemsize
    if (
        row_bytes % 4
        or row_bytes < 4 * panels.shape[1]
        or out.shape[1] < len(scales)
        or len(out) < len(inputs)
    ):
        raise ValueError("the arrays do not fit the matrix")
    _product(inputs, panels, scales, bias, out)


def product(inputs: Integers, matrix: Matrix) -> NDArray[np.float32]:
    """`multiply` into a new array, which has the matrix's padding columns too."""
    out = aligned_empty((len(inputs), len(matrix.scales)), np.float32)
    multiply(inputs, matrix, out)
    return out


@math_kernel
def scale_rows(
    values: NDArray[np.float32],
    floor: np.float32,
    unit: np.float32,
    out: Integers,
    scales: NDArray[np.float32],
) -> None:
    """Round rows whose range is not known: each one's largest size becomes `unit`. A `floor` of 0 is a ReLU.

    `scales` get what the integer 1 stands for in each row.
    """
    for row in range(len(values)):
        highest, lowest = spread(_SMALLEST_PEAK), spread(0)
        for j in range(0, values.shape[1], WIDTH):
            highest, lowest = max(highest, load(values, row, j)), min(lowest, load(values, row, j))
        peak = greatest(max(highest, 0 - max(lowest, floor)))
        scales[row], factor = peak / unit, unit / peak
        for j in range(0, values.shape[1], WIDTH):
            store(out, row, j, max(load(values, row, j), floor) * factor)

"""Writes the integer matrix product as LLVM IR, in the shape that suits a processor.

All shapes read one layout of weights, and their sums are exact, so those of one input type agree to the
last bit. A step multiplies 32 bits of an input row by 32 bits of each column, and adds the products.
"""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils

PANEL = 16  # columns that are stored together
_CACHED_ROWS = 96
_FEW_ROWS = 2

_I8, _I16, _I32, _I64, _FLOAT = *map(ir.IntType, (8, 16, 32, 64)), ir.FloatType()


class Shape(NamedTuple):
    """A block of `rows` rows by `panels` panels has all its sums in registers."""

    needs: str  # a feature of the processor, as LLVM names it
    inputs: str  # their type; weights are signed, and as wide
    lanes: int  # sums in a register
    rows: int
    panels: int
    step: Callable[[Any, Any, Any, Any], Any]


def _instruction(name: str, element: Any, builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    packed = ir.VectorType(element, sums.type.count * 32 // element.width)
    kind = ir.FunctionType(sums.type, [sums.type, packed, packed])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, [sums, builder.bitcast(inputs, packed), builder.bitcast(weights, packed)])


def _paired_products(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """Names no instruction, so it is right on any processor. On x86, LLVM makes it pmaddwd."""
    count = 2 * sums.type.count
    left, right = (
        builder.sext(builder.bitcast(side, ir.VectorType(_I16, count)), ir.VectorType(_I32, count))
        for side in (inputs, weights)
    )
    products = builder.mul(left, right)
    even, odd = (builder.shuffle_vector(products, products, sums.type([*range(i, count, 2)])) for i in (0, 1))
    return builder.add(sums, builder.add(even, odd))


# For each type of input, the best comes first.
SHAPES = (
    Shape("avx512vnni", "uint8", 16, 6, 4, partial(_instruction, "x86.avx512.vpdpbusd.512", _I32)),
    Shape("avxvnni", "uint8", 8, 6, 1, partial(_instruction, "x86.avx512.vpdpbusd.256", _I32)),
    Shape("dotprod", "int8", 4, 5, 1, partial(_instruction, "aarch64.neon.sdot.v4i32.v16i8", _I8)),
    Shape("avx512bw", "int16", 16, 8, 3, _paired_products),
    Shape("", "int16", 8, 6, 1, _paired_products),
)


def shapes_for(features: Collection[str]) -> list[Shape]:
    return [shape for shape in SHAPES if not shape.needs or shape.needs in features]


class Operands(NamedTuple):
    """Pointers, and then sizes and strides in units of 32 bits."""

    inputs: Any
    weights: Any  # [panel, step, column in the panel]
    scales: Any
    bias: Any
    out: Any
    rows: Any
    steps: Any
    panels: Any
    input_stride: Any
    out_stride: Any


def write_product(builder: Any, shape: Shape, given: Operands) -> None:
    """out = inputs @ weights * scales + bias. A block that overhangs repeats the last row or panel."""
    with cgutils.for_range_slice(builder, _I64(0), given.rows, _I64(_CACHED_ROWS)) as (first, _):
        stop = _least(builder, builder.add(first, _I64(_CACHED_ROWS)), given.rows)
        # Up to two small blocks cost less than one more large one.
        large = builder.udiv(
            builder.add(builder.sub(stop, first), _I64(shape.rows - 1 - 2 * _FEW_ROWS)), _I64(shape.rows)
        )
        middle = _least(builder, builder.add(first, builder.mul(large, _I64(shape.rows))), stop)
        with cgutils.for_range_slice(builder, _I64(0), given.panels, _I64(shape.panels)) as (panel, _):
            panels = _clamped(builder, panel, shape.panels, given.panels)
            for start, end, size in (first, middle, shape.rows), (middle, stop, _FEW_ROWS):
                with cgutils.for_range_slice(builder, start, end, _I64(size)) as (row, _):
                    _write_block(builder, shape, given, _clamped(builder, row, size, stop), panels)


def _write_block(builder: Any, shape: Shape, given: Operands, rows: list[Any], panels: list[Any]) -> None:
    integers, floats = ir.VectorType(_I32, shape.lanes), ir.VectorType(_FLOAT, shape.lanes)

    def at(base: Any, kind: Any, *offsets: Any) -> Any:
        address = builder.bitcast(base, _I32.as_pointer())
        for offset in offsets:
            address = builder.gep(address, [offset])
        return builder.bitcast(address, kind.as_pointer())

    places = [
        (builder.mul(panel, _I64(PANEL)), _I64(lane))
        for panel in panels
        for lane in range(0, PANEL, shape.lanes)
    ]
    columns = [at(given.weights, _I32, builder.mul(first, given.steps), lane) for first, lane in places]
    inputs = [at(given.inputs, _I32, builder.mul(row, given.input_stride)) for row in rows]
    sums = [[cgutils.alloca_once_value(builder, integers(None)) for _ in places] for _ in rows]
    with cgutils.for_range(builder, given.steps) as loop:
        step = builder.mul(loop.index, _I64(PANEL))
        weights = [builder.load(at(column, integers, step), align=1) for column in columns]
        for row, totals in zip(inputs, sums, strict=True):
            lone = builder.insert_element(
                integers(None), builder.load(at(row, _I32, loop.index), align=1), _I32(0)
            )
            spread = builder.shuffle_vector(lone, lone, integers(None))
            for weight, total in zip(weights, totals, strict=True):
                builder.store(shape.step(builder, builder.load(total), spread, weight), total)
    for column, place in enumerate(places):
        scale, bias = (
            builder.load(at(array, floats, *place), align=4) for array in (given.scales, given.bias)
        )
        for row, totals in zip(rows, sums, strict=True):
            value = builder.fadd(
                builder.fmul(builder.sitofp(builder.load(totals[column]), floats), scale), bias
            )
            builder.store(value, at(given.out, floats, builder.mul(row, given.out_stride), *place), align=4)


def _least(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.icmp_signed("<", one, other), one, other)


def _clamped(builder: Any, first: Any, count: int, stop: Any) -> list[Any]:
    last = builder.sub(stop, _I64(1))
    return [first, *(_least(builder, builder.add(first, _I64(i)), last) for i in range(1, count))]

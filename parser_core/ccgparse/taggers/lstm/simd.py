"""`Vector`, a type for kernels: sixteen float32 values that are worked on at once.

LLVM makes it one register or several, whatever the processor has. So the order of a sum, and with it the
result, is the same everywhere. `+`, `-`, `*`, `/`, `min` and `max` take two vectors, or one and a number.
Values must be finite. Arrays have two dimensions, and `column` is the first of the sixteen.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
Vector: TypeAlias = Any

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(_I32, WIDTH)
_CACHE_LINE_BITS = 512
_FLAGS = ("nnan", "ninf", "nsz", "contract")
# Adding this rounds a float32, and leaves the integer in its low bits.
_ROUNDER = 1.5 * 2**23


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Vector")


_VECTOR = _VectorType()
register_model(_VectorType)(partial(models.PrimitiveModel, be_type=_FLOATS))


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _VECTOR:
        return value
    lone = builder.insert_element(_FLOATS(None), context.cast(builder, value, kind, types.float32), _I32(0))
    return builder.shuffle_vector(lone, lone, _INTEGERS(None))


def _chosen(comparison: str, builder: Any, one: Any, other: Any, flags: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, one, other, flags=flags), one, other, flags=flags)


_OPERATIONS: dict[Callable, Callable] = {
    operator.add: ir.IRBuilder.fadd,
    operator.sub: ir.IRBuilder.fsub,
    operator.mul: ir.IRBuilder.fmul,
    operator.truediv: ir.IRBuilder.fdiv,
    min: partial(_chosen, "<"),
    max: partial(_chosen, ">"),
}


def _define(function: Callable, instruction: Callable) -> None:
    def typer(one: Any, other: Any) -> Any:
        return _VECTOR if _VECTOR in (one, other) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sides = map(partial(_as_vector, context, builder), signature.args, arguments)
        return instruction(builder, *sides, flags=_FLAGS)

    type_callable(function)(lambda context: typer)
    for kinds in (_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType):
        lower_builtin(function, *kinds)(generate)


for _operation in _OPERATIONS.items():
    _define(*_operation)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of a vector in an array. Where Numba checks bounds, both of its ends are checked."""
    kind, (_, row, column, *_) = signature.args[0], arguments
    array = context.make_array(kind)(context, builder, arguments[0])
    item = partial(
        cgutils.get_item_pointer, context, builder, kind, array, boundscheck=context.enable_boundscheck
    )
    item([row, builder.add(column, _I64(WIDTH - 1))])
    return builder.bitcast(
        item([row, column]), ir.VectorType(context.get_data_type(kind.dtype), WIDTH).as_pointer()
    )


@intrinsic
def load(typing: Any, array: Any, row: Any, column: Any) -> Any:
    """From float32 values or signed integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_address(context, builder, signature, arguments), align=1)
        return values if array.dtype == types.float32 else builder.sitofp(values, _FLOATS)

    return _VECTOR(array, types.int64, types.int64), generate


@intrinsic
def store(typing: Any, array: Any, row: Any, column: Any, vector: Any) -> Any:
    """To float32 values, or rounded to integers of 8 or 16 bits, which they must fit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, values = _address(context, builder, signature, arguments), arguments[3]
        if array.dtype != types.float32:
            rounded = builder.bitcast(builder.fadd(values, _FLOATS([_ROUNDER] * WIDTH)), _INTEGERS)
            values = builder.trunc(rounded, ir.VectorType(ir.IntType(array.dtype.bitwidth), WIDTH))
        builder.store(values, address, align=1)

    return types.void(array, types.int64, types.int64, _VECTOR), generate


@intrinsic
def prefetch(typing: Any, array: Any, row: Any, start: Any, stop: Any) -> Any:
    """Ask for some columns of a row to be brought into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        step = _I64(_CACHE_LINE_BITS // array.dtype.bitwidth)
        with cgutils.for_range_slice(builder, *arguments[2:], step) as (column, _):
            address = _address(context, builder, signature, [*arguments[:2], column])
            builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), _I32(0), _I32(2), _I32(1)])

    return types.void(array, types.int64, types.int64, types.int64), generate


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The number, sixteen times."""
    return _VECTOR(number), lambda context, builder, _, values: _as_vector(context, builder, number, *values)


def _reduction(function: Callable) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (values,) = arguments
        while half := values.type.count // 2:
            places = (ir.VectorType(_I32, half)([*range(first, first + half)]) for first in (0, half))
            halves = (builder.shuffle_vector(values, values, chosen) for chosen in places)
            values = _OPERATIONS[function](builder, *halves, flags=_FLAGS)
        return builder.extract_element(values, _I32(0))

    return intrinsic(lambda typing, vector: (types.float32(_VECTOR), generate))


total, greatest = _reduction(operator.add), _reduction(max)


@intrinsic
def at_least(typing: Any, vector: Any, floor: Any) -> Any:
    """A bit for each value that is at least `floor`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        found = builder.fcmp_ordered(">=", arguments[0], _as_vector(context, builder, floor, arguments[1]))
        return builder.zext(builder.bitcast(found, ir.IntType(WIDTH)), _I64)

    return types.int64(_VECTOR, floor), generate


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, arguments: builder.ctpop(*arguments)

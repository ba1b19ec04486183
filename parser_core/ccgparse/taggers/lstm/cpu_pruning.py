"""From logits to short lists of log probabilities."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined_math, math_kernel
from ccgparse.taggers.lstm.activations import Floats, exp

LANES = 64  # logits that are compared at once; their array must have room for whole runs
_ZERO = np.float32(0)
# Logits this far below the best are left out of the softmax's sum: each is under a millionth of it.
_NEGLIGIBLE = np.float32(14)


@math_kernel
def prune(
    products: Floats,
    peaks: Floats,
    bias: Floats,
    width: np.float32,
    scratch: Floats,
    tags: NDArray[np.int16],
    scores: Floats,
    counts: NDArray[np.int32],
) -> int:
    """Write each row's categories within `width` of its best logit, best first. Return how many."""
    size, logits = 0, scratch[0]
    for row in range(len(products)):
        values, peak = products[row], peaks[row]
        best = values[0] * peak + bias[0]
        for j in range(len(bias)):
            logits[j] = values[j] * peak + bias[j]
            best = max(best, logits[j])
        counts[row] = keep_best(scratch, len(bias), best, width, tags[size:], scores[size:])
        size += counts[row]
    return size


def new_scratch(size: int) -> Floats:
    """Rows for so many logits, and for the places and gaps of those that are kept."""
    return np.zeros((3, size + LANES), np.float32)


@inlined_math
def keep_best(
    scratch: Floats,
    count: int,
    best: np.float32,
    width: np.float32,
    numbers: NDArray[np.int16],
    scores: Floats,
) -> int:
    """Write the places and log probabilities of the logits within `width` of `best`, best first.

    The logits are the first `count` of `scratch`. Return how many are kept.
    """
    logits, places, gaps = scratch[0], scratch[1], scratch[2]
    kept, total, floor = 0, _ZERO, best - max(width, _NEGLIGIBLE)
    for first in range(0, count, LANES):
        near = _at_least(logits, first, count - first, floor)
        while near:
            place = first + _lowest_bit(near)
            near &= near - 1
            gap = logits[np.uint64(place)] - best
            total += exp(gap) if gap >= -_NEGLIGIBLE else _ZERO
            places[np.uint64(kept)], gaps[np.uint64(kept)] = (
                place,
                gap,
            )  # seldom kept: no branch to mispredict
            kept += gap >= -width
    normaliser = np.log(total)
    for i in range(kept):  # counting an entry's betters vectorises, and a sort does not
        at = 0
        for j in range(kept):
            at += (gaps[j] > gaps[i]) | ((gaps[j] == gaps[i]) & (j < i))
        numbers[at], scores[at] = places[i], gaps[i] - normaliser
    return kept


@intrinsic
def _at_least(context: Any, values: Any, first: Any, count: Any, floor: Any) -> Any:
    """A bit for each of `count` values from `first`, up to LANES of them, that is at least `floor`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, first, count, floor = arguments
        floats, bits = ir.VectorType(ir.FloatType(), LANES), ir.IntType(LANES)
        start = builder.gep(context.make_array(values)(context, builder, array).data, [first])
        lone = builder.insert_element(floats(None), floor, bits(0))
        floors = builder.shuffle_vector(lone, lone, ir.VectorType(ir.IntType(32), LANES)(None))
        loaded = builder.load(builder.bitcast(start, floats.as_pointer()), align=4)
        found = builder.bitcast(builder.fcmp_ordered(">=", loaded, floors), bits)
        within = builder.not_(builder.shl(bits(-1), count))
        return builder.select(
            builder.icmp_signed("<", count, bits(LANES)), builder.and_(found, within), found
        )

    return types.int64(values, types.int64, types.int64, types.float32), generate


@intrinsic
def _lowest_bit(context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate

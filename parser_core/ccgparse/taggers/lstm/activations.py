"""tanh, sigmoid and exp by polynomials, of a float32 or of a `Vector`."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined_math
from ccgparse.taggers.lstm.simd import Vector

Floats = NDArray[np.float32]

ONE, HALF = np.float32(1), np.float32(0.5)
# The coefficients are minimax fits.
_LIMIT = np.float32(5)
_P0, _P1, _Q0, _Q1, _Q2 = np.array([1526.58631, 155.318021, 1526.87624, 663.433209, 19.2982795], np.float32)
_T0, _T1, _T2, _T3 = np.array([0.99969372, -0.32889157, 0.11541274, -0.02465336], np.float32)
_E1, _E2, _E3, _E4 = np.array([1 / 16, 1 / (2 * 16**2), 1 / (6 * 16**3), 1 / (24 * 16**4)], np.float32)
_LOWEST_EXPONENT = np.float32(-25)  # where the series is least


@inlined_math
def tanh_ratio(x: Vector) -> tuple[Vector, Vector]:
    """A numerator and a denominator, so that divisions can be shared. Within 5e-5, and inside [-1, 1]."""
    x = min(max(x, -_LIMIT), _LIMIT)
    square = x * x
    return x * (_P0 + square * (_P1 + square)), _Q0 + square * (_Q1 + square * _Q2)


@inlined_math
def tanh(x: Vector) -> Vector:
    numerator, denominator = tanh_ratio(x)
    return numerator / denominator


@inlined_math
def small_tanh(x: Vector) -> Vector:
    """Within 4e-5, for x from -1 to 1."""
    square = x * x
    return x * (_T0 + square * (_T1 + square * (_T2 + square * _T3)))


@inlined_math
def sigmoid(x: Vector) -> Vector:
    return HALF + HALF * tanh(HALF * x)


@inlined_math
def exp(x: Vector) -> Vector:
    """Within 6e-6, for x up to 0: the sixteenth power of a Taylor series."""
    x = max(x, _LOWEST_EXPONENT)
    root = ONE + x * (_E1 + x * (_E2 + x * (_E3 + x * _E4)))
    root = root * root
    root = root * root
    root = root * root
    return root * root

"""tanh and sigmoid as ratios of polynomials, which the compiler can vectorise."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]

ONE = np.float32(1)
_HALF = np.float32(0.5)
_LIMIT = np.float32(4.97)  # just short of where the ratio reaches 1
_P0, _P1, _P2, _Q1, _Q2, _Q3 = np.array([135135, 17325, 378, 62370, 3150, 28], np.float32)

# Gates are always finite. Reordering is not allowed, so a result never depends on its position.
FINITE_MATH = {"nnan", "ninf", "nsz", "contract"}


@njit(fastmath=FINITE_MATH, error_model="numpy", forceinline=True)
def tanh(x: np.float32) -> np.float32:
    """The Padé approximant of order 7/6: within 1e-4 of tanh, and inside [-1, 1]."""
    x = min(max(x, -_LIMIT), _LIMIT)
    square = x * x
    numerator = x * (_P0 + square * (_P1 + square * (_P2 + square)))
    return numerator / (_P0 + square * (_Q1 + square * (_Q2 + square * _Q3)))


@njit(fastmath=FINITE_MATH, error_model="numpy", forceinline=True)
def sigmoid(x: np.float32) -> np.float32:
    return _HALF + _HALF * tanh(_HALF * x)

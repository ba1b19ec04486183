"""tanh, sigmoid and exp by polynomials, which the compiler can vectorise."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined_math

Floats = NDArray[np.float32]

ONE = np.float32(1)
_HALF = np.float32(0.5)
_LIMIT = np.float32(4.97)  # just short of where the ratio reaches 1
_P0, _P1, _P2, _Q1, _Q2, _Q3 = np.array([135135, 17325, 378, 62370, 3150, 28], np.float32)
_E0, _E1, _E2, _E3, _E4 = np.array([1 / 16, 1 / 2, 1 / 6, 1 / 24, 1 / 120], np.float32)


@inlined_math
def tanh(x: np.float32) -> np.float32:
    """The Padé approximant of order 7/6: within 1e-4 of tanh, and inside [-1, 1]."""
    x = min(max(x, -_LIMIT), _LIMIT)
    square = x * x
    numerator = x * (_P0 + square * (_P1 + square * (_P2 + square)))
    return numerator / (_P0 + square * (_Q1 + square * (_Q2 + square * _Q3)))


@inlined_math
def sigmoid(x: np.float32) -> np.float32:
    return _HALF + _HALF * tanh(_HALF * x)


@inlined_math
def exp(x: np.float32) -> np.float32:
    """Within 2e-6, for x from -14 to 0: the sixteenth power of a Taylor series."""
    x *= _E0
    root = ONE + x * (ONE + x * (_E1 + x * (_E2 + x * (_E3 + x * _E4))))
    for _ in range(4):
        root *= root
    return root

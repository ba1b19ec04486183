"""Arrays for vectorised kernels."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


def aligned_empty(shape: tuple[int, ...], dtype: Any) -> NDArray:
    """It starts on a cache line, so that no vector load or store straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    spare = np.empty(size + 64, np.uint8)
    return np.ndarray(shape, dtype, spare, -spare.__array_interface__["data"][0] % 64)

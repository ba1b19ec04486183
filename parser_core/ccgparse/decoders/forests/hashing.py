"""The hash behind features' keys. Parse-model files depend on it, so it cannot change."""

import numpy as np

from ccgparse.base.kernels import inlined


@inlined
def mix(bits: int, value: int) -> int:
    """Fold a value into a 64-bit hash. The arithmetic is unsigned, since it must wrap around."""
    mixed = (np.uint64(bits) + np.uint64(value) + np.uint64(1)) * np.uint64(0x5851F42D4C957F2D)
    return int(np.int64((mixed ^ (mixed >> np.uint64(29))) * np.uint64(0x2545F4914F6CDD1D)))

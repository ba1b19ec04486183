"""A binary min-heap of integers. Element 0 of the array is the heap's size."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined

_INDEX_BITS = 28


@inlined
def push(agenda: NDArray[np.int64], priority: int, index: int) -> None:
    """Add an index. Of two with the same priority, the lower leaves first."""
    agenda[0] += 1
    _sift_up(agenda, agenda[0], (np.int64(priority) << _INDEX_BITS) | index)


@inlined
def lowest_priority(agenda: NDArray[np.int64]) -> int:
    return agenda[1] >> _INDEX_BITS


@inlined
def pop(agenda: NDArray[np.int64]) -> int:
    """Remove the index with the lowest priority.

    The hole goes all the way down and the last entry climbs from there, which leaves the processor
    fewer branches to mispredict than the textbook's way.
    """
    best, size = agenda[1], agenda[0]
    last = agenda[size]
    agenda[0] = size - 1
    hole = 1
    while 2 * hole < size:
        first, second = agenda[np.uintp(2 * hole)], agenda[np.uintp(2 * hole + 1)]
        child = 2 * hole + (second < first)
        agenda[np.uintp(hole)] = min(first, second)
        hole = child
    _sift_up(agenda, hole, last)
    return best & ((1 << _INDEX_BITS) - 1)


@inlined
def _sift_up(agenda: NDArray[np.int64], hole: int, entry: np.int64) -> None:
    while hole > 1 and entry < agenda[hole >> 1]:
        agenda[hole] = agenda[hole >> 1]
        hole >>= 1
    agenda[hole] = entry

"""A model's features as a hash table, for kernels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.taggers.maxent.model import MarkovModel

_KEY, _START, _STOP = range(3)
_MIXER = np.int64(0x2545F4914F6CDD1D)


class FactorTable(NamedTuple):
    slots: NDArray[np.int64]  # [slot, (key, start, stop)]; empty if stop is 0
    tags: NDArray[np.uint16]
    factors: NDArray[np.float32]  # exp(weight)


def make_table(model: MarkovModel) -> FactorTable:
    slots = np.zeros((1 << (3 * len(model.keys) // 2 + 1).bit_length(), 3), np.int64)
    _fill(slots, model.keys, model.bounds)
    return FactorTable(slots, model.tags, np.exp(model.weights, dtype=np.float32))


@inlined
def entries(table: FactorTable, key: int) -> tuple[np.uint64, np.uint64]:
    """The key's range of `tags` and `factors`, which is empty if it is unknown."""
    slot = _find(table.slots, key)
    return np.uint64(table.slots[slot, _START]), np.uint64(table.slots[slot, _STOP])


@inlined
def _find(slots: NDArray, key: int) -> int:
    mask = len(slots) - 1
    slot = (key ^ key >> 32) * _MIXER >> 32 & mask
    while slots[slot, _STOP] and slots[slot, _KEY] != key:
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def _fill(slots: NDArray, keys: NDArray, bounds: NDArray) -> None:
    for row in range(len(keys)):
        slot = _find(slots, keys[row])
        slots[slot, _KEY], slots[slot, _START], slots[slot, _STOP] = keys[row], bounds[row], bounds[row + 1]

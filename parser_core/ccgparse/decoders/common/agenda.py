"""A priority queue of small numbers, as a tournament tree.

Each number has a leaf of its own, and each node holds the least of its children. Unlike a heap, it has no
stale entries and no branch that depends on a priority, which the processor would mispredict.

Node i has the children `_ARITY * i` and up, and the root is node 1. Element 0 is both the number of
leaves and the first one's place. The tree starts small, to stay in cache, and gains levels as it needs them.
"""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, routine

LAST_PRIORITY = 2**34  # a node has room for no more

_LEVEL_BITS = 2
_ARITY = 1 << _LEVEL_BITS
_FIRST_LEAVES = 256
_NUMBER_BITS = 28
_EMPTY = (LAST_PRIORITY + 1) << _NUMBER_BITS


def new_agenda(max_number: int) -> NDArray[np.int64]:
    n_leaves = _FIRST_LEAVES
    while n_leaves <= max_number:
        n_leaves *= _ARITY
    return np.empty(2 * n_leaves, np.int64)


@inlined
def clear_agenda(agenda: NDArray[np.int64]) -> None:
    agenda[0] = _FIRST_LEAVES
    for node in range(1, 2 * _FIRST_LEAVES // _ARITY):
        agenda[node] = _EMPTY
    for node in range(_FIRST_LEAVES, 2 * _FIRST_LEAVES):
        agenda[node] = _EMPTY


@inlined
def push(agenda: NDArray[np.int64], priority: int, number: int) -> None:
    """Add a number, or bring it forward."""
    while number >= agenda[0]:
        _add_level(agenda)
    node, entry = np.uint32(agenda[0] + number), np.int64(priority) << _NUMBER_BITS | number
    while node:
        agenda[node] = min(agenda[node], entry)
        node = np.uint32(node >> _LEVEL_BITS)


@inlined
def peek(agenda: NDArray[np.int64]) -> tuple[int, int]:
    """The lowest priority, and the lowest number that has it. With none, it is above LAST_PRIORITY."""
    return agenda[1] >> _NUMBER_BITS, agenda[1] & ((1 << _NUMBER_BITS) - 1)


@inlined
def postpone(agenda: NDArray[np.int64], priority: int, number: int) -> None:
    """Give a number that is waiting a higher priority, so that it leaves later."""
    node, least = np.uint32(agenda[0] + number), np.int64(priority) << _NUMBER_BITS | number
    while node > 1:
        agenda[node] = least
        others = min(agenda[node ^ 1], agenda[node ^ 2], agenda[node ^ 3])
        node, least = np.uint32(node >> _LEVEL_BITS), min(least, others)
    agenda[1] = least


@inlined
def pop(agenda: NDArray[np.int64]) -> int:
    _, number = peek(agenda)
    postpone(agenda, LAST_PRIORITY + 1, number)
    return number


@routine
def _add_level(agenda: NDArray[np.int64]) -> None:
    """The whole tree becomes the first child of a new root."""
    level = agenda[0]
    agenda[0] *= _ARITY
    while level:
        below = level * _ARITY
        for offset in range(below):
            agenda[below + offset] = agenda[level + offset] if offset < level else _EMPTY
        level >>= _LEVEL_BITS

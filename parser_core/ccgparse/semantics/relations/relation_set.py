"""A sentence's relations as a sorted set of numbers, in an array whose first entry is its size."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine

RelationSet = NDArray[np.int64]

# Where each part of a relation lies in its number. So relations sort by their dependents.
DEPENDENT, HEAD, TYPE, DETAIL = 48, 32, 16, 0
PART = 0xFFFF


@routine
def packed(type: int, head: int, dependent: int, detail: int) -> int:
    return dependent << DEPENDENT | head << HEAD | type << TYPE | detail


@routine
def moved(relation: int, end: int, word: int) -> int:
    """With another word as its HEAD or DEPENDENT."""
    return relation + ((word - (relation >> end & PART)) << end)


@routine
def place_of(found: RelationSet, relation: int) -> int:
    """Of the first that is not less."""
    low, high = 1, found[0] + 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if found[middle] < relation else (low, middle)
    return low


@routine
def holds(found: RelationSet, relation: int) -> bool:
    at = place_of(found, relation)
    return at <= found[0] and found[at] == relation


@routine
def add(found: RelationSet, relation: int) -> None:
    """A full set stays as it is."""
    if found[0] < len(found) - 1 and not holds(found, relation):
        at = found[0] = found[0] + 1
        while at > 1 and found[at - 1] > relation:
            found[at] = found[at - 1]
            at -= 1
        found[at] = relation


@routine
def remove(found: RelationSet, relation: int) -> None:
    if holds(found, relation):
        for at in range(place_of(found, relation), found[0]):
            found[at] = found[at + 1]
        found[0] -= 1

"""How many entries a block's lists are given room for, on the device and in the copy to the host."""

import math
from collections.abc import Collection

from ccgparse.model.scores import CATEGORIES
from ccgparse.taggers.lstm.blocks import CHEAP_CELLS, Block, Shape

# The entries a cell that graphs have room for. The device sorts all of that room, used or not.
NARROW_ROOM, WIDE_ROOM = 6, 40
_SPARE_ENTRIES = 1024  # for a small block, in which one doubtful word is a large share
_MARGIN, _MEMORY = 1.25, 0.97


def rooms_of(shape: Shape) -> tuple[int, ...]:
    """Those for which the shape has a graph, smallest first."""
    return (NARROW_ROOM, WIDE_ROOM) if shape.cells > CHEAP_CELLS else (WIDE_ROOM,)


def capacities(names: Collection[str], shape: Shape, room: int) -> dict[str, int]:
    """Of a graph's lists. Only the categories grow with the beam."""
    return {name: entries(shape.cells, room if name == CATEGORIES else NARROW_ROOM) for name in names}


def entries(words: int, entries_a_word: float) -> int:
    return int(words * entries_a_word) + _SPARE_ENTRIES


class Needs:
    """The entries a word to expect: a margin more than recent blocks of like beam and size have needed.

    Sizes are kept apart, or a few doubtful words in a small block would swell the large ones that follow.
    """

    def __init__(self) -> None:
        self._recent: dict[tuple[str, int, int], float] = {}

    def expected(self, name: str, block: Block) -> float:
        return self._recent.get(_key(name, block), WIDE_ROOM if name == CATEGORIES else NARROW_ROOM)

    def note(self, name: str, block: Block, needed: int) -> None:
        key, wanted = _key(name, block), _MARGIN * (needed - _SPARE_ENTRIES // 2) / block.words
        self._recent[key] = max(wanted, _MEMORY * self._recent.get(key, 0))


def _key(name: str, block: Block) -> tuple[str, int, int]:
    return name, math.ceil(max(run.width for run in block.runs)), block.words.bit_length() // 2

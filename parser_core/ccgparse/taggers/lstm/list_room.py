"""How many entries a block's lists are given room for, on the device and in the copy to the host."""

import math
from collections.abc import Collection, Sequence

from ccgparse.model.scores import CATEGORIES
from ccgparse.taggers.lstm.blocks import CHEAP_CELLS, Shape
from ccgparse.taggers.runs import Run

# The entries a cell that graphs have room for. The device sorts all of that room, used or not.
NARROW_ROOM, WIDE_ROOM = 6, 40
_SPARE_ENTRIES = 1024  # for a small block, in which one doubtful word is a large share
_MARGIN = 1.25
_HALF_LIFE_WORDS = 1 << 19


def rooms_of(shape: Shape) -> tuple[int, ...]:
    """Those for which the shape has a graph, smallest first."""
    return (NARROW_ROOM, WIDE_ROOM) if shape.cells > CHEAP_CELLS else (WIDE_ROOM,)


def capacities(names: Collection[str], shape: Shape, room: int) -> dict[str, int]:
    """Of a graph's lists. Only the categories grow with the beam."""
    return {name: entries(shape.cells, room if name == CATEGORIES else NARROW_ROOM) for name in names}


def entries(words: int, entries_a_word: float) -> int:
    return int(words * entries_a_word) + _SPARE_ENTRIES


class Needs:
    """The entries a word to expect: a margin more than recent blocks of the same beam have needed."""

    def __init__(self) -> None:
        self._recent: dict[tuple[str, int], float] = {}

    def expected(self, name: str, runs: Sequence[Run]) -> float:
        return self._recent.get(_key(name, runs), WIDE_ROOM if name == CATEGORIES else NARROW_ROOM)

    def note(self, name: str, runs: Sequence[Run], needed: int) -> None:
        key, words = _key(name, runs), sum(len(run.features) for run in runs)
        remembered = self._recent.get(key, _MARGIN * needed / words) * 0.5 ** (words / _HALF_LIFE_WORDS)
        self._recent[key] = max(_MARGIN * (needed - _SPARE_ENTRIES // 2) / words, remembered)


def _key(name: str, runs: Sequence[Run]) -> tuple[str, int]:
    return name, math.ceil(max(run.width for run in runs))

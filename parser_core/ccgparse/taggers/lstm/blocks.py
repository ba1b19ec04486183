"""Sentences padded to a few fixed shapes, so that every CUDA graph can be recorded at the start."""

from bisect import bisect_left
from collections import deque
from typing import NamedTuple

from ccgparse.taggers.runs import Run

_STEPS = (10, 20, 30, 40, 50, 60, 80, 120, 180, 260)
_FEWEST_ROWS = 16
# Every block launches kernels for each of its steps, so up to this size padding is preferred to more blocks.
_CHEAP_CELLS = 1 << 14


class Shape(NamedTuple):
    steps: int  # the words of a row
    rows: int  # a power of two

    @property
    def cells(self) -> int:
        return self.steps * self.rows


class Block(NamedTuple):
    shape: Shape
    runs: list[Run]
    words: int


def all_shapes(budget: int) -> list[Shape]:
    """Those of at most `budget` cells, largest first."""
    shapes = (Shape(steps, _FEWEST_ROWS << i) for steps in _STEPS for i in range(budget.bit_length()))
    return sorted((shape for shape in shapes if shape.cells <= budget), key=lambda shape: -shape.cells)


def take_block(waiting: deque[Run], budget: int) -> Block:
    """Take sentences from the front of `waiting`: at most `budget` cells, or one sentence."""
    longest = waiting[0].longest
    index = bisect_left(_STEPS, longest)
    steps, shorter = _STEPS[index] if index < len(_STEPS) else longest, _STEPS[index - 1] if index else 0
    sizes = [len(run.lengths) for run in waiting]
    alike = sum(size for size, run in zip(sizes, waiting, strict=True) if shorter < run.longest <= steps)
    wanted = max(alike, min(sum(sizes), _rows_within(_CHEAP_CELLS, steps)), _FEWEST_ROWS)
    rows = room = min(1 << (wanted - 1).bit_length(), _rows_within(budget, steps))
    runs: list[Run] = []
    # Shorter sentences ride free in the spare rows.
    while waiting and room and waiting[0].longest <= steps:
        run = waiting.popleft()
        if len(run.lengths) > room:
            run, rest = run.split(room)
            waiting.appendleft(rest)
        runs.append(run)
        room -= len(run.lengths)
    return Block(Shape(steps, rows), runs, sum(len(run.features) for run in runs))


def _rows_within(cells: int, steps: int) -> int:
    return 1 << max((cells // steps).bit_length() - 1, 0)

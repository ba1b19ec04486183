"""Sentences padded to a few fixed shapes, so that every CUDA graph can be recorded at the start."""

from bisect import bisect_left, bisect_right
from collections import deque
from typing import NamedTuple

from ccgparse.taggers.runs import BUCKET_SIZE, Run

_STEPS = (10, 20, 30, 40, 50, 60, 80, 120, 180, 260)
_ROWS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 768, 1024, 1536, 2048, BUCKET_SIZE)
_FEWEST_ROWS = 16  # unless memory is short
# Every block launches kernels for each of its steps, so up to this size padding is preferred to more blocks.
CHEAP_CELLS = 1 << 15


class Shape(NamedTuple):
    steps: int  # the words of a row
    rows: int

    @property
    def cells(self) -> int:
        return self.steps * self.rows


class Block(NamedTuple):
    shape: Shape
    runs: list[Run]
    words: int


def all_shapes(budget: int) -> list[Shape]:
    """Those of at most `budget` cells, largest first."""
    shapes = (Shape(steps, rows) for steps in _STEPS for rows in _ROWS if rows >= _FEWEST_ROWS)
    return sorted((shape for shape in shapes if shape.cells <= budget), key=lambda shape: -shape.cells)


def take_block(waiting: deque[Run], budget: int) -> Block:
    """Take sentences from the front of `waiting`: at most `budget` cells, or one sentence."""
    longest = waiting[0].longest
    index = bisect_left(_STEPS, longest)
    steps, shorter = _STEPS[index] if index < len(_STEPS) else longest, _STEPS[index - 1] if index else 0
    sizes = [len(run.lengths) for run in waiting]
    alike = sum(size for size, run in zip(sizes, waiting, strict=True) if shorter < run.longest <= steps)
    wanted = max(alike, min(sum(sizes), _rows_within(CHEAP_CELLS, steps)), _FEWEST_ROWS)
    rows = room = _ROWS[bisect_left(_ROWS, min(wanted, _rows_within(budget, steps)))]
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
    return _ROWS[max(bisect_right(_ROWS, cells // steps) - 1, 0)]

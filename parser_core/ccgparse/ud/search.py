"""The best projective tree with one root, from `scores[word, head]`, whose diagonal scores the root."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined_math, routine
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.products import padded
from ccgparse.taggers.lstm.simd import WIDTH, greatest, load, spread, store

NEVER = np.float32(-1e9)  # the score of a head that is no candidate

# Eisner's tables: spans by [head, far end] and by [far end, head], and arcs by [head, dependent].
Chart = tuple[Floats, Floats, Floats, NDArray[np.int64]]


def new_chart(longest: int) -> Chart:
    spans, by_end, arcs = np.empty((3, longest, padded(longest) + WIDTH), np.float32)
    return spans, by_end, arcs, np.empty((2 * longest, 2), np.int64)


@routine
def is_projective_tree(heads: NDArray[np.int64], length: int) -> bool:
    """A root is its own head."""
    roots = 0
    for word in range(length):
        head = heads[word]
        roots += head == word
        low, high = min(word, head), max(word, head)
        is_crossed = False
        for inner in range(low + 1, high):
            is_crossed |= (heads[inner] < low) | (heads[inner] > high) | (heads[inner] == inner)
        steps = 0
        while heads[head] != head and steps < length:
            head, steps = heads[head], steps + 1
        if is_crossed or steps == length:
            return False
    return roots == 1


@routine
def find_tree(scores: Floats, length: int, chart: Chart, heads: NDArray[np.int64]) -> None:
    """Eisner's algorithm. Entries that are not filled yet hold NEVER, so a vector may overrun a span."""
    spans, by_end, arcs, _ = chart
    for word in range(length):
        for column in range(0, length + WIDTH, WIDTH):
            store(spans, word, column, spread(NEVER))
            store(by_end, word, column, spread(NEVER))
            store(arcs, word, column, spread(NEVER))
        spans[word, word] = by_end[word, word] = 0
    for width in range(1, length):
        for left in range(length - width):
            right = left + width
            inside = _best_sum(spans, left, left, spans, right, left + 1, width)
            arcs[left, right], arcs[right, left] = inside + scores[right, left], inside + scores[left, right]
        for left in range(length - width):
            right = left + width
            rightward = _best_sum(arcs, left, left + 1, by_end, right, left + 1, width)
            leftward = _best_sum(by_end, left, left, arcs, right, left, width)
            spans[left, right] = by_end[right, left] = rightward
            spans[right, left] = by_end[left, right] = leftward
    root, best = 0, NEVER
    for word in range(length):
        score = spans[word, 0] + spans[word, length - 1] + scores[word, word]
        if score > best:
            root, best = word, score
    _read_back(chart, root, length, heads)


@inlined_math
def _best_sum(
    one: Floats, row: int, start: int, other: Floats, other_row: int, other_start: int, count: int
) -> np.float32:
    best = spread(NEVER)
    for k in range(0, count, WIDTH):
        best = max(best, load(one, row, start + k) + load(other, other_row, other_start + k))
    return greatest(best)


@routine
def _read_back(chart: Chart, root: int, length: int, heads: NDArray[np.int64]) -> None:
    """Take spans from a stack. Each gives its head's farthest dependent, and three smaller spans."""
    spans, _, arcs, stack = chart
    heads[root], size = root, 2
    stack[0, 0], stack[0, 1], stack[1, 0], stack[1, 1] = root, 0, root, length - 1
    while size:
        size -= 1
        head, end = stack[size, 0], stack[size, 1]
        if head == end:
            continue
        step = 1 if end > head else -1
        dependent, best = end, NEVER
        for word in range(head + step, end + step, step):
            score = arcs[head, word] + spans[word, end]
            if score > best:
                dependent, best = word, score
        split, best = head, NEVER
        for word in range(head, dependent, step):
            score = spans[head, word] + spans[dependent, word + step]
            if score > best:
                split, best = word, score
        heads[dependent] = head
        stack[size, 1] = split
        stack[size + 1, 0], stack[size + 1, 1] = dependent, split + step
        stack[size + 2, 0], stack[size + 2, 1] = dependent, end
        size += 3

"""A* on tags and arcs in plain Python: read this first. The tests hold `search.py` to its results.

The kernel adds only speed, a tighter bound, a budget of steps and the small costs that break ties.
"""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from ccgparse.grammar.tables import Tables


class Item(NamedTuple):
    """The words from `start` to before `end`, built into one of the grammar's states."""

    start: int
    end: int
    state: int
    score: float
    children: tuple["Item", ...] = ()


def best_parse(
    tables: Tables,
    words: Sequence[Mapping[int, float]],
    arcs: Sequence[Sequence[float]],
    unary_penalty: float,
) -> Item | None:
    """The complete parse with the highest score.

    `words[i][tag]` is the log probability of a tag, and `arcs[i][head]` that of an earlier word as the
    head. A binary node makes its left child's first word the head of its right child's first word.
    """
    rules, no_state = defaultdict(list), len(tables.states)
    for left, right, result, pays in tables.rules[["left", "right", "result", "pays_penalty"]].tolist():
        rules[left, right].append((result, unary_penalty * pays))
    best_tags = [max(tags.values()) for tags in words]
    best_arcs = [max(heads, default=0.0) for heads in arcs]
    agenda: list[tuple[float, int, Item]] = []
    arrivals = count()

    def offer(item: Item) -> None:
        """No parse that has the item can score more than if all that is still open went best."""
        bound = item.score + sum(best_tags[: item.start]) + sum(best_tags[item.end :])
        bound += sum(best_arcs[: item.start + 1]) + sum(best_arcs[item.end :])
        heapq.heappush(agenda, (-bound, next(arrivals), item))

    def join(left: Item, right: Item) -> None:
        for state, penalty in rules[left.state, right.state]:
            score = left.score + right.score + arcs[right.start][left.start] - penalty
            offer(Item(left.start, right.end, state, score, (left, right)))

    for position, tags in enumerate(words):
        for tag, score in tags.items():
            offer(Item(position, position + 1, tag, score))

    # A parent's bound is never above its child's, so the first item of a span and state is the best.
    chart: dict[tuple[int, int, int], Item] = {}
    while agenda:
        item = heapq.heappop(agenda)[-1]
        if chart.setdefault(item[:3], item) is not item:
            continue
        if item.end - item.start == len(words) and tables.states[item.state]["is_root"]:
            return item
        for state, penalty in rules[item.state, no_state]:
            offer(Item(item.start, item.end, state, item.score - penalty, (item,)))
        for other in chart.values():
            if other.start == item.end:
                join(item, other)
            elif other.end == item.start:
                join(other, item)
    return None

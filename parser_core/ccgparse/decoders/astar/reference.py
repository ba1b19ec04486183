"""Supertag-factored A* in plain Python: read this first. The tests hold `search.py` to its results.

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


def best_parse(tables: Tables, words: Sequence[Mapping[int, float]], unary_penalty: float) -> Item | None:
    """The complete parse with the highest score, given each word's log probability for each tag."""
    rules, no_state = defaultdict(list), len(tables.states)
    for left, right, result, pays in tables.rules[["left", "right", "result", "pays_penalty"]].tolist():
        rules[left, right].append((result, unary_penalty * pays))
    best_tags = [max(tags.values()) for tags in words]
    agenda: list[tuple[float, int, Item]] = []
    arrivals = count()

    def offer(item: Item) -> None:
        """No parse that has the item can score more than if every other word took its best tag."""
        bound = item.score + sum(best_tags[: item.start]) + sum(best_tags[item.end :])
        heapq.heappush(agenda, (-bound, next(arrivals), item))

    def join(left: Item, right: Item) -> None:
        for state, penalty in rules[left.state, right.state]:
            offer(Item(left.start, right.end, state, left.score + right.score - penalty, (left, right)))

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

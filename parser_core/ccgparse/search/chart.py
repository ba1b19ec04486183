"""The chart: items by span and state, and grouped so that an item meets only what it combines with.

A group holds the finished items of one state on one side of one boundary between words. The rule
table is consulted once for each two groups that face each other, and a link records each success.
Every list is threaded through an array by index, so nothing is allocated.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.search.kernel import inlined
from ccgparse.search.results import NONE
from ccgparse.search.rule_index import Grammar, find_pair
from ccgparse.search.sentence import MAX_WORDS

LEFT, RIGHT = 0, 1  # which child of a binary rule an item is to be
_CELL_BUCKETS, _GROUP_BUCKETS = 8, 16

_ITEM = np.dtype(
    [
        ("cost", np.int32),
        ("outside", np.int32),  # a lower bound on what the rest of the sentence adds to the cost
        ("rule", np.int32),  # NONE for a word
        ("left", np.int32),
        ("right", np.int32),
        ("next_in_bucket", np.int32),
        ("state", np.int16),
        ("start", np.int16),
        ("end", np.int16),  # the word after the last
        ("head", np.int16),
        ("roles", np.int16),  # bit LEFT and bit RIGHT: which child the neighbouring words let it be
        ("kind", np.int8),  # the `Rule` that built it, once it is finished
        ("is_finished", np.bool_),
    ]
)
_GROUP = np.dtype(
    [(name, np.int32) for name in ("state", "first_member", "first_link", "next_in_bucket", "next_on_side")]
)
_MEMBER = np.dtype([("item", np.int32), ("next", np.int32)])
_LINK = np.dtype([("group", np.int32), ("pair", np.int32), ("next", np.int32)])
_COUNTS = np.dtype([(name, np.int64) for name in ("items", "groups", "members", "links", "steps")])


class Chart(NamedTuple):
    items: NDArray[np.void]
    cells: NDArray[np.int32]  # the first item of each bucket of each span
    groups: NDArray[np.void]
    group_buckets: NDArray[np.int32]
    sides: NDArray[np.int32]  # the first group on each side of each boundary
    members: NDArray[np.void]
    links: NDArray[np.void]
    counts: NDArray[np.void]
    agenda: NDArray[np.int64]


def new_chart(max_steps: int) -> Chart:
    """Room for a search of `max_steps`. Memory that no search reaches is never touched."""
    room = max_steps + 4 * MAX_WORDS
    n_sides = 2 * (MAX_WORDS + 2)
    return Chart(
        np.empty(room, _ITEM),
        np.empty(MAX_WORDS * (MAX_WORDS + 1) // 2 * _CELL_BUCKETS, np.int32),
        np.empty(2 * room, _GROUP),
        np.empty(n_sides * _GROUP_BUCKETS, np.int32),
        np.empty(n_sides, np.int32),
        np.empty(2 * room, _MEMBER),
        np.empty(2 * room, _LINK),
        np.zeros(1, _COUNTS),
        np.empty(2 * room, np.int64),
    )


@inlined
def clear(chart: Chart, n_words: int) -> None:
    for index in range(cell_of(1, n_words + 2)):
        chart.cells[index] = NONE
    for side in range(2 * (n_words + 2)):
        chart.sides[side] = NONE
    for index in range(2 * (n_words + 2) * _GROUP_BUCKETS):
        chart.group_buckets[index] = NONE
    counts = chart.counts[0]
    counts["items"] = counts["groups"] = counts["members"] = counts["links"] = counts["steps"] = 0
    chart.agenda[0] = 0


@inlined
def cell_of(start: int, end: int) -> int:
    """Where a span's buckets begin in `Chart.cells`."""
    return (((end - 1) * (end - 2) >> 1) + start - 1) * _CELL_BUCKETS


@inlined
def find_item(chart: Chart, start: int, end: int, state: int) -> int:
    index = chart.cells[cell_of(start, end) + (state & (_CELL_BUCKETS - 1))]
    while index != NONE and chart.items[index]["state"] != state:
        index = chart.items[index]["next_in_bucket"]
    return index


@inlined
def new_item(chart: Chart, start: int, end: int, state: int) -> int:
    index = chart.counts[0]["items"]
    chart.counts[0]["items"] += 1
    item, bucket = chart.items[index], cell_of(start, end) + (state & (_CELL_BUCKETS - 1))
    item["state"], item["start"], item["end"], item["is_finished"] = state, start, end, False
    item["next_in_bucket"], chart.cells[bucket] = chart.cells[bucket], index
    return index


@inlined
def join_group(chart: Chart, grammar: Grammar, index: int, role: int, max_steps: int) -> int:
    """Make a finished item available as a left or right child, and return its group."""
    item, counts = chart.items[index], chart.counts[0]
    side = 2 * (item["end"] if role == LEFT else item["start"]) + role
    bucket = side * _GROUP_BUCKETS + (item["state"] & (_GROUP_BUCKETS - 1))
    group = chart.group_buckets[bucket]
    while group != NONE and chart.groups[group]["state"] != item["state"]:
        group = chart.groups[group]["next_in_bucket"]
    if group == NONE:
        group = counts["groups"]
        counts["groups"] += 1
        new = chart.groups[group]
        new["state"], new["first_member"], new["first_link"] = item["state"], NONE, NONE
        new["next_in_bucket"], chart.group_buckets[bucket] = chart.group_buckets[bucket], group
        new["next_on_side"], chart.sides[side] = chart.sides[side], group
        _link_across(chart, grammar, group, side, max_steps)
    member = chart.members[counts["members"]]
    member["item"], member["next"] = index, chart.groups[group]["first_member"]
    chart.groups[group]["first_member"] = counts["members"]
    counts["members"] += 1
    return group


@inlined
def _link_across(chart: Chart, grammar: Grammar, group: int, side: int, max_steps: int) -> None:
    """Link a new group with those that it faces and combines with."""
    state = chart.groups[group]["state"]
    other = chart.sides[side ^ 1]
    # Each two links lead to a step, so a search that runs out of them would run out of steps.
    while other != NONE and chart.counts[0]["links"] < 2 * max_steps:
        facing = chart.groups[other]["state"]
        left, right = (state, facing) if side & 1 == LEFT else (facing, state)
        pair = find_pair(grammar, left, right)
        if pair != NONE:
            _add_link(chart, group, other, pair)
            _add_link(chart, other, group, pair)
        other = chart.groups[other]["next_on_side"]


@inlined
def _add_link(chart: Chart, source: int, target: int, pair: int) -> None:
    index = chart.counts[0]["links"]
    chart.counts[0]["links"] += 1
    link = chart.links[index]
    link["group"], link["pair"], link["next"] = target, pair, chart.groups[source]["first_link"]
    chart.groups[source]["first_link"] = index

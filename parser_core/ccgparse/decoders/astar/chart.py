"""The chart: items by span and state, and grouped so that an item meets only what it combines with.

A group holds the finished items of one state on one side of one boundary between words. The rule
table is consulted once for each two groups that face each other, and a link records each success.

Every list is threaded through an array by index, so nothing is allocated. Indices are unsigned and
count from 1, with 0 for nothing, because Numba tests each signed index for being negative.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.common.items import ITEM, LEFT, NULL_ROW
from ccgparse.decoders.common.rule_index import Grammar, find_pair
from ccgparse.derivations.results import MAX_WORDS, NONE

_GROUP_BUCKETS = 32
_FIRST_TABLE_SIZE = 2048


def _indices(*names: str) -> np.dtype:
    return np.dtype([(name, np.uint32) for name in names])


class Chart(NamedTuple):
    items: NDArray[np.void]
    table: NDArray[np.void]  # items by span and state: open addressing, grown to stay in cache
    groups: NDArray[np.void]
    group_buckets: NDArray[np.uint32]
    sides: NDArray[np.uint32]  # the first group on each side of each boundary
    members: NDArray[np.void]
    links: NDArray[np.void]
    counts: NDArray[np.void]
    agenda: NDArray[np.int64]


def new_chart(max_steps: int) -> Chart:
    """Room for a search of `max_steps`. Memory that no search reaches is never touched."""
    room = max_steps + 2 * MAX_WORDS
    n_sides = 2 * (MAX_WORDS + 2)
    return Chart(
        np.empty(room, ITEM),
        np.empty(max(4 * room, _FIRST_TABLE_SIZE), _indices("key", "item")),
        np.empty(2 * room, _indices("state", "first_member", "first_link", "next_in_bucket", "next_on_side")),
        np.empty(n_sides * _GROUP_BUCKETS, np.uint32),
        np.empty(n_sides, np.uint32),
        np.empty(2 * room, _indices("item", "next")),
        np.empty(2 * room, _indices("group", "pair", "next")),
        np.zeros(1, _indices("items", "groups", "members", "links", "steps", "table_mask")),
        np.empty(3 * room, np.int64),
    )


@routine
def clear(chart: Chart, n_words: int) -> None:
    for side in range(2 * (n_words + 2)):
        chart.sides[side] = NULL_ROW
    for index in range(2 * (n_words + 2) * _GROUP_BUCKETS):
        chart.group_buckets[index] = NULL_ROW
    counts = chart.counts[0]
    counts["items"] = counts["groups"] = counts["members"] = counts["links"] = counts["steps"] = 0
    chart.agenda[0] = 0
    _rebuild_table(chart, _FIRST_TABLE_SIZE)


@inlined
def find_slot(chart: Chart, start: int, end: int, state: int) -> int:
    """The slot of `Chart.table` that holds an item, or the empty one where it belongs."""
    key, mask = _key(start, end, state), np.int64(chart.counts[0]["table_mask"])
    slot = (key * 0x5851F42D4C957F2D >> 32) & mask
    while chart.table[slot]["key"] != key and chart.table[slot]["key"] != NULL_ROW:
        slot = (slot + 1) & mask
    return slot


@inlined
def new_item(chart: Chart, slot: int, start: int, end: int, state: int) -> int:
    counts = chart.counts[0]
    counts["items"] += 1
    index = counts["items"]
    item = chart.items[index]
    item["state"], item["start"], item["end"], item["is_finished"] = state, start, end, False
    chart.table[slot]["key"], chart.table[slot]["item"] = _key(start, end, state), index
    if 2 * index > counts["table_mask"]:
        _rebuild_table(chart, 2 * (counts["table_mask"] + 1))
    return index


@inlined
def _key(start: int, end: int, state: int) -> np.int64:
    return np.int64(state) << 16 | np.int64(start) << 8 | np.int64(end)


@routine
def _rebuild_table(chart: Chart, size: int) -> None:
    chart.counts[0]["table_mask"] = size - 1
    for slot in range(size):
        chart.table[slot]["key"] = chart.table[slot]["item"] = NULL_ROW
    for index in range(1, chart.counts[0]["items"] + 1):
        item = chart.items[index]
        entry = chart.table[find_slot(chart, item["start"], item["end"], item["state"])]
        entry["key"], entry["item"] = _key(item["start"], item["end"], item["state"]), index


@inlined
def join_group(chart: Chart, grammar: Grammar, index: int, role: int, max_steps: int) -> int:
    """Make a finished item available as a left or right child, and return its group."""
    item, counts = chart.items[index], chart.counts[0]
    side = 2 * item["end"] if role == LEFT else 2 * item["start"] + 1
    bucket = side * _GROUP_BUCKETS + (item["state"] & (_GROUP_BUCKETS - 1))
    group = chart.group_buckets[bucket]
    while group != NULL_ROW and chart.groups[group]["state"] != item["state"]:
        group = chart.groups[group]["next_in_bucket"]
    if group == NULL_ROW:
        counts["groups"] += 1
        group = counts["groups"]
        new = chart.groups[group]
        new["state"], new["first_member"], new["first_link"] = item["state"], NULL_ROW, NULL_ROW
        new["next_in_bucket"], chart.group_buckets[bucket] = chart.group_buckets[bucket], group
        new["next_on_side"], chart.sides[side] = chart.sides[side], group
        _link_across(chart, grammar, group, side, max_steps)
    counts["members"] += 1
    member = chart.members[counts["members"]]
    member["item"], member["next"] = index, chart.groups[group]["first_member"]
    chart.groups[group]["first_member"] = counts["members"]
    return group


@inlined
def _link_across(chart: Chart, grammar: Grammar, group: int, side: int, max_steps: int) -> None:
    """Link a new group with those that it faces and combines with."""
    state = chart.groups[group]["state"]
    other = chart.sides[side ^ 1]
    while other != NULL_ROW:
        facing = chart.groups[other]["state"]
        left, right = (state, facing) if side & 1 == LEFT else (facing, state)
        pair = find_pair(grammar, left, right)
        # Each two links lead to a step, so a search that runs out of them would run out of steps.
        if pair != NONE and chart.counts[0]["links"] < 2 * max_steps:
            _add_link(chart, group, other, pair)
            _add_link(chart, other, group, pair)
        other = chart.groups[other]["next_on_side"]


@inlined
def _add_link(chart: Chart, source: int, target: int, pair: int) -> None:
    counts = chart.counts[0]
    counts["links"] += 1
    link = chart.links[counts["links"]]
    link["group"], link["pair"], link["next"] = target, pair, chart.groups[source]["first_link"]
    chart.groups[source]["first_link"] = counts["links"]

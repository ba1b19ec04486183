"""The chart: items by span and state, and grouped so that an item meets only what it combines with.

Each boundary between words has two sides. A group holds the finished items of one state on one side, so
the rule table is consulted once for all of them.

A group's members are threaded through an array by index, so nothing is allocated. Indices are unsigned
and count from 1, with 0 for nothing, because Numba tests each signed index for being negative.
"""

import mmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.common.agenda import clear_agenda, new_agenda
from ccgparse.decoders.common.items import ITEM, NULL_ROW
from ccgparse.decoders.common.rule_index import Grammar, can_combine
from ccgparse.derivations.results import MAX_WORDS

_FIRST_TABLE_SIZE = 2048
_SLOTS_PER_ITEM = 4  # at least
_N_SIDES = 2 * (MAX_WORDS + 2)

# `states` has a bit for each group's state, modulo 64.
_SIDE = np.dtype([("n_groups", np.uint32), ("states", np.int64)], align=True)
_GROUP = np.dtype([("state", np.uint16), ("class", np.uint16), ("last_member", np.uint32)])


class Chart(NamedTuple):
    items: NDArray[np.void]
    table: NDArray[np.uint32]  # items by span and state: open addressing, grown to stay in cache
    sides: NDArray[np.void]  # [2 * boundary + role]
    groups: NDArray[np.void]  # [side, number]
    earlier_members: NDArray[np.uint32]  # [2 * item + role]: the one before it in its group
    partners: NDArray[np.uint32]  # see `find_partners`
    counts: NDArray[np.void]
    agenda: NDArray[np.int64]


def new_chart(max_steps: int, n_states: int) -> Chart:
    """Room for a search of `max_steps`. Memory that no search reaches is never touched."""
    room = max_steps + 2 * MAX_WORDS
    # Only the start of each row is used, and NumPy's huge pages would take up the rest too.
    groups = mmap.mmap(-1, _N_SIDES * n_states * _GROUP.itemsize, access=mmap.ACCESS_COPY)
    return Chart(
        np.empty(room, ITEM),
        np.empty(max(2 * _SLOTS_PER_ITEM * room, _FIRST_TABLE_SIZE), np.uint32),
        np.empty(_N_SIDES, _SIDE),
        np.frombuffer(groups, _GROUP).reshape(_N_SIDES, n_states),
        np.empty(2 * room, np.uint32),
        np.empty(n_states + 1, np.uint32),
        np.zeros(1, [(name, np.uint32) for name in ("items", "steps", "table_mask")]),
        new_agenda(room),
    )


@routine
def clear(chart: Chart, n_words: int) -> None:
    for side in range(2 * (n_words + 2)):
        chart.sides[side]["n_groups"] = chart.sides[side]["states"] = 0
    chart.counts[0]["items"] = chart.counts[0]["steps"] = 0
    clear_agenda(chart.agenda)
    _rebuild_table(chart, _FIRST_TABLE_SIZE)


@inlined
def find_slot(chart: Chart, start: int, end: int, state: int) -> int:
    """The slot of `Chart.table` that holds an item, or the empty one where it belongs."""
    key, mask = _key(start, end, state), np.int64(chart.counts[0]["table_mask"])
    slot = (key * 0x5851F42D4C957F2D >> 32) & mask
    while chart.table[slot] != NULL_ROW:
        item = chart.items[chart.table[slot]]
        if _key(item["start"], item["end"], item["state"]) == key:
            break
        slot = (slot + 1) & mask
    return slot


@inlined
def new_item(chart: Chart, slot: int, start: int, end: int, state: int) -> int:
    counts = chart.counts[0]
    counts["items"] += 1
    index = chart.table[slot] = counts["items"]
    item = chart.items[index]
    item["state"], item["start"], item["end"], item["is_finished"] = state, start, end, False
    if _SLOTS_PER_ITEM * index > counts["table_mask"]:
        _rebuild_table(chart, 2 * (counts["table_mask"] + 1))
    return index


@inlined
def _key(start: int, end: int, state: int) -> np.int64:
    return np.int64(state) | np.int64(start) << 16 | np.int64(end) << 24


@routine
def _rebuild_table(chart: Chart, size: int) -> None:
    chart.counts[0]["table_mask"] = size - 1
    for slot in range(size):
        chart.table[slot] = NULL_ROW
    for index in range(1, chart.counts[0]["items"] + 1):
        item = chart.items[index]
        chart.table[find_slot(chart, item["start"], item["end"], item["state"])] = index


@inlined
def join_group(chart: Chart, index: int, state: int, state_class: int, side: int) -> None:
    """Make a finished item available on one of its sides."""
    own, groups, bit = chart.sides[side], chart.groups[side], 1 << (state & 63)
    number, earlier = own["n_groups"], NULL_ROW
    if own["states"] & bit:
        for known in range(number):
            if groups[known]["state"] == state:
                number, earlier = np.uint32(known), groups[known]["last_member"]
                break
    group = groups[number]
    group["state"], group["class"], group["last_member"] = state, state_class, index
    chart.earlier_members[np.uint32(2 * index + (side & 1))] = earlier
    own["n_groups"] += earlier == NULL_ROW
    own["states"] |= bit


@inlined
def find_partners(chart: Chart, grammar: Grammar, state_class: int, side: int) -> int:
    """Put the groups that face a side and combine with a class into `Chart.partners`, and count them."""
    facing, groups, number, count = chart.sides[side ^ 1], chart.groups[side ^ 1], 0, 0
    while number < facing["n_groups"]:  # LLVM would unroll a `for`, which only slows so short a loop
        chart.partners[np.uint32(count)] = number
        count += can_combine(grammar, side & 1, state_class, groups[number]["class"])
        number += 1
    return count

"""A* search on tags (Lewis, Lee and Zettlemoyer 2016) and arcs. `reference.py` has it in plain Python."""

import numpy as np

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.astar.chart import Chart, clear, find_slot, join_group, new_item
from ccgparse.decoders.common.agenda import lowest_priority, pop, push
from ccgparse.decoders.common.costs import Attempt, binary_cost, outside_bounds, unary_cost
from ccgparse.decoders.common.items import LEFT, NULL_ROW, RIGHT
from ccgparse.decoders.common.lattice import UNREACHABLE, Lattice
from ccgparse.decoders.common.rule_index import Grammar, find_pair
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.grammar.rules import Rule

# Agenda entries below this stand for the next tag of a word. Above it each item has two: see `search`.
_FIRST_ITEM = MAX_WORDS + 1


@routine
def search(chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, ceiling: int) -> int:
    """Return the item of the cheapest complete parse, or NULL_ROW if the agenda or the steps run out.

    Items leave the agenda in order of cost plus outside bound. The bound is consistent, so an item
    is finished when it first leaves, and the first root to span the sentence is the best. A step is
    one way of building an item, whether or not it is kept.

    An item has one bound as a left child and one as a right child. It is finished at the lower, and
    comes back late to take the other role, which the search often ends before.

    The search also ends where the agenda reaches `ceiling`. Up to there it takes the same steps in the
    same order, whatever tags the words have at that cost or more.
    """
    clear(chart, attempt.n_words)
    for position in range(1, attempt.n_words + 1):
        lattice.words[position]["next_choice"] = lattice.words[position]["first_choice"]
        push(chart.agenda, -1, position)  # ahead of every item, so that any budget covers every word

    while chart.agenda[0] and chart.counts[0]["steps"] < attempt.max_steps:
        if lowest_priority(chart.agenda) >= ceiling:
            break
        entry = pop(chart.agenda)
        if entry < _FIRST_ITEM:
            _offer_next_tag(chart, lattice, grammar, attempt, entry)
            continue
        index, is_late = (entry - _FIRST_ITEM) >> 1, (entry - _FIRST_ITEM) & 1
        item = chart.items[index]
        as_left, as_right = item["outside_as_left"], item["outside_as_right"]
        if not is_late:
            if item["is_finished"]:
                continue
            item["is_finished"] = True
            item["kind"] = Rule.LEXICAL.value if item["rule"] == NONE else grammar.rules[item["rule"]]["kind"]
            if item["end"] == item["start"] + attempt.n_words and grammar.states[item["state"]]["is_root"]:
                return index
            _offer_unary(chart, lattice, grammar, attempt, index)
            if as_left != as_right and max(as_left, as_right) < UNREACHABLE:
                push(chart.agenda, item["cost"] + max(as_left, as_right), entry + 1)
        due = max(as_left, as_right) if is_late else min(as_left, as_right)
        for role in range(LEFT if as_left == due else RIGHT, (RIGHT if as_right == due else LEFT) + 1):
            _offer_binary(chart, lattice, grammar, attempt, index, role)
    return NULL_ROW


@inlined
def _offer_next_tag(
    chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, position: int
) -> None:
    """Tags reach the agenda one at a time, since the search ends before most of them are due."""
    word = lattice.words[position]
    choice = lattice.choices[word["next_choice"]]
    # In an item's own types, so that `_offer` is compiled once.
    start, end, state = np.uint8(position), np.uint8(position + 1), np.uint16(choice["tag"])
    index = _offer(chart, lattice, grammar, attempt, start, end, state, np.int64(choice["cost"]))
    if index != NULL_ROW:
        _set_origin(chart, index, NONE, NULL_ROW, NULL_ROW, position)
    word["next_choice"] += 1
    if word["next_choice"] < word["end_choice"]:
        push(chart.agenda, lattice.choices[word["next_choice"]]["cost"], position)


@inlined
def _offer_unary(chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, child: int) -> None:
    item = chart.items[child]
    pair = find_pair(grammar, item["state"], len(grammar.states))
    if pair == NONE:
        return
    for rule in range(grammar.pair_rules[pair], grammar.pair_rules[pair + 1]):
        row = grammar.rules[rule]
        cost = item["cost"] + unary_cost(attempt.unary_penalty, attempt.epsilon, row)
        index = _offer(chart, lattice, grammar, attempt, item["start"], item["end"], row["result"], cost)
        if index != NULL_ROW:
            _set_origin(chart, index, rule, child, NULL_ROW, item["head"])


@inlined
def _offer_binary(
    chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, index: int, role: int
) -> None:
    """Combine an item, as the left or the right child, with every finished item that it can take."""
    link = chart.groups[join_group(chart, grammar, index, role, attempt.max_steps)]["first_link"]
    while link != NULL_ROW:
        pair = chart.links[link]["pair"]
        member = chart.groups[chart.links[link]["group"]]["first_member"]
        while member != NULL_ROW:
            other = chart.members[member]["item"]
            left, right = (index, other) if role == LEFT else (other, index)
            for rule in range(grammar.pair_rules[pair], grammar.pair_rules[pair + 1]):
                _apply(chart, lattice, grammar, attempt, rule, left, right)
            member = chart.members[member]["next"]
        link = chart.links[link]["next"]


@inlined
def _apply(
    chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, rule: int, left: int, right: int
) -> None:
    first, second, row = chart.items[left], chart.items[right], grammar.rules[rule]
    cost = first["cost"] + second["cost"]
    cost += binary_cost(lattice, attempt.unary_penalty, attempt.epsilon, row, first, second)
    index = _offer(chart, lattice, grammar, attempt, first["start"], second["end"], row["result"], cost)
    if index != NULL_ROW:
        _set_origin(chart, index, rule, left, right, first["head"] if row["head_is_left"] else second["head"])


@inlined
def _offer(
    chart: Chart,
    lattice: Lattice,
    grammar: Grammar,
    attempt: Attempt,
    start: int,
    end: int,
    state: int,
    cost: int,
) -> int:
    """Put an item on the agenda and return it, unless it is no better than one known or is of no use."""
    counts = chart.counts[0]
    if counts["steps"] >= attempt.max_steps:
        return NULL_ROW
    counts["steps"] += 1
    if cost > attempt.max_cost:
        return NULL_ROW
    slot = find_slot(chart, start, end, state)
    index = chart.table[slot]["item"]
    if index == NULL_ROW:
        as_left, as_right = outside_bounds(lattice, grammar, attempt, start, end, state)
        if cost + min(as_left, as_right) > attempt.max_cost:
            return NULL_ROW
        if end > lattice.words[start]["latest_end"] or start < lattice.words[end - 1]["earliest_start"]:
            return NULL_ROW
        index = new_item(chart, slot, start, end, state)
        chart.items[index]["outside_as_left"], chart.items[index]["outside_as_right"] = as_left, as_right
    elif cost >= chart.items[index]["cost"]:
        return NULL_ROW
    item = chart.items[index]
    item["cost"] = cost
    push(chart.agenda, cost + min(item["outside_as_left"], item["outside_as_right"]), _FIRST_ITEM + 2 * index)
    return index


@inlined
def _set_origin(chart: Chart, index: int, rule: int, left: int, right: int, head: int) -> None:
    item = chart.items[index]
    item["rule"], item["left"], item["right"], item["head"] = rule, left, right, head

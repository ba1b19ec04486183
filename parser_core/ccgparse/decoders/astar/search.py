"""A* search on tags (Lewis, Lee and Zettlemoyer 2016) and arcs. `reference.py` has it in plain Python."""

import numpy as np

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.astar.chart import Chart, clear, find_partners, find_slot, join_group, new_item
from ccgparse.decoders.common.agenda import peek, postpone, push
from ccgparse.decoders.common.costs import Attempt, binary_cost, outside_bounds, unary_cost
from ccgparse.decoders.common.items import NULL_ROW
from ccgparse.decoders.common.lattice import UNREACHABLE, Lattice
from ccgparse.decoders.common.rule_index import LEFT, NO_RULE, RIGHT, Grammar, first_rule
from ccgparse.derivations.results import NONE
from ccgparse.grammar.rules import Rule


@routine
def search(chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt) -> int:
    """Return the item of the cheapest complete parse, or NULL_ROW if the agenda or the steps run out.

    Items leave the agenda in order of cost plus outside bound. The bound is consistent, so an item
    is finished when it first leaves, and the first root to span the sentence is the best. A step is
    one way of building an item, whether or not it is kept.

    An item has one bound as a left child and one as a right child. It is finished at the lower, and
    comes back late to take the other role, which the search often ends before.
    """
    n_words = attempt.n_words  # on the agenda, the words' numbers stand for their next tags, and items follow
    clear(chart, n_words)
    for position in range(1, n_words + 1):
        lattice.words[position]["next_choice"] = lattice.words[position]["first_choice"]
        push(chart.agenda, -1, position)  # ahead of every item, so that any budget covers every word

    while True:
        priority, number = peek(chart.agenda)
        if priority >= UNREACHABLE or chart.counts[0]["steps"] >= attempt.max_steps:
            return NULL_ROW
        if number <= n_words:
            _offer_next_tag(chart, lattice, grammar, attempt, number)
            continue
        index = np.uint32(number - n_words)
        item = chart.items[index]
        as_left, as_right = item["cost"] + item["outside_as_left"], item["cost"] + item["outside_as_right"]
        later = max(as_left, as_right)
        postpone(chart.agenda, later if later > priority else UNREACHABLE, number)
        if not item["is_finished"]:
            item["is_finished"] = True
            if item["end"] == item["start"] + n_words and grammar.states[item["state"]]["is_root"]:
                return number - n_words
            _offer_unary(chart, lattice, grammar, attempt, index)
        for role in range(LEFT + (as_left != priority), RIGHT + (as_right == priority)):
            _offer_binary(chart, lattice, grammar, attempt, index, role)


@inlined
def _offer_next_tag(
    chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, position: int
) -> None:
    """Tags reach the agenda one at a time, since the search ends before most of them are due."""
    word = lattice.words[position]
    choice = lattice.choices[word["next_choice"]]
    word["next_choice"] += 1
    postpone(chart.agenda, lattice.choices[word["next_choice"]]["cost"], position)
    # In an item's own types, so that `_offer` is compiled once.
    start, end, state = np.uint8(position), np.uint8(position + 1), np.uint16(choice["tag"])
    index = _offer(chart, lattice, grammar, attempt, start, end, state, np.int64(choice["cost"]))
    if index != NULL_ROW:
        _set_origin(chart, index, NONE, Rule.LEXICAL.value, NULL_ROW, NULL_ROW, position)


@inlined
def _offer_unary(chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, child: int) -> None:
    item = chart.items[child]
    rule = grammar.states[item["state"]]["first_unary"]
    while rule != NO_RULE:
        row = grammar.rules[rule]
        cost = item["cost"] + unary_cost(attempt.unary_penalty, attempt.epsilon, row)
        index = _offer(chart, lattice, grammar, attempt, item["start"], item["end"], row["result"], cost)
        if index != NULL_ROW:
            _set_origin(chart, index, rule, row["kind"], child, NULL_ROW, item["head"])
        rule = row["next"]


@inlined
def _offer_binary(
    chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, index: int, role: int
) -> None:
    """Combine an item, as the left or the right child, with every finished item that it can take."""
    item, is_left = chart.items[index], role == LEFT
    state, side = item["state"], np.uint32(2 * (item["end"] if is_left else item["start"]) + role)
    state_class = grammar.states[state]["left_class"] if is_left else grammar.states[state]["right_class"]
    join_group(chart, index, state, state_class, side)
    for partner in range(find_partners(chart, grammar, state_class, side)):
        group = chart.groups[side ^ 1, chart.partners[partner]]
        facing, other = group["state"], group["last_member"]
        first = first_rule(grammar, state if is_left else facing, facing if is_left else state)
        while other != NULL_ROW:
            left, right = index if is_left else other, other if is_left else index
            rule = first
            while rule != NO_RULE:
                _apply(chart, lattice, grammar, attempt, rule, left, right)
                rule = grammar.rules[rule]["next"]
            other = chart.earlier_members[2 * other + is_left]


@inlined
def _apply(
    chart: Chart, lattice: Lattice, grammar: Grammar, attempt: Attempt, rule: int, left: int, right: int
) -> None:
    first, second, row = chart.items[left], chart.items[right], grammar.rules[rule]
    cost = first["cost"] + second["cost"]
    cost += binary_cost(lattice, attempt.unary_penalty, attempt.epsilon, row, first, second)
    index = _offer(chart, lattice, grammar, attempt, first["start"], second["end"], row["result"], cost)
    if index != NULL_ROW:
        head = chart.items[left if row["head_is_left"] else right]["head"]
        _set_origin(chart, index, rule, row["kind"], left, right, head)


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
    as_left, as_right = outside_bounds(lattice, grammar, attempt, start, end, state)
    priority = cost + min(as_left, as_right)
    if priority > attempt.max_cost:
        return NULL_ROW
    slot = find_slot(chart, start, end, state)
    index = chart.table[slot]
    if index == NULL_ROW:
        index = new_item(chart, slot, start, end, state)
    elif cost >= chart.items[index]["cost"]:
        return NULL_ROW
    item = chart.items[index]
    item["cost"], item["outside_as_left"], item["outside_as_right"] = cost, as_left, as_right
    push(chart.agenda, priority, attempt.n_words + index)
    return index


@inlined
def _set_origin(chart: Chart, index: int, rule: int, kind: int, left: int, right: int, head: int) -> None:
    item = chart.items[index]
    item["rule"], item["kind"], item["left"], item["right"], item["head"] = rule, kind, left, right, head

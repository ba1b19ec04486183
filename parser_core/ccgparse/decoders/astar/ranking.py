"""The derivations in a chart, cheapest first, leaving out those that repeat another's dependencies.

This is the lazy algorithm of Huang and Chiang, "Better k-best Parsing" (2005). Each item has a list of
derivations, which starts with the item itself and grows only when a parent asks for one more. A
derivation joins the list only if its signature is new there, so spurious ambiguity does not multiply.

Further derivations are written into the chart after its items, in the same layout. The first of them is
the goal, whose children are the roots.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel, routine
from ccgparse.decoders.astar.batch import SearchWorkspace
from ccgparse.decoders.astar.chart import Chart
from ccgparse.decoders.common.costs import binary_cost, unary_cost
from ccgparse.decoders.common.inputs import SearchInput, SearchSettings
from ccgparse.decoders.common.items import NULL_ROW, write_trees
from ccgparse.decoders.common.outputs import SearchOutput
from ccgparse.decoders.common.rule_index import NO_RULE, Grammar, first_rule
from ccgparse.derivations import unifier
from ccgparse.derivations.results import NONE

ENTRY = np.dtype(
    [
        # Of every derivation.
        ("signature", np.int64),
        ("item", np.int32),
        ("next", np.int32),  # in its item's list
        ("heap_left", np.int32),
        ("heap_right", np.int32),
        # Of items alone.
        ("next_in_cell", np.int32),
        ("candidates", np.int32),  # the top of a skew heap
        ("taken", np.int32),  # the last candidate to leave it, until its successors have joined
        ("is_started", np.bool_),
        ("is_exhausted", np.bool_),
    ],
    align=True,
)


class Ranking(NamedTuple):
    entries: NDArray[np.void]  # in step with `Chart.items`
    cells: NDArray[np.int32]  # [start, end]: the first item of that span
    waiting: NDArray[np.int32]  # the items that need one more derivation, each for the one before
    signatures: NDArray[np.int64]  # of the parses found
    extraction: unifier.UnifierWorkspace
    templates: NDArray[np.void]
    nodes: NDArray[np.void]
    categories: NDArray[np.int16]
    dependencies: NDArray[np.void]


@kernel
def rank(
    space: SearchWorkspace,
    ranking: Ranking,
    grammar: Grammar,
    settings: SearchSettings,
    given: SearchInput,
    output: SearchOutput,
    n_found: int,
) -> int:
    """Add the parses up to `settings.max_cost` to the `n_found` in `output`, until it is full.

    The chart must hold every item that they could use. Return how many parses there are now.
    """
    chart, entries, signatures = space.chart, ranking.entries, ranking.signatures
    first = given.sentence_bounds[0]
    n_words = given.sentence_bounds[1] - first
    best = output.nodes[: output.node_bounds[1]]
    signatures[0] = _signature(ranking, best, np.bool_(True))
    last = goal = _begin(chart, ranking, grammar, settings, n_words)
    while n_found < len(output.outcomes):
        _advance(space, ranking, grammar, settings, given, goal)
        last = entries[last]["next"]
        if last == NULL_ROW:
            break
        signatures[n_found], earlier = entries[last]["signature"], 0
        while signatures[earlier] != signatures[n_found]:
            earlier += 1
        if earlier < n_found:
            continue
        space.trees.stack[0] = chart.items[last]["left"]
        nodes, categories = (
            output.nodes[output.node_bounds[n_found] :],
            output.categories[n_found * n_words :],
        )
        n_nodes = write_trees(space.trees, grammar, given, first, np.int64(1), nodes, categories)
        output.node_bounds[n_found + 1] = output.node_bounds[n_found] + n_nodes
        outcome = output.outcomes[n_found]
        outcome["root"], outcome["cost"] = nodes[n_nodes - 1]["category"], chart.items[last]["cost"]
        n_found += 1
    return n_found


@routine
def _begin(chart: Chart, ranking: Ranking, grammar: Grammar, settings: SearchSettings, n_words: int) -> int:
    """List the items by span, and return the goal."""
    for start in range(1, n_words + 1):
        for end in range(start + 1, n_words + 2):
            ranking.cells[start, end] = NULL_ROW
    goal = chart.counts[0]["items"] + 1
    for index in range(1, goal + 1):
        entry, item = ranking.entries[index], chart.items[index]
        entry["item"], entry["is_started"], entry["is_exhausted"] = index, index == goal, False
        entry["next"] = entry["candidates"] = entry["taken"] = NULL_ROW
        if index < goal:
            entry["next_in_cell"] = ranking.cells[item["start"], item["end"]]
            ranking.cells[item["start"], item["end"]] = index
    chart.counts[0]["items"] = goal
    ranking.entries[goal]["signature"] = ranking.signatures[0]
    item = chart.items[goal]
    item["start"], item["end"], item["outside_as_left"], item["outside_as_right"] = 1, n_words + 1, 0, 0
    root = ranking.cells[1, n_words + 1]
    while root != NULL_ROW:
        if grammar.states[chart.items[root]["state"]]["is_root"]:
            _propose(chart, ranking, settings, goal, NONE, root, NULL_ROW, chart.items[root]["cost"])
        root = ranking.entries[root]["next_in_cell"]
    return goal


@routine
def _advance(
    space: SearchWorkspace,
    ranking: Ranking,
    grammar: Grammar,
    settings: SearchSettings,
    given: SearchInput,
    goal: int,
) -> None:
    """Add one derivation to the goal's list, unless there is no other or the steps run out."""
    chart, entries, counts = space.chart, ranking.entries, space.chart.counts[0]
    ranking.waiting[0], depth = goal, 1
    while depth and counts["steps"] < settings.max_steps:
        index = np.int64(ranking.waiting[depth - 1])
        entry = entries[index]
        if not entry["is_started"]:
            entry["is_started"] = True
            _sign(space, ranking, grammar, given, index, goal)
            _propose_every_rule(space, ranking, grammar, settings, index)
        elif entry["taken"] != NULL_ROW:
            child = _propose_successors(chart, ranking, settings, index)
            if child != NULL_ROW:
                ranking.waiting[depth] = child
                depth += 1
        elif entry["candidates"] == NULL_ROW:
            entry["is_exhausted"] = True
            depth -= 1
        else:
            taken = entry["taken"] = entry["candidates"]
            entry["candidates"] = _meld(
                chart.items, entries, entries[taken]["heap_left"], entries[taken]["heap_right"]
            )
            _sign(space, ranking, grammar, given, np.int64(taken), goal)
            signature = entries[taken]["signature"]
            while entries[index]["signature"] != signature and entries[index]["next"] != NULL_ROW:
                index = entries[index]["next"]
            if entries[index]["signature"] != signature:
                entries[index]["next"] = taken
                depth -= 1


@routine
def _sign(
    space: SearchWorkspace, ranking: Ranking, grammar: Grammar, given: SearchInput, index: int, goal: int
) -> None:
    is_complete = ranking.entries[index]["item"] == goal
    space.trees.stack[0] = space.chart.items[index]["left"] if is_complete else index
    first = given.sentence_bounds[0]
    n_nodes = write_trees(space.trees, grammar, given, first, np.int64(1), ranking.nodes, ranking.categories)
    space.chart.counts[0]["steps"] += n_nodes
    ranking.entries[index]["signature"] = _signature(ranking, ranking.nodes[:n_nodes], is_complete)


@inlined
def _signature(ranking: Ranking, nodes: NDArray[np.void], is_complete: bool | np.bool_) -> int:
    return unifier.signature(ranking.extraction, ranking.templates, nodes, ranking.dependencies, is_complete)


@routine
def _propose_every_rule(
    space: SearchWorkspace, ranking: Ranking, grammar: Grammar, settings: SearchSettings, index: int
) -> None:
    """The first candidates of an item: each way to build it from its children's best derivations."""
    chart, lattice, entries = space.chart, space.lattice, ranking.entries
    items, penalty, epsilon = chart.items, settings.unary_penalty, settings.epsilon
    start, end, state = items[index]["start"], items[index]["end"], items[index]["state"]
    if end == start + 1:
        word = lattice.words[start]
        for choice in lattice.choices[word["first_choice"] : word["end_choice"]]:
            if choice["tag"] == state:
                _propose(chart, ranking, settings, index, NONE, NULL_ROW, NULL_ROW, choice["cost"])
    for middle in range(start + 1, end + 1):
        left = ranking.cells[start, middle]
        while left != NULL_ROW:
            chart.counts[0]["steps"] += 1
            is_unary, first = middle == end, items[left]
            right = NULL_ROW if is_unary else ranking.cells[middle, end]
            while is_unary or right != NULL_ROW:
                if is_unary:
                    rule = grammar.states[first["state"]]["first_unary"]
                else:
                    rule = first_rule(grammar, first["state"], items[right]["state"])
                while rule != NO_RULE:
                    row, cost = grammar.rules[rule], np.int64(first["cost"])
                    if row["result"] == state:
                        if is_unary:
                            cost += unary_cost(penalty, epsilon, row)
                        else:
                            cost += items[right]["cost"]
                            cost += binary_cost(lattice, penalty, epsilon, row, first, items[right])
                        _propose(chart, ranking, settings, index, np.int64(rule), left, right, cost)
                    rule = row["next"]
                if is_unary:
                    break
                right = entries[right]["next_in_cell"]
            left = entries[left]["next_in_cell"]


@routine
def _propose_successors(chart: Chart, ranking: Ranking, settings: SearchSettings, index: int) -> int:
    """Propose the candidate last taken with each child's next derivation, or return a child to wait for.

    The left child moves on only while the right is at its first, so that no pair is proposed twice.
    """
    items, entries = chart.items, ranking.entries
    taken = items[entries[index]["taken"]]
    left, right = np.int64(taken["left"]), np.int64(taken["right"])
    moves_left = right == NULL_ROW or entries[right]["item"] == right
    children = (left if moves_left else NULL_ROW, right)
    for child in children:
        is_last = child != NULL_ROW and entries[child]["next"] == NULL_ROW
        if is_last and not entries[entries[child]["item"]]["is_exhausted"]:
            return entries[child]["item"]
    for child in children:
        if child != NULL_ROW and entries[child]["next"] != NULL_ROW:
            following = entries[child]["next"]
            cost = taken["cost"] + items[following]["cost"] - items[child]["cost"]
            first, second = following if child == left else left, following if child == right else right
            _propose(chart, ranking, settings, index, taken["rule"], first, second, cost)
    entries[index]["taken"] = NULL_ROW
    return NULL_ROW


@inlined
def _propose(
    chart: Chart,
    ranking: Ranking,
    settings: SearchSettings,
    index: int,
    rule: int,
    left: int,
    right: int,
    cost: int,
) -> None:
    counts, item, entries = chart.counts[0], chart.items[index], ranking.entries
    bound = min(item["outside_as_left"], item["outside_as_right"])
    if cost + bound > settings.max_cost or counts["steps"] >= settings.max_steps:
        return
    counts["steps"] += 1
    counts["items"] += 1
    number = np.int32(counts["items"])
    new, entry = chart.items[number], entries[number]
    new["start"], new["end"], new["state"] = item["start"], item["end"], item["state"]
    new["rule"], new["left"], new["right"], new["cost"] = rule, left, right, cost
    entry["item"] = index
    entry["next"] = entry["heap_left"] = entry["heap_right"] = NULL_ROW
    entries[index]["candidates"] = _meld(chart.items, entries, entries[index]["candidates"], number)


@routine
def _meld(items: NDArray[np.void], entries: NDArray[np.void], first: int, second: int) -> int:
    """Join two skew heaps, and return the top. Entry 0, which no derivation has, holds it meanwhile."""
    parent = NULL_ROW
    while first != NULL_ROW and second != NULL_ROW:
        if items[second]["cost"] < items[first]["cost"]:
            first, second = second, first
        entries[parent]["heap_left"] = first
        parent, first = first, entries[first]["heap_right"]
        entries[parent]["heap_right"] = entries[parent]["heap_left"]
    entries[parent]["heap_left"] = max(first, second)
    return entries[NULL_ROW]["heap_left"]

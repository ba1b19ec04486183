"""CKY: fill a packed forest from the shortest spans up, keeping each node's Viterbi subtree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.decoders.common.costs import Attempt, binary_cost, outside_bounds, unary_cost
from ccgparse.decoders.common.inputs import SearchInput, load_sentence
from ccgparse.decoders.common.items import NULL_ROW
from ccgparse.decoders.common.lattice import UNREACHABLE, Lattice
from ccgparse.decoders.common.rule_index import NO_RULE, Grammar, first_rule
from ccgparse.decoders.forests.forest import GOAL, LEAF, ROOT, Forest, is_full
from ccgparse.derivations.results import MAX_WORDS
from ccgparse.grammar.rules import Rule

# What `fill` gives in place of a cost.
NO_PARSE, TOO_LARGE = -1, -2

_CELL = np.dtype([("first", np.uint32), ("end", np.uint32)])
_MEMO = np.dtype([("cell", np.int64), ("node", np.uint32), ("as_left", np.int32), ("as_right", np.int32)])


class Cells(NamedTuple):
    spans: NDArray[np.void]  # [start, end]: the span's nodes, which stand together
    memos: NDArray[np.void]  # by state: its node and outside bounds, if it was met in the current cell
    counts: NDArray[np.void]


def new_cells(n_states: int) -> Cells:
    counts = np.zeros(1, [("cell", np.int64), ("steps", np.int64)])
    return Cells(np.zeros((MAX_WORDS + 2, MAX_WORDS + 2), _CELL), np.zeros(n_states, _MEMO), counts)


@kernel
def fill(
    forest: Forest,
    cells: Cells,
    lattice: Lattice,
    grammar: Grammar,
    given: SearchInput,
    number: int,
    width: float,
    attempt: Attempt,
) -> int:
    """Pack sentence `number`'s parses from the tags within `width` nats, and return the best one's cost.

    The costs are those of A*. So is the outside bound, which here only drops the nodes that no parse
    within `attempt.max_cost` can have. A step is a look at two neighbouring nodes.
    """
    first, last, n_words = given.sentence_bounds[number], given.sentence_bounds[number + 1], attempt.n_words
    load_sentence(lattice, grammar, given, first, last, width, False)

    counts, goal = forest.counts[0], forest.nodes[GOAL]
    counts["nodes"], counts["edges"], cells.counts[0]["steps"], goal["cost"] = GOAL, 0, 0, UNREACHABLE
    for length in range(1, n_words + 1):
        for start in range(1, n_words - length + 2):
            end = start + length
            cell = cells.spans[start, end]
            cell["first"] = counts["nodes"] + 1
            cells.counts[0]["cell"] += 1
            if length == 1:
                _add_leaves(forest, cells, lattice, grammar, attempt, start)
            _add_binary(forest, cells, lattice, grammar, attempt, start, end)
            _add_unary(forest, cells, lattice, grammar, attempt, start, end)
            cell["end"] = counts["nodes"] + 1
            if is_full(forest) or cells.counts[0]["steps"] > attempt.max_steps:
                return TOO_LARGE

    whole = cells.spans[1, n_words + 1]
    for index in range(whole["first"], whole["end"]):
        if grammar.states[forest.nodes[index]["state"]]["is_root"] and not is_full(forest):
            _add_edge(forest, GOAL, ROOT, index, NULL_ROW, 0)
    if is_full(forest):
        return TOO_LARGE
    return goal["cost"] if goal["cost"] < UNREACHABLE else NO_PARSE


@inlined
def _add_leaves(
    forest: Forest, cells: Cells, lattice: Lattice, grammar: Grammar, attempt: Attempt, start: int
) -> None:
    word = lattice.words[start]
    for index in range(np.int64(word["first_choice"]), word["end_choice"]):
        state, cost = np.uint16(lattice.choices[index]["tag"]), np.int64(lattice.choices[index]["cost"])
        parent = _node_for(forest, cells, lattice, grammar, attempt, start, start + 1, state, cost)
        if parent != NULL_ROW and _add_edge(forest, parent, LEAF, NULL_ROW, NULL_ROW, cost):
            forest.nodes[parent]["head"], forest.nodes[parent]["kind"] = start, Rule.LEXICAL.value


@inlined
def _add_binary(
    forest: Forest, cells: Cells, lattice: Lattice, grammar: Grammar, attempt: Attempt, start: int, end: int
) -> None:
    for split in range(start + 1, end):
        lefts, rights = cells.spans[start, split], cells.spans[split, end]
        if rights["first"] == rights["end"]:
            continue
        for left in range(lefts["first"], lefts["end"]):
            first = forest.nodes[left]
            if first["cost"] + first["outside_as_left"] > attempt.max_cost:
                continue
            cells.counts[0]["steps"] += rights["end"] - rights["first"]
            for right in range(rights["first"], rights["end"]):
                second = forest.nodes[right]
                inside = np.int64(first["cost"]) + second["cost"]
                rule = first_rule(grammar, first["state"], second["state"])
                while rule != NO_RULE and inside <= attempt.max_cost:
                    row = grammar.rules[rule]
                    cost = binary_cost(lattice, attempt.unary_penalty, attempt.epsilon, row, first, second)
                    state, total = row["result"], inside + cost
                    parent = _node_for(forest, cells, lattice, grammar, attempt, start, end, state, total)
                    if parent != NULL_ROW and _add_edge(forest, parent, rule, left, right, cost):
                        node = forest.nodes[parent]
                        node["head"] = first["head"] if row["head_is_left"] else second["head"]
                        node["kind"] = row["kind"]
                    rule = row["next"]


@inlined
def _add_unary(
    forest: Forest, cells: Cells, lattice: Lattice, grammar: Grammar, attempt: Attempt, start: int, end: int
) -> None:
    """Types change before they are raised, so that NP is complete before anything uses it."""
    for is_change in (True, False):
        for child in range(cells.spans[start, end]["first"], forest.counts[0]["nodes"] + 1):
            node = forest.nodes[child]
            following = grammar.states[node["state"]]["first_unary"]
            while following != NO_RULE:
                rule, row = following, grammar.rules[following]
                following = row["next"]
                if (row["kind"] == Rule.TYPE_CHANGE) != is_change:
                    continue
                cost = unary_cost(attempt.unary_penalty, attempt.epsilon, row)
                state, total = row["result"], node["cost"] + cost
                parent = _node_for(forest, cells, lattice, grammar, attempt, start, end, state, total)
                if parent != NULL_ROW and _add_edge(forest, parent, rule, child, NULL_ROW, cost):
                    forest.nodes[parent]["head"], forest.nodes[parent]["kind"] = node["head"], row["kind"]


@inlined
def _node_for(
    forest: Forest,
    cells: Cells,
    lattice: Lattice,
    grammar: Grammar,
    attempt: Attempt,
    start: int,
    end: int,
    state: int,
    cost: int,
) -> int:
    """The current cell's node of a state, or NULL_ROW if a subtree of this cost is of no use."""
    memo = cells.memos[state]
    if memo["cell"] != cells.counts[0]["cell"]:
        memo["cell"], memo["node"] = cells.counts[0]["cell"], NULL_ROW
        memo["as_left"], memo["as_right"] = outside_bounds(lattice, grammar, attempt, start, end, state)
    if cost + min(memo["as_left"], memo["as_right"]) > attempt.max_cost or is_full(forest):
        return NULL_ROW
    if memo["node"] == NULL_ROW:
        forest.counts[0]["nodes"] += 1
        memo["node"] = forest.counts[0]["nodes"]
        node = forest.nodes[memo["node"]]
        node["state"], node["start"], node["end"], node["cost"] = state, start, end, UNREACHABLE
        node["outside_as_left"], node["outside_as_right"] = memo["as_left"], memo["as_right"]
    return memo["node"]


@inlined
def _add_edge(forest: Forest, parent: int, rule: int, left: int, right: int, cost: int) -> bool:
    """Record an edge, and say whether it is its parent's best so far. Ties go as they do in A*."""
    forest.counts[0]["edges"] += 1
    edge, node = forest.edges[forest.counts[0]["edges"]], forest.nodes[parent]
    edge["parent"], edge["rule"], edge["cost"] = parent, rule, cost
    edge["left"], edge["right"] = left, right
    first, second = forest.nodes[left], forest.nodes[right]
    inside = cost + first["cost"] + second["cost"]
    if inside > node["cost"]:
        return False
    as_left = first["outside_as_left"]
    if right == NULL_ROW:
        as_left = min(as_left, first["outside_as_right"])
    due = max(first["cost"] + as_left, second["cost"] + second["outside_as_right"])
    if inside == node["cost"] and due >= node["due"]:
        return False
    node["cost"], node["due"], node["best_edge"] = inside, due, forest.counts[0]["edges"]
    return True

"""Upper bounds on what a parse can score outside a lexicalised item.

They are exact Viterbi outside scores in a relaxed problem on the forest, where a rule has its best
pair of possible heads, and every slot is paid at its leaf for its best argument. No step scores more
in the real problem, so the bounds are admissible and consistent.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.common.items import NULL_ROW
from ccgparse.decoders.forests.forest import GOAL, LEAF
from ccgparse.decoders.forests.lexicalised import HeadedChart, argument_score
from ccgparse.decoders.forests.scoring import HEADED, Problem, head_of, step_score
from ccgparse.decoders.forests.valency import waiting_slots

_NODE = np.dtype([("inside", np.float64), ("outside", np.float64), ("first_head", np.int64)])
_HEAD = np.dtype([("next", np.uint32), *HEADED], align=True)


class Bounds(NamedTuple):
    nodes: NDArray[np.void]
    edges: NDArray[np.float64]
    heads: NDArray[np.void]  # a list for each node


def new_bounds(max_edges: int) -> Bounds:
    return Bounds(np.zeros(max_edges + 2, _NODE), np.zeros(max_edges + 1), np.zeros(max_edges + 1, _HEAD))


@inlined
def outside_bound(bounds: Bounds, chart: HeadedChart, item: np.void) -> float:
    """The relaxed problem counts the item's waiting slots inside it, but they are yet to be scored."""
    bound = bounds.nodes[item["node"]]["outside"]
    if item["node"] != GOAL:
        for at in waiting_slots(chart.valencies, np.int64(item["valency"])):
            bound += chart.slots[chart.valencies.pool[at]]["bound"]
    return bound


@routine
def compute_bounds(bounds: Bounds, chart: HeadedChart, problem: Problem) -> bool:
    """False if the forest has more heads than a chart could hold."""
    forest, nodes = problem.forest, bounds.nodes
    for index in range(1, forest.counts[0]["nodes"] + 1):
        node = nodes[index]
        node["inside"], node["outside"], node["first_head"] = -np.inf, -np.inf, NULL_ROW
    n_heads = n_pairs = next_slot = 0
    for index in range(1, forest.counts[0]["edges"] + 1):
        edge, best = forest.edges[index], -np.inf
        left = nodes[edge["left"]]["first_head"]
        while True:
            right = nodes[edge["right"]]["first_head"]
            while True:
                n_pairs += 1
                if n_pairs == len(bounds.heads):
                    return False
                best = max(best, step_score(problem, edge, bounds.heads[left], bounds.heads[right]))
                n_heads = _add_head(bounds, problem, edge, bounds.heads[left], bounds.heads[right], n_heads)
                right = bounds.heads[right]["next"]
                if right == NULL_ROW:
                    break
            left = bounds.heads[left]["next"]
            if left == NULL_ROW:
                break
        if edge["rule"] == LEAF:
            leaf = forest.nodes[edge["parent"]]
            while next_slot < chart.counts[0]["slots"] and _belongs(chart.slots[next_slot], leaf):
                best += _bound_slot(chart, problem, next_slot)
                next_slot += 1
        bounds.edges[index] = best
        inside = best + nodes[edge["left"]]["inside"] + nodes[edge["right"]]["inside"]
        nodes[edge["parent"]]["inside"] = max(nodes[edge["parent"]]["inside"], inside)

    nodes[GOAL]["outside"] = 0.0
    for index in range(forest.counts[0]["edges"], 0, -1):
        edge = forest.edges[index]
        first, second = nodes[edge["left"]], nodes[edge["right"]]
        above = nodes[edge["parent"]]["outside"] + bounds.edges[index]
        first["outside"] = max(first["outside"], above + second["inside"])
        second["outside"] = max(second["outside"], above + first["inside"])
    return True


@inlined
def _belongs(slot: np.void, leaf: np.void) -> bool:
    return slot["position"] == leaf["start"] and slot["state"] == leaf["state"]


@inlined
def _bound_slot(chart: HeadedChart, problem: Problem, slot: int) -> float:
    """A slot may stay empty, which scores 0."""
    best = 0.0
    for position in range(1, len(problem.words)):
        best = max(best, argument_score(chart, problem, slot, position))
    chart.slots[slot]["bound"] = best
    return best


@inlined
def _add_head(
    bounds: Bounds, problem: Problem, edge: np.void, left: np.void, right: np.void, n_heads: int
) -> int:
    """List the head that an edge gives its parent, unless it is known, and return the new count."""
    position, kind = head_of(problem, edge, left, right)
    parent = bounds.nodes[edge["parent"]]
    known = parent["first_head"]
    while known != NULL_ROW:
        if bounds.heads[known]["head"] == position and bounds.heads[known]["kind"] == kind:
            return n_heads
        known = bounds.heads[known]["next"]
    head, node = bounds.heads[n_heads + 1], problem.forest.nodes[edge["parent"]]
    head["start"], head["end"], head["head"], head["kind"] = node["start"], node["end"], position, kind
    head["next"], parent["first_head"] = parent["first_head"], n_heads + 1
    return n_heads + 1

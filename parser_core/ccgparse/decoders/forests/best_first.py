"""A* over lexicalised items, which builds only those that the bounds cannot rule out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.decoders.common.agenda import LAST_PRIORITY, clear_agenda, new_agenda, pop, push
from ccgparse.decoders.common.items import NULL_ROW
from ccgparse.decoders.common.lattice import UNITS_PER_NAT
from ccgparse.decoders.common.rule_index import LEFT, RIGHT
from ccgparse.decoders.forests.bounds import Bounds, compute_bounds, new_bounds, outside_bound
from ccgparse.decoders.forests.forest import GOAL
from ccgparse.decoders.forests.lexicalised import HeadedChart, add_way, start_chart
from ccgparse.decoders.forests.scoring import Problem
from ccgparse.derivations.results import NONE


class Queue(NamedTuple):
    bounds: Bounds
    agenda: NDArray[np.int64]
    # A use is 2 * edge + the child's side. Node 0 is used by every leaf.
    first_use: NDArray[np.uint32]  # by node
    next_use: NDArray[np.uint32]


def new_queue(max_ways: int) -> Queue:
    uses = (np.zeros(size, np.uint32) for size in (max_ways + 2, 2 * max_ways + 2))
    return Queue(new_bounds(max_ways), new_agenda(max_ways + 2), *uses)


@kernel
def search_chart(chart: HeadedChart, queue: Queue, problem: Problem) -> bool:
    """Leave the best parse under the goal's item. False if the chart fills up first."""
    if not (start_chart(chart, problem) and compute_bounds(queue.bounds, chart, problem)):
        return False
    _list_uses(queue, problem)
    ceiling = queue.bounds.nodes[GOAL]["inside"]
    clear_agenda(queue.agenda)
    index = NULL_ROW
    while index != GOAL:
        use = queue.first_use[chart.items[index]["node"]]
        while use != NULL_ROW:
            number, is_left = np.int64(use >> 1), use & 1 == LEFT
            edge = problem.forest.edges[number]
            other = chart.splits[edge["right"] if is_left else edge["left"]]["first_item"]
            while True:
                chart.counts[0]["steps"] += 1
                if chart.items[other]["is_finished"] or edge["right"] == NULL_ROW:
                    left, right = (np.uint32(index), other) if is_left else (other, np.uint32(index))
                    parent = add_way(chart, problem, number, left, right)
                    if parent == NONE:
                        return False
                    if parent != NULL_ROW:
                        item = chart.items[parent]
                        shortfall = ceiling - item["score"] - outside_bound(queue.bounds, chart, item)
                        push(queue.agenda, int(min(shortfall * UNITS_PER_NAT, LAST_PRIORITY)), parent)
                other = chart.items[other]["next"]
                if other == NULL_ROW:
                    break
            use = queue.next_use[use]
        index = pop(queue.agenda)
        while chart.items[index]["is_finished"]:
            index = pop(queue.agenda)
        chart.items[index]["is_finished"] = True
    return True


@inlined
def _list_uses(queue: Queue, problem: Problem) -> None:
    forest = problem.forest
    for node in range(forest.counts[0]["nodes"] + 1):
        queue.first_use[node] = NULL_ROW
    for index in range(1, forest.counts[0]["edges"] + 1):
        edge = forest.edges[index]
        for side in range(LEFT, (LEFT if edge["right"] == NULL_ROW else RIGHT) + 1):
            child, use = edge["left"] if side == LEFT else edge["right"], 2 * index + side
            queue.next_use[use], queue.first_use[child] = queue.first_use[child], use

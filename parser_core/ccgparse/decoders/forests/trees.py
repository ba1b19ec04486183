"""From a forest's best edges to a result, in the form that the default search gives."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel
from ccgparse.decoders.common.inputs import SearchInput, sum_of_best
from ccgparse.decoders.common.items import NULL_ROW, Trees, write_trees
from ccgparse.decoders.common.lattice import UNITS_PER_NAT
from ccgparse.decoders.common.outputs import SearchOutput
from ccgparse.decoders.common.rule_index import Grammar
from ccgparse.decoders.forests.forest import GOAL, LEAF, Forest
from ccgparse.decoders.forests.lexicalised import HeadedChart
from ccgparse.derivations.results import NONE, Status


@kernel
def choose_edges(chart: HeadedChart, forest: Forest, stack: NDArray[np.int32]) -> None:
    """Make the edges of the chart's best parse the best of their nodes."""
    stack[0], depth = GOAL, 1
    while depth:
        depth -= 1
        item = chart.items[stack[depth]]
        way = chart.ways[item["best_way"]]
        forest.nodes[item["node"]]["best_edge"] = way["edge"]
        for child in (way["left"], way["right"]):
            if child != NULL_ROW:
                stack[depth] = child
                depth += 1


@kernel
def write_parse(
    forest: Forest,
    trees: Trees,
    grammar: Grammar,
    given: SearchInput,
    number: int,
    output: SearchOutput,
) -> None:
    """Write sentence `number`'s outcome, categories and nodes. Its score is that of tags and arcs."""
    queue, items = trees.order, trees.items
    queue[1] = forest.edges[forest.nodes[GOAL]["best_edge"]]["left"]
    index, count, cost = 1, 1, 0
    while index <= count:
        node, item = forest.nodes[queue[index]], items[index]
        edge = forest.edges[node["best_edge"]]
        cost += edge["cost"]
        item["state"], item["start"] = node["state"], node["start"]
        item["rule"] = NONE if edge["rule"] == LEAF else edge["rule"]
        item["left"] = item["right"] = NULL_ROW
        if edge["left"] != NULL_ROW:
            count += 1
            item["left"], queue[count] = count, edge["left"]
        if edge["right"] != NULL_ROW:
            count += 1
            item["right"], queue[count] = count, edge["right"]
        index += 1

    first = given.sentence_bounds[number]
    score = sum_of_best(given, first, given.sentence_bounds[number + 1]) - cost / UNITS_PER_NAT
    outcome = output.outcomes[number]
    outcome["status"], outcome["score"] = Status.PARSED.value, score
    outcome["root"] = grammar.states[items[1]["state"]]["category"]
    trees.stack[0] = 1
    nodes = output.nodes[output.node_bounds[number] :]
    n_nodes = write_trees(trees, grammar, given, first, 1, nodes, output.categories[first:])
    output.node_bounds[number + 1] = output.node_bounds[number] + n_nodes

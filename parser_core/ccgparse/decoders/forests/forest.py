"""A packed forest: one node for each span and state, and one edge for each way of building it.

Nodes and edges count from 1. Every edge into a node comes before every edge that uses the node, so
one pass forwards computes inside scores, and one backwards outside scores.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.decoders.common.items import NULL_ROW
from ccgparse.decoders.common.lattice import UNREACHABLE

GOAL = 1  # the node above every root
LEAF, ROOT = -1, -2  # in place of an edge's rule

_NODE = np.dtype(
    [
        ("cost", np.int32),  # of its cheapest subtree, by the tagger's scores
        ("outside", np.int32),
        ("outside_as_left", np.int32),
        ("outside_as_right", np.int32),
        ("best_edge", np.uint32),
        ("due", np.int32),  # when A* would meet that edge
        ("copy", np.uint32),  # its number in the pruned forest
        ("state", np.uint16),
        ("start", np.uint8),
        ("end", np.uint8),
        ("head", np.int16),
        ("kind", np.uint8),
    ],
    align=True,
)
_EDGE = np.dtype(
    [
        ("parent", np.uint32),
        ("left", np.uint32),
        ("right", np.uint32),
        ("rule", np.int32),
        ("cost", np.int32),  # without its children's
    ]
)


class Forest(NamedTuple):
    nodes: NDArray[np.void]
    edges: NDArray[np.void]
    counts: NDArray[np.void]


def new_forest(max_edges: int) -> Forest:
    """Memory that no sentence reaches is never touched."""
    counts = np.zeros(1, [("nodes", np.int64), ("edges", np.int64)])
    return Forest(np.zeros(max_edges + 2, _NODE), np.zeros(max_edges + 1, _EDGE), counts)


@inlined
def is_full(forest: Forest) -> bool:
    return forest.counts[0]["edges"] == len(forest.edges) - 1


@kernel
def prune(forest: Forest, pruned: Forest, max_cost: int) -> bool:
    """Copy the edges that belong to some parse of at most `max_cost`, and say whether they fit."""
    nodes, n_edges = forest.nodes, forest.counts[0]["edges"]
    for index in range(1, forest.counts[0]["nodes"] + 1):
        nodes[index]["outside"], nodes[index]["copy"] = UNREACHABLE, NULL_ROW
    nodes[GOAL]["outside"] = 0
    for index in range(n_edges, 0, -1):
        edge = forest.edges[index]
        best = _best_through(nodes, edge)
        if best <= max_cost:
            for child in (edge["left"], edge["right"]):
                nodes[child]["outside"] = min(nodes[child]["outside"], best - nodes[child]["cost"])

    counts = pruned.counts[0]
    counts["nodes"] = counts["edges"] = 0
    _copy_node(nodes[GOAL], pruned)
    for index in range(1, n_edges + 1):
        edge = forest.edges[index]
        if _best_through(nodes, edge) > max_cost:
            continue
        if is_full(pruned):
            return False
        counts["edges"] += 1
        copy = pruned.edges[counts["edges"]]
        copy["parent"] = _copy_node(nodes[edge["parent"]], pruned)
        copy["left"], copy["right"] = nodes[edge["left"]]["copy"], nodes[edge["right"]]["copy"]
        copy["rule"], copy["cost"] = edge["rule"], edge["cost"]
    return True


@inlined
def _best_through(nodes: NDArray[np.void], edge: np.void) -> int:
    """The cost of the cheapest parse that has an edge. Node 0, the missing child, costs nothing."""
    inside = np.int64(edge["cost"]) + nodes[edge["left"]]["cost"] + nodes[edge["right"]]["cost"]
    return inside + nodes[edge["parent"]]["outside"]


@inlined
def _copy_node(node: np.void, pruned: Forest) -> int:
    if node["copy"] == NULL_ROW:
        pruned.counts[0]["nodes"] += 1
        node["copy"] = pruned.counts[0]["nodes"]
        copy = pruned.nodes[node["copy"]]
        copy["state"], copy["start"], copy["end"] = node["state"], node["start"], node["end"]
    return node["copy"]

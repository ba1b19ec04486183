"""The compiled loop over a batch: each sentence's attempts, and its derivation as nodes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.decoders.astar.chart import Chart
from ccgparse.decoders.astar.fragments import cover_with_fragments
from ccgparse.decoders.astar.search import search
from ccgparse.decoders.common.costs import Attempt
from ccgparse.decoders.common.inputs import (
    WIDEST_BEAM,
    SearchInput,
    SearchSettings,
    load_sentence,
    sum_of_best,
)
from ccgparse.decoders.common.items import NULL_ROW, Trees, write_trees
from ccgparse.decoders.common.lattice import (
    UNITS_PER_NAT,
    UNREACHABLE,
    Lattice,
)
from ccgparse.decoders.common.outputs import SearchOutput
from ccgparse.decoders.common.rule_index import Grammar
from ccgparse.derivations.results import MAX_WORDS, NONE, Status

FRAGMENT_PENALTY = 3 * UNITS_PER_NAT
_STEPS_BETWEEN_PAUSES = 100_000


class SearchWorkspace(NamedTuple):
    chart: Chart
    lattice: Lattice
    cover: NDArray[np.int64]
    trees: Trees  # of the chart's items


@kernel
def search_batch(
    space: SearchWorkspace,
    grammar: Grammar,
    settings: SearchSettings,
    given: SearchInput,
    output: SearchOutput,
    start: int,
) -> int:
    """Search from sentence `start`, and return the one to go on from. A kernel cannot read the clock."""
    steps = 0
    for number in range(start, len(given.sentence_bounds) - 1):
        if steps >= _STEPS_BETWEEN_PAUSES:
            return number
        first, end = given.sentence_bounds[number], given.sentence_bounds[number + 1]
        outcome, n_nodes = output.outcomes[number], 0
        best_score = sum_of_best(given, first, end)
        outcome["root"] = NONE
        if first == end:
            outcome["status"] = Status.EMPTY.value
        elif end - first > MAX_WORDS:
            outcome["status"] = Status.TOO_LONG.value
        elif not np.isfinite(best_score):
            outcome["status"] = Status.ERROR.value
        else:
            n_trees = _find_trees(space, grammar, settings, given, first, end, outcome)
            for tree in range(n_trees):
                best_score -= space.chart.items[space.trees.stack[tree]]["cost"] / UNITS_PER_NAT
            outcome["score"] = best_score
            nodes = output.nodes[output.node_bounds[number] :]
            n_nodes = write_trees(
                space.trees, grammar, given, first, n_trees, nodes, output.categories[first:]
            )
        output.node_bounds[number + 1] = output.node_bounds[number] + n_nodes
        steps += outcome["steps"]
    return len(given.sentence_bounds) - 1


@inlined
def _find_trees(
    space: SearchWorkspace,
    grammar: Grammar,
    settings: SearchSettings,
    given: SearchInput,
    first: int,
    end: int,
    outcome: np.void,
) -> int:
    """Leave the items of a full parse or of the fragments on the stack, left to right, and count them."""
    chart, lattice, n_words = space.chart, space.lattice, end - first
    width, is_for_fragments = settings.beam, False
    while True:
        can_widen = load_sentence(lattice, grammar, given, first, end, width, is_for_fragments)
        max_cost = FRAGMENT_PENALTY if is_for_fragments else min(settings.max_cost, UNREACHABLE - 1)
        attempt = Attempt(n_words, settings.unary_penalty, settings.epsilon, settings.max_steps, max_cost)
        goal = search(chart, lattice, grammar, attempt)
        outcome["steps"] += chart.counts[0]["steps"]
        if goal != NULL_ROW:
            outcome["status"] = Status.PARSED.value
            outcome["root"] = grammar.states[chart.items[goal]["state"]]["category"]
            outcome["cost"], outcome["is_widened"] = chart.items[goal]["cost"], width > settings.beam
            space.trees.stack[0] = goal
            return 1
        if settings.max_cost < UNREACHABLE:
            return 0
        if is_for_fragments:
            break
        if can_widen and width < WIDEST_BEAM and chart.counts[0]["steps"] < settings.max_steps:
            width = WIDEST_BEAM
        else:
            is_for_fragments = True

    outcome["status"] = Status.FRAGMENTS.value
    cover_with_fragments(chart, n_words, FRAGMENT_PENALTY, space.cover)
    n_trees, start = 0, 1
    while start <= n_words:
        space.trees.stack[n_trees] = space.cover[start, 1]
        start = chart.items[space.trees.stack[n_trees]]["end"]
        n_trees += 1
    return n_trees

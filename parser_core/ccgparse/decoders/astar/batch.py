"""The compiled loop over a batch: each sentence's attempts, and its derivation as nodes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.decoders.astar.arcs import load_arcs
from ccgparse.decoders.astar.chart import NULL_ROW, Chart
from ccgparse.decoders.astar.fragments import cover_with_fragments
from ccgparse.decoders.astar.lattice import (
    UNITS_PER_NAT,
    UNREACHABLE,
    Lattice,
    load_choices,
    load_cues,
    load_limits,
)
from ccgparse.decoders.astar.rule_index import Grammar
from ccgparse.decoders.astar.search import Attempt, search
from ccgparse.derivations.results import MAX_WORDS, NONE, Status
from ccgparse.derivations.unifier import NODE
from ccgparse.english.control import has_subject_control
from ccgparse.grammar.rules import Rule
from ccgparse.text.batch import TokenBatch, bounds_of

# A word or a binary node has at most two unary nodes above it, as in N => NP => S/(S\NP).
NODES_PER_WORD = 6
WIDEST_BEAM = 50.0  # in nats
FRAGMENT_PENALTY = 3 * UNITS_PER_NAT
_STEPS_BETWEEN_PAUSES = 100_000

OUTCOME = np.dtype(
    [
        ("score", np.float32),
        ("root", np.int32),
        ("steps", np.int32),
        ("status", np.int32),
        # Of a full parse, for the search for its alternatives.
        ("cost", np.int32),
        ("is_widened", np.int32),
    ]
)


class SearchSettings(NamedTuple):
    beam: float  # in nats
    unary_penalty: int
    epsilon: int
    max_steps: int
    # Below UNREACHABLE, one attempt is made and no more. With no roots, it leaves every item that a
    # parse of this cost could use in the chart.
    max_cost: int = UNREACHABLE


class SearchInput(NamedTuple):
    """The arrays of a `TokenBatch` and its `Scores`."""

    text: NDArray[np.uint8]
    word_bounds: NDArray[np.int32]
    sentence_bounds: NDArray[np.int32]
    tags: NDArray[np.int16]
    scores: NDArray[np.float32]
    tag_bounds: NDArray[np.int32]
    distances: NDArray[np.int16]  # these three are empty if there are no arcs
    arc_scores: NDArray[np.float32]
    arc_bounds: NDArray[np.int32]
    limits: NDArray[np.uint8]  # see `constraints.span_limits`


class SearchOutput(NamedTuple):
    outcomes: NDArray[np.void]
    categories: NDArray[np.int16]
    nodes: NDArray[np.void]
    node_bounds: NDArray[np.int32]

    def first(self, count: int, batch: TokenBatch) -> "SearchOutput":
        categories = self.categories[: batch.sentence_bounds[count]]
        return SearchOutput(self.outcomes[:count], categories, self.nodes, self.node_bounds[: count + 1])

    def where(self, chosen: NDArray[np.bool_], batch: TokenBatch) -> "SearchOutput":
        sizes = np.diff(self.node_bounds)
        nodes = self.nodes[: self.node_bounds[-1]][np.repeat(chosen, sizes)]
        categories = self.categories[np.repeat(chosen, batch.lengths)]
        return SearchOutput(self.outcomes[chosen], categories, nodes, bounds_of(sizes[chosen]))


class SearchWorkspace(NamedTuple):
    chart: Chart
    lattice: Lattice
    cover: NDArray[np.int64]
    order: NDArray[np.int32]  # a sentence's items, parents first and right to left
    stack: NDArray[np.int32]


def new_output(n_sentences: int, n_words: int) -> SearchOutput:
    return SearchOutput(
        np.zeros(n_sentences, OUTCOME),
        np.full(n_words, NONE, np.int16),
        np.empty(NODES_PER_WORD * n_words, NODE),
        np.zeros(n_sentences + 1, np.int32),
    )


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
                best_score -= space.chart.items[space.stack[tree]]["cost"] / UNITS_PER_NAT
            outcome["score"] = best_score
            nodes = output.nodes[output.node_bounds[number] :]
            n_nodes = write_trees(space, grammar, given, first, n_trees, nodes, output.categories[first:])
        output.node_bounds[number + 1] = output.node_bounds[number] + n_nodes
        steps += outcome["steps"]
    return len(given.sentence_bounds) - 1


@routine
def sum_of_best(given: SearchInput, first: int, end: int) -> float:
    """The score of every word's best tag and best arc, from which a parse's cost is taken."""
    total = 0.0
    for word in range(first, end):
        total += given.scores[given.tag_bounds[word]]
        if len(given.arc_bounds):
            total += given.arc_scores[given.arc_bounds[word]]
    return total


@routine
def load_sentence(
    lattice: Lattice, grammar: Grammar, given: SearchInput, first: int, end: int, width: float
) -> bool:
    """Fill the lattice with the tags within `width` nats, and say whether any was left out."""
    tag_bounds = given.tag_bounds[first : end + 1]
    can_widen = load_choices(lattice, len(grammar.tags), given.tags, given.scores, tag_bounds, width)
    load_arcs(lattice, given.distances, given.arc_scores, given.arc_bounds[first : end + 1], end - first)
    load_limits(lattice, given.limits[first:end], end - first)
    load_cues(lattice, grammar, given.text, given.word_bounds[first : end + 1])
    return can_widen


@routine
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
        can_widen = load_sentence(lattice, grammar, given, first, end, width)
        max_cost = FRAGMENT_PENALTY if is_for_fragments else min(settings.max_cost, UNREACHABLE - 1)
        attempt = Attempt(
            n_words, settings.unary_penalty, settings.epsilon, settings.max_steps, max_cost, is_for_fragments
        )
        goal = search(chart, lattice, grammar, attempt)
        outcome["steps"] += chart.counts[0]["steps"]
        if goal != NULL_ROW:
            outcome["status"] = Status.PARSED.value
            outcome["root"] = grammar.states[chart.items[goal]["state"]]["category"]
            outcome["cost"], outcome["is_widened"] = chart.items[goal]["cost"], width > settings.beam
            space.stack[0] = goal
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
        space.stack[n_trees] = space.cover[start, 1]
        start = chart.items[space.stack[n_trees]]["end"]
        n_trees += 1
    return n_trees


@routine
def _list_items(space: SearchWorkspace, depth: int) -> int:
    """Put every item under those on the stack into `order`, and count them."""
    count = 0
    while depth:
        depth -= 1
        space.order[count] = space.stack[depth]
        item = space.chart.items[space.stack[depth]]
        count += 1
        for child in (item["left"], item["right"]):
            if child != NULL_ROW:
                space.stack[depth] = child
                depth += 1
    return count


@routine
def write_trees(
    space: SearchWorkspace,
    grammar: Grammar,
    given: SearchInput,
    first: int,
    n_trees: int,
    nodes: NDArray[np.void],
    categories: NDArray[np.int16],
) -> int:
    """Write the items on the stack as nodes, and count those. The sentence starts at word `first`."""
    count, depth = _list_items(space, n_trees), 0
    for index in range(count):
        item = space.chart.items[space.order[count - 1 - index]]
        node = nodes[index]
        node["category"] = grammar.states[item["state"]]["category"]
        node["left"] = node["right"] = NONE
        if item["rule"] == NONE:
            tag, word = grammar.tags[item["state"]], first + item["start"] - 1
            is_promise = has_subject_control(
                given.text[given.word_bounds[word] : given.word_bounds[word + 1]]
            )
            node["template"] = tag["subject_control_template"] if is_promise else tag["template"]
            node["rule"], node["head_is_left"] = Rule.LEXICAL.value, True
            categories[word - first] = item["state"]
        else:
            rule = grammar.rules[item["rule"]]
            node["template"], node["rule"] = rule["template"], rule["kind"]
            node["head_is_left"] = rule["head_is_left"]
            if item["right"] != NULL_ROW:
                depth -= 1
                node["right"] = space.stack[depth]
            depth -= 1
            node["left"] = space.stack[depth]
        space.stack[depth] = index
        depth += 1
    return count

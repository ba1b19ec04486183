"""How much of a sentence's search space goes into its forest."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ccgparse.decoders.common.costs import Attempt
from ccgparse.decoders.common.inputs import WIDEST_BEAM, SearchInput, SearchSettings
from ccgparse.decoders.common.lattice import UNITS_PER_NAT, UNREACHABLE, Lattice
from ccgparse.decoders.common.rule_index import Grammar
from ccgparse.decoders.forests.cky import NO_PARSE, fill, new_cells
from ccgparse.decoders.forests.forest import Forest, new_forest, prune

# C&C's levels: the share of a word's best probability that a tag needs.
ADAPTIVE_BEAMS = (0.075, 0.03, 0.01, 0.005, 0.001)
# In nats: more than the tie-breaking costs of any sentence, and less than a unary rule's penalty.
LEAST_MARGIN = 0.05
_SMALLER_MARGINS = (8.0, 4.0, 2.0, 1.0, LEAST_MARGIN)
_STEPS_PER_EDGE = 20
_ANY_COST = UNREACHABLE - 1


class SentenceSearch(NamedTuple):
    """One sentence of a batch, and the terms of its search."""

    grammar: Grammar
    settings: SearchSettings
    given: SearchInput
    number: int
    n_words: int


class Packer:
    """Builds one forest at a time, of at most `max_edges`, or of `max_pruned` once it is pruned."""

    def __init__(self, lattice: Lattice, n_states: int, max_edges: int, max_pruned: int) -> None:
        self._lattice = lattice
        self._cells = new_cells(n_states)
        self._max_steps = _STEPS_PER_EDGE * max_edges
        self._whole = new_forest(max_edges)
        self._pruned = new_forest(max_pruned)

    def best_by_supertags(self, task: SentenceSearch) -> Forest | None:
        """Adaptive supertagging, widened once more if a tag that it left out could give a better parse."""
        width, cost = self._adapt(task, ADAPTIVE_BEAMS)
        if width < task.settings.beam and cost > width * UNITS_PER_NAT:
            width = min(cost / UNITS_PER_NAT, task.settings.beam)
            cost = self._fill(task, width, _plus(cost, LEAST_MARGIN))
        return self._whole if cost >= 0 else None

    def adaptive(self, task: SentenceSearch, beams: Sequence[float]) -> Iterator[Forest]:
        """Every parse in the first beam that has one; then fewer and fewer, for as long as is asked."""
        _, cost = self._adapt(task, beams)
        for margin in _margins(math.inf) if cost >= 0 else ():
            if prune(self._whole, self._pruned, _plus(cost, margin)):
                yield self._pruned

    def near_best(self, task: SentenceSearch, outcome: np.void, margin: float) -> Iterator[Forest]:
        """The edges of parses within `margin` nats of the one that A* found; then fewer and fewer."""
        width, cost = WIDEST_BEAM if outcome["is_widened"] else task.settings.beam, int(outcome["cost"])
        is_filled = False
        for smaller in _margins(margin):
            is_filled = is_filled or self._fill(task, width, _plus(cost, smaller)) >= 0
            if is_filled and prune(self._whole, self._pruned, _plus(cost, smaller)):
                yield self._pruned

    def _adapt(self, task: SentenceSearch, beams: Sequence[float]) -> tuple[float, int]:
        tight = [width for scores in beams if (width := -math.log(scores)) < task.settings.beam]
        for width in (*tight, task.settings.beam, WIDEST_BEAM):
            if (cost := self._fill(task, width, _ANY_COST)) != NO_PARSE:
                return width, cost
        return WIDEST_BEAM, NO_PARSE

    def _fill(self, task: SentenceSearch, width: float, max_cost: int) -> int:
        grammar, settings, given, number, n_words = task
        attempt = Attempt(n_words, settings.unary_penalty, settings.epsilon, self._max_steps, max_cost)
        return fill(self._whole, self._cells, self._lattice, grammar, given, number, width, attempt)


def _margins(first: float) -> list[float]:
    return [first, *(margin for margin in _SMALLER_MARGINS if margin < first)]


def _plus(cost: int, margin: float) -> int:
    return int(min(cost + margin * UNITS_PER_NAT, _ANY_COST))

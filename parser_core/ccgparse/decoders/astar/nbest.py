"""A batch's further parses: the chart is filled to a wider and wider margin, and ranked each time."""

from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.allowance import Allowance
from ccgparse.decoders.astar.batch import SearchWorkspace, search_batch
from ccgparse.decoders.astar.ranking import ENTRY, Ranking, rank
from ccgparse.decoders.common.inputs import WIDEST_BEAM, BatchSearch, SearchInput, SearchSettings
from ccgparse.decoders.common.lattice import UNITS_PER_NAT, UNREACHABLE
from ccgparse.decoders.common.outputs import SearchOutput, new_output
from ccgparse.decoders.common.rule_index import Grammar, with_roots
from ccgparse.decoders.options import MAX_NBEST
from ccgparse.derivations import unifier
from ccgparse.derivations.results import MAX_WORDS, Status
from ccgparse.text.batch import bounds_of

_MARGINS = (0.5, 2, 4, 6, 8, 10, 13, 16, 20, 30, 1000)  # in nats below the best parse
_MAX_SLOTS_PER_WORD = 16


class Ranker:
    """Finds further parses in a decoder's own workspaces."""

    def __init__(
        self, space: SearchWorkspace, extraction: unifier.UnifierWorkspace, templates: NDArray[np.void]
    ) -> None:
        self._space = space
        self._ranking = Ranking(
            np.empty(len(space.chart.items), ENTRY),
            np.empty((MAX_WORDS + 2, MAX_WORDS + 2), np.int32),
            np.empty(len(space.trees.order), np.int32),
            np.empty(MAX_NBEST, np.int64),
            extraction,
            templates,
            np.empty(len(space.trees.order), unifier.NODE),
            np.empty(MAX_WORDS, np.int16),
            np.empty(_MAX_SLOTS_PER_WORD * MAX_WORDS**2, unifier.DEPENDENCY),
        )

    def extend(
        self, search: BatchSearch, best: SearchOutput, nbest: int, seconds: float
    ) -> tuple[SearchOutput, NDArray[np.int32]]:
        """Follow each full parse with its alternatives, and count each sentence's rows."""
        grammar, settings, given = search.grammar, search.settings, search.arrays()
        rootless, parts = with_roots(grammar, []), [new_output(0, 0)]
        for number in takewhile(Allowance(seconds).admits, range(len(best.outcomes))):
            first, end = given.sentence_bounds[number : number + 2]
            node_bounds = best.node_bounds[number : number + 2]
            part = SearchOutput(
                best.outcomes[number : number + 1],
                best.categories[first:end],
                best.nodes[node_bounds[0] : node_bounds[1]],
                node_bounds - node_bounds[0],
            )
            if part.outcomes[0]["status"] == Status.PARSED:
                one = given._replace(sentence_bounds=given.sentence_bounds[number : number + 2])
                part = self._extend_one(grammar, rootless, settings, one, part, nbest)
            parts.append(part)
        outcomes, categories, nodes, bounds = zip(*parts, strict=True)
        joined = SearchOutput(
            np.concatenate(outcomes),
            np.concatenate(categories),
            np.concatenate(nodes),
            bounds_of(np.concatenate([np.diff(own) for own in bounds])),
        )
        return joined, np.array([len(own) for own in outcomes[1:]], np.int32)

    def _extend_one(
        self,
        grammar: Grammar,
        rootless: Grammar,
        settings: SearchSettings,
        given: SearchInput,
        best: SearchOutput,
        nbest: int,
    ) -> SearchOutput:
        """Each round finds every parse within its margin, so a spent budget only shortens the list."""
        outcome, n_words, counts = best.outcomes[0], len(best.categories), self._space.chart.counts[0]
        found, unused = new_output(nbest, nbest * n_words), new_output(1, 0)
        found.outcomes[:], found.categories[:n_words] = outcome, best.categories
        found.nodes[: len(best.nodes)], found.node_bounds[1] = best.nodes, len(best.nodes)
        width = WIDEST_BEAM if outcome["is_widened"] else settings.beam
        n_found, steps = 1, 0
        for margin in _MARGINS:
            max_cost = min(int(outcome["cost"]) + round(margin * UNITS_PER_NAT), UNREACHABLE - 1)
            terms = settings._replace(beam=width, max_steps=settings.max_steps - steps, max_cost=max_cost)
            search_batch(self._space, rootless, terms, given, unused, 0)
            if counts["steps"] < terms.max_steps:
                n_found = rank(self._space, self._ranking, grammar, terms, given, found, n_found)
            steps += int(counts["steps"])
            if n_found == nbest or steps >= settings.max_steps:
                break
        outcomes, node_bounds = found.outcomes[:n_found], found.node_bounds[: n_found + 1]
        # Rounds can settle attachment ties differently, by a few epsilon.
        outcomes["score"] -= (np.maximum.accumulate(outcomes["cost"]) - outcome["cost"]) / UNITS_PER_NAT
        outcomes["steps"][0] += steps
        outcomes["steps"][1:] = 0
        nodes = found.nodes[: node_bounds[-1]].copy()
        return SearchOutput(outcomes, found.categories[: n_found * n_words], nodes, node_bounds)

"""The default decoder."""

import math
import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.allowance import UNLIMITED, Allowance
from ccgparse.base.errors import InputError
from ccgparse.decoders import MAX_STEPS
from ccgparse.decoders.astar.batch import SearchWorkspace, search_batch
from ccgparse.decoders.astar.chart import new_chart
from ccgparse.decoders.astar.nbest import Ranker
from ccgparse.decoders.common.inputs import NO_LIMITS, WIDEST_BEAM, BatchSearch, SearchSettings, check_scores
from ccgparse.decoders.common.items import Trees
from ccgparse.decoders.common.lattice import UNITS_PER_NAT, new_lattice
from ccgparse.decoders.common.outputs import NODES_PER_WORD, SearchOutput, new_output
from ccgparse.decoders.common.rule_index import index_rules, with_roots
from ccgparse.decoders.constraints import constrain_beam, span_limits
from ccgparse.decoders.options import USUAL_SEARCH, Constraints, SearchOptions
from ccgparse.derivations import unifier
from ccgparse.derivations.results import MAX_WORDS, NONE, ParseBatch, RankedParses
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.tables import Tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, Scores
from ccgparse.text.batch import TokenBatch, bounds_of

_MOST_STEPS = 10_000_000


def load(name: str, folder: ModelFolder, tables: Tables) -> "AStarDecoder":
    return AStarDecoder(tables)


class AStarDecoder:
    """A* search and dependency extraction over one grammar. Calls from several threads take turns.

    `beam` is the share of a word's best probability that a tag needs in the first search. If that
    finds no parse, the second takes every tag that it was given. `epsilon` is attach-low's cost for
    one word of distance, which settles what the arcs leave tied. `max_steps` is the budget of each search.

    `decode` is `prepare`, `search` and `finish`. Other decoders put their own search in the middle.
    """

    labels: frozenset[str] = frozenset()

    def __init__(
        self,
        tables: Tables,
        *,
        beam: float = DEFAULT_BEAM,
        unary_penalty: float = 0.1,
        epsilon: float = 1e-6,
        max_steps: int = MAX_STEPS,
    ) -> None:
        if not 0 < beam <= 1:
            raise InputError(f"beam must be above 0 and at most 1, not {beam}")
        if not (0 <= unary_penalty <= 10 and 0 <= epsilon <= 0.01):
            raise InputError("unary_penalty must be from 0 to 10, and epsilon from 0 to 0.01")
        if not MAX_WORDS <= max_steps <= _MOST_STEPS:
            raise InputError(f"max_steps must be from {MAX_WORDS} to {_MOST_STEPS:,}, not {max_steps}")
        self._tables = tables
        self._grammar = index_rules(tables)
        self._settings = SearchSettings(
            _width(beam),
            round(unary_penalty * UNITS_PER_NAT),
            round(epsilon * UNITS_PER_NAT),
            int(max_steps),
        )
        max_nodes = NODES_PER_WORD * MAX_WORDS
        chart = new_chart(max_steps, len(tables.states))
        self.space = SearchWorkspace(
            chart,
            new_lattice(self._grammar),
            np.empty((MAX_WORDS + 2, 2), np.int64),
            Trees(chart.items, np.empty(max_nodes, np.int32), np.empty(max_nodes, np.int32)),
        )
        self._extraction_space = unifier.new_workspace(max_nodes, max(map(len, tables.category_names)))
        self._lock = threading.Lock()

    def decode(
        self,
        batch: TokenBatch,
        scores: Scores,
        options: SearchOptions = USUAL_SEARCH,
        constraints: Sequence[Constraints | None] | None = None,
        seconds: float = UNLIMITED,
    ) -> RankedParses:
        search = self.prepare(batch, scores, options, constraints)
        with self._lock:
            output = self.search(search, seconds)
            if options.nbest == 1:
                return self.finish(search, output)
            return self.finish(search, *self._ranker.extend(search, output, options.nbest, seconds))

    def prepare(
        self,
        batch: TokenBatch,
        scores: Scores,
        options: SearchOptions = USUAL_SEARCH,
        constraints: Sequence[Constraints | None] | None = None,
    ) -> BatchSearch:
        check_scores(batch, scores, len(self._tables.tags))
        grammar, settings, limits = self._grammar, self._settings, NO_LIMITS
        if options.roots is not None:
            options.check(self._tables)
            grammar = with_roots(grammar, [self._root_ids.get(root, NONE) for root in options.roots])
        if options.beam is not None:
            settings = settings._replace(beam=_width(options.beam))
        if constraints is not None:
            scores = constrain_beam(scores, batch.lengths.tolist(), constraints, self._tables)
            limits = span_limits(batch.lengths.tolist(), constraints)
        return BatchSearch(grammar, settings, batch, scores, limits)

    def search(self, search: BatchSearch, seconds: float = UNLIMITED) -> SearchOutput:
        batch, given, allowance, done = search.batch, search.arrays(), Allowance(seconds), 0
        output = new_output(batch.n_sentences, batch.n_words)
        while done < batch.n_sentences and allowance.admits(done):
            done = search_batch(self.space, search.grammar, search.settings, given, output, done)
        return output.first(done, batch)

    def finish(
        self, search: BatchSearch, output: SearchOutput, counts: NDArray[np.int32] | None = None
    ) -> RankedParses:
        """Read off the dependencies. Sentence i has `counts[i]` parses, or else one."""
        batch, scores = search.batch, search.scores
        bounds = np.arange(len(output.outcomes if counts is None else counts) + 1, dtype=np.int32)
        rows = bounds[:-1]
        if counts is not None:
            rows, bounds = np.repeat(rows, counts), bounds_of(counts)
        if counts is not None or len(rows) < batch.n_sentences:
            batch, scores = batch.take(rows), scores.take(batch.words_of(rows))
        return RankedParses(batch, scores, self._extract(output), rows, bounds)

    @cached_property
    def _root_ids(self) -> dict[str, int]:
        states, names = self._tables.states, self._tables.category_names
        roots = states["category"][states["is_root"] != 0].tolist()
        return {parse_category(names[root]).text: root for root in roots}

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self.space, self._extraction_space, self._tables.templates)

    def _extract(self, output: SearchOutput) -> ParseBatch:
        nodes = output.nodes[: output.node_bounds[-1]]
        found, bounds = unifier.extract(
            self._extraction_space, self._tables.templates, nodes, output.node_bounds
        )
        return ParseBatch(
            status=output.outcomes["status"].astype(np.uint8),
            root=output.outcomes["root"].copy(),
            score=output.outcomes["score"].copy(),
            steps=output.outcomes["steps"].copy(),
            categories=output.categories,
            dependency_bounds=bounds,
            dependency_head=found["head"].astype(np.int16),
            dependency_slot=found["slot"].astype(np.uint8),
            dependency_argument=found["argument"].astype(np.int16),
            dependency_long_range=found["long_range"].astype(np.bool_),
            node_bounds=output.node_bounds,
            node_category=nodes["category"].copy(),
            node_rule=nodes["rule"].astype(np.int8),
            node_left=nodes["left"].copy(),
            node_right=nodes["right"].copy(),
            node_head_is_left=nodes["head_is_left"].astype(np.bool_),
        )


def _width(beam: float) -> float:
    return min(-math.log(beam), WIDEST_BEAM)

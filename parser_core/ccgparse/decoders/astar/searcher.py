"""From a batch's supertag scores to its parses."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.decoders.astar.batch import (
    NODES_PER_WORD,
    WIDEST_BEAM,
    Input,
    Output,
    Settings,
    Workspace,
    new_output,
    search_batch,
)
from ccgparse.decoders.astar.chart import new_chart
from ccgparse.decoders.astar.nbest import Ranker
from ccgparse.decoders.astar.rule_index import Grammar, index_rules, with_roots
from ccgparse.decoders.astar.sentence import MAX_WORDS, UNITS_PER_NAT, new_sentence
from ccgparse.decoders.constraints import constrain_beam, span_limits
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.derivations import unifier
from ccgparse.derivations.results import NONE, ParseBatch, RankedParses, Status
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.tables import Tables
from ccgparse.model.scores import DEFAULT_BEAM, WIDE_BEAM, Scores
from ccgparse.text.batch import TokenBatch, bounds_of

__all__ = ["MAX_WORDS", "Searcher"]

Retag = Callable[[TokenBatch, float], Scores]

_MOST_STEPS = 10_000_000
NO_LIMITS = np.empty((0, 2), np.uint8)


class Searcher:
    """A* search and dependency extraction over one grammar. Calls from several threads take turns.

    `beam` is the share of a word's best probability that a tag needs in the first search. If that
    finds no parse, the second takes every tag that it was given. `epsilon` is attach-low's cost for
    one word of distance, and `max_steps` the budget of each search.
    """

    labels: frozenset[str] = frozenset()  # those that the scores must carry

    def __init__(
        self,
        tables: Tables,
        *,
        beam: float = DEFAULT_BEAM,
        unary_penalty: float = 0.1,
        epsilon: float = 1e-6,
        max_steps: int = 1_000_000,
    ) -> None:
        if not 0 < beam <= 1:
            raise InputError(f"beam must be above 0 and at most 1, not {beam}")
        if not (0 <= unary_penalty <= 10 and 0 <= epsilon <= 0.01):
            raise InputError("unary_penalty must be from 0 to 10, and epsilon from 0 to 0.01")
        if not MAX_WORDS <= max_steps <= _MOST_STEPS:
            raise InputError(f"max_steps must be from {MAX_WORDS} to {_MOST_STEPS:,}, not {max_steps}")
        self._tables = tables
        self._grammar = index_rules(tables)
        self._settings = Settings(
            _width(beam),
            round(unary_penalty * UNITS_PER_NAT),
            round(epsilon * UNITS_PER_NAT),
            int(max_steps),
        )
        max_nodes = NODES_PER_WORD * MAX_WORDS
        self._space = Workspace(
            new_chart(max_steps),
            new_sentence(len(tables.tags), len(tables.contexts)),
            np.empty((MAX_WORDS + 2, 2), np.int64),
            np.empty(max_nodes, np.int32),
            np.empty(max_nodes, np.int32),
        )
        self._extraction_space = unifier.new_workspace(max_nodes, max(map(len, tables.category_names)))
        self._lock = threading.Lock()

    def parse(self, batch: TokenBatch, scores: Scores, retag: Retag | None = None) -> ParseBatch:
        """Parse each sentence from its words' tags. Sentences have no effect on one another.

        `retag(sentences, WIDE_BEAM)`, such as a tagger's `tag`, is asked for more tags for the few
        sentences whose beam holds no parse. That is cheaper than a wide beam for all.
        """
        with self._lock:
            output = self._search(batch, scores)
            outcomes = output.outcomes
            failed = (outcomes["status"] == Status.FRAGMENTS) & (outcomes["steps"] < self._settings.max_steps)
            if retag and failed.any():
                again = batch.take(np.flatnonzero(failed))
                output = replace_results(output, batch, failed, self._search(again, retag(again, WIDE_BEAM)))
            return self._extract(output)

    def parse_with(
        self,
        batch: TokenBatch,
        scores: Scores,
        options: SearchOptions,
        constraints: Sequence[Constraints | None] | None = None,
    ) -> RankedParses:
        """Parse under a request's options and, if given, one entry of `constraints` for each sentence."""
        self._check(batch, scores)
        grammar, settings, limits = self._grammar, self._settings, NO_LIMITS
        if options.roots is not None:
            options.check(self._tables)
            grammar = with_roots(grammar, [self._root_ids.get(root, NONE) for root in options.roots])
        if options.beam is not None:
            settings = settings._replace(beam=_width(options.beam))
        if constraints is not None:
            scores = constrain_beam(scores, batch.lengths.tolist(), constraints, self._tables)
            limits = span_limits(batch.lengths.tolist(), constraints)
        counts = np.ones(batch.n_sentences, np.int32)
        with self._lock:
            output = self._run(grammar, settings, batch, scores, limits)
            if options.nbest > 1:
                given = kernel_input(batch, scores, limits)
                output, counts = self._ranker.extend(grammar, settings, given, output, options.nbest)
            parses = self._extract(output)
        rows = np.repeat(np.arange(batch.n_sentences, dtype=np.int32), counts)
        if len(rows) > batch.n_sentences:
            batch, scores = batch.take(rows), scores.take(batch.words_of(rows))
        return RankedParses(batch, scores, parses, rows, bounds_of(counts))

    @cached_property
    def _root_ids(self) -> dict[str, int]:
        states, names = self._tables.states, self._tables.category_names
        roots = states["category"][states["is_root"] != 0].tolist()
        return {parse_category(names[root]).text: root for root in roots}

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self._space, self._extraction_space, self._tables.templates)

    def _extract(self, output: Output) -> ParseBatch:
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

    def _search(self, batch: TokenBatch, scores: Scores) -> Output:
        self._check(batch, scores)
        return self._run(self._grammar, self._settings, batch, scores, NO_LIMITS)

    def _run(
        self,
        grammar: Grammar,
        settings: Settings,
        batch: TokenBatch,
        scores: Scores,
        limits: NDArray[np.uint8],
    ) -> Output:
        output = new_output(batch.n_sentences, batch.n_words)
        search_batch(self._space, grammar, settings, kernel_input(batch, scores, limits), output)
        return output

    def _check(self, batch: TokenBatch, scores: Scores) -> None:
        """The kernels do not check their indices."""
        n_tags = len(self._tables.tags)
        if len(scores.categories.bounds) != batch.n_words + 1:
            raise InputError(
                f"the beam is for {len(scores.categories.sizes)} words, and the batch has {batch.n_words}"
            )
        if not batch.n_words:
            return
        sizes = scores.categories.bounds[1:] - scores.categories.bounds[:-1]
        fits = scores.categories.bounds[0] >= 0 and scores.categories.bounds[-1] <= len(
            scores.categories.numbers
        ) == len(scores.categories.scores)
        if not (fits and sizes.min() >= 1 and sizes.max() <= n_tags):
            raise InputError(f"the beam must give each word from 1 to {n_tags} tags, each with a score")
        if scores.categories.numbers.min() < 0 or scores.categories.numbers.max() >= n_tags:
            raise InputError(f"the beam has a tag outside the grammar's {n_tags}")


def _width(beam: float) -> float:
    return min(-math.log(beam), WIDEST_BEAM)


def kernel_input(batch: TokenBatch, scores: Scores, limits: NDArray[np.uint8]) -> Input:
    given = (
        batch.text,
        batch.word_bounds,
        batch.sentence_bounds,
        scores.categories.numbers,
        scores.categories.scores,
        scores.categories.bounds,
    )
    return Input(*map(_read_only, (*given, limits)))


def replace_results(output: Output, batch: TokenBatch, chosen: NDArray[np.bool_], new: Output) -> Output:
    """Put the results of a second search in the place of the chosen sentences' first."""
    new.outcomes["steps"] += output.outcomes["steps"][chosen]
    output.outcomes[chosen] = new.outcomes
    output.categories[np.repeat(chosen, batch.lengths)] = new.categories
    sizes = np.diff(output.node_bounds)
    kept = output.nodes[: output.node_bounds[-1]][np.repeat(~chosen, sizes)]
    sizes[chosen] = np.diff(new.node_bounds)
    is_new = np.repeat(chosen, sizes)
    nodes = np.empty(len(is_new), unifier.NODE)
    nodes[is_new], nodes[~is_new] = new.nodes[: new.node_bounds[-1]], kept
    return output._replace(nodes=nodes, node_bounds=bounds_of(sizes))


def _read_only(array: Any) -> Any:
    """Numba would compile the search again for each mix of read-only and writable arrays."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view

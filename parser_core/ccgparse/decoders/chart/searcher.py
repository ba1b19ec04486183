"""The searchers behind `--decoder cky` and `--decoder combined`."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.decoders.astar.batch import Output, Settings, new_output
from ccgparse.decoders.astar.rule_index import Grammar
from ccgparse.decoders.astar.searcher import (
    MAX_WORDS,
    NO_LIMITS,
    Retag,
    Searcher,
    kernel_input,
    replace_results,
)
from ccgparse.decoders.chart.best_first import new_queue, search_chart
from ccgparse.decoders.chart.features import MOST_KEYS, Scorer, category_hashes, describe_words, weight_table
from ccgparse.decoders.chart.forest import Forest
from ccgparse.decoders.chart.lexicalised import fill_chart, new_chart
from ccgparse.decoders.chart.model import ParseModel, load_parse_model, require_decoder
from ccgparse.decoders.chart.packing import ADAPTIVE_BEAMS, LEAST_MARGIN, Packer, Task
from ccgparse.decoders.chart.scoring import Problem
from ccgparse.decoders.chart.trees import choose_edges, write_parse
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.derivations.results import ParseBatch, RankedParses, Status
from ccgparse.grammar.tables import Tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import POS, Scores
from ccgparse.text.batch import TokenBatch

MARGIN = 3.0  # in nats of supertag score; a wider one is slower and no more accurate
MAX_EDGES = 1_000_000
MAX_WAYS = 100_000
# Beside a parse model, attach-low and its kin are a prior. Without one they only break ties.
_ATTACHMENT_PRIOR, _ATTACHMENT_TIES = 0.02, 1e-6

NO_FEATURES = ParseModel(
    decoder="combined", keys=np.empty(0, np.uint32), weights=np.empty(0, np.float32), tagger_weight=1.0
)


def searcher_for(folder: ModelFolder, tables: Tables, decoder: str) -> Searcher:
    if decoder == "astar":
        return Searcher(tables)
    require_decoder(folder.path, decoder)
    return ChartSearcher(tables, load_parse_model(folder.path, decoder), folder.pos_tags)


class ChartSearcher(Searcher):
    """Decodes packed forests. A sentence with no parse, or too many, gets the default search's result.

    With no model it is adaptive CKY on supertag scores. A "cky" model scores the first of `beams` that
    has a parse, by Viterbi. A "combined" model scores the parses within `margin` of the best by
    supertags, by A*, or by Viterbi if `exhaustive`. `attach_high` reverses the default's attach-low.
    """

    def __init__(
        self,
        tables: Tables,
        model: ParseModel | None = None,
        pos_tags: Sequence[str] = (),
        *,
        exhaustive: bool = False,
        attach_high: bool = False,
        beams: Sequence[float] = ADAPTIVE_BEAMS,
        margin: float = MARGIN,
        max_ways: int = MAX_WAYS,
    ) -> None:
        super().__init__(tables)
        attachment_weight = _ATTACHMENT_PRIOR
        if model is None and attach_high:
            model, margin, attachment_weight, exhaustive = NO_FEATURES, LEAST_MARGIN, _ATTACHMENT_TIES, True
        self.labels = frozenset([POS] if model and pos_tags else [])
        self._model, self._pos_tags = model, pos_tags if model else ()
        self._beams, self._margin = beams, margin
        self._packer = Packer(self._space.sentence, len(tables.states), MAX_EDGES, max_ways)
        if model is not None:
            self.chart = new_chart(max_ways, max(map(len, tables.category_names)))
            self._queue = None if exhaustive or model.decoder == "cky" else new_queue(max_ways)
            self.scorer = Scorer(
                weight_table(model.keys, model.weights),
                category_hashes(tables),
                np.empty(MOST_KEYS, np.uint32),
                float(model.tagger_weight),
                attachment_weight,
                attach_high,
            )

    def parse(self, batch: TokenBatch, scores: Scores, retag: Retag | None = None) -> ParseBatch:
        """A second beam from `retag` would have no POS, so give the wide beam at once."""
        return super().parse(batch, scores, None if self.labels else retag)

    def parse_with(
        self,
        batch: TokenBatch,
        scores: Scores,
        options: SearchOptions,
        constraints: Sequence[Constraints | None] | None = None,
    ) -> RankedParses:
        if options.nbest > 1:
            raise InputError("nbest above 1 needs the astar decoder")
        return super().parse_with(batch, scores, options, constraints)

    def problems(self, batch: TokenBatch, scores: Scores) -> Iterator[tuple[int, Problem]]:
        """Search each sentence in turn, and yield those with a parse while `chart` holds them."""
        self._check(batch, scores)
        return self._problems(self._grammar, self._settings, batch, scores, NO_LIMITS)

    def _run(
        self,
        grammar: Grammar,
        settings: Settings,
        batch: TokenBatch,
        scores: Scores,
        limits: NDArray[np.uint8],
    ) -> Output:
        output, given = new_output(batch.n_sentences, batch.n_words), kernel_input(batch, scores, limits)
        is_left, written = np.ones(batch.n_sentences, np.bool_), 0
        for number, forest in self._best_forests(grammar, settings, batch, scores, limits):
            output.node_bounds[number] = written
            write_parse(forest, self._space, grammar, given, number, output)
            output.outcomes[number]["steps"] = forest.counts[0]["edges"]
            is_left[number], written = False, output.node_bounds[number + 1]
        np.maximum.accumulate(output.node_bounds, out=output.node_bounds)
        if not is_left.any():
            return output
        left = np.flatnonzero(is_left).astype(np.int32)
        if len(limits):
            limits = limits[np.repeat(is_left, batch.lengths)]
        scores = scores.take(batch.words_of(left))
        return replace_results(
            output, batch, is_left, super()._run(grammar, settings, batch.take(left), scores, limits)
        )

    def _best_forests(
        self,
        grammar: Grammar,
        settings: Settings,
        batch: TokenBatch,
        scores: Scores,
        limits: NDArray[np.uint8],
    ) -> Iterator[tuple[int, Forest]]:
        """Each sentence's forest, with the chosen parse as its nodes' best edges."""
        if self._model is None:
            for task in _tasks(grammar, settings, batch, scores, limits):
                if forest := self._packer.best_by_supertags(task):
                    yield task.number, forest
            return
        for number, problem in self._problems(grammar, settings, batch, scores, limits):
            choose_edges(self.chart, problem.forest, self._space.stack)
            yield number, problem.forest

    def _problems(
        self,
        grammar: Grammar,
        settings: Settings,
        batch: TokenBatch,
        scores: Scores,
        limits: NDArray[np.uint8],
    ) -> Iterator[tuple[int, Problem]]:
        assert self._model
        if self.labels and (len(scores.pos) != batch.n_words or (scores.pos >= len(self._pos_tags)).any()):
            raise InputError("the parse model needs a part of speech for each word")
        words, firsts = describe_words(batch, scores.pos, self._pos_tags), batch.sentence_bounds.tolist()
        is_adaptive = self._model.decoder == "cky"
        plain = None if is_adaptive else super()._run(grammar, settings, batch, scores, limits).outcomes
        for task in _tasks(grammar, settings, batch, scores, limits):
            if plain is None:
                forests = self._packer.adaptive(task, self._beams)
            elif plain[task.number]["status"] == Status.PARSED:
                forests = self._packer.near_best(task, plain[task.number], self._margin)
            else:
                continue
            own = words[firsts[task.number] : firsts[task.number + 1] + 1]
            for forest in forests:
                problem = Problem(
                    forest,
                    self._space.sentence,
                    own,
                    grammar,
                    self._tables.templates,
                    self.scorer,
                    settings.unary_penalty,
                )
                if self._solve(problem):
                    yield task.number, problem
                    break

    def _solve(self, problem: Problem) -> bool:
        if self._queue is None:
            return fill_chart(self.chart, problem)
        return search_chart(self.chart, self._queue, problem)


def _tasks(
    grammar: Grammar, settings: Settings, batch: TokenBatch, scores: Scores, limits: NDArray[np.uint8]
) -> Iterator[Task]:
    """The sentences that can be searched."""
    given = kernel_input(batch, scores, limits)
    unscored = np.cumsum(np.append(0, ~np.isfinite(scores.categories.scores[scores.categories.bounds[:-1]])))[
        batch.sentence_bounds
    ]
    fits = (batch.lengths > 0) & (batch.lengths <= MAX_WORDS) & (np.diff(unscored) == 0)
    for number, n_words in zip(np.flatnonzero(fits).tolist(), batch.lengths[fits].tolist(), strict=True):
        yield Task(grammar, settings, given, number, n_words)

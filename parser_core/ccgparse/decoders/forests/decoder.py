"""What runs behind `--decoder cky` and `--decoder combined`."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.allowance import UNLIMITED, Allowance
from ccgparse.base.errors import InputError
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.common.inputs import BatchSearch
from ccgparse.decoders.common.outputs import SearchOutput, new_output
from ccgparse.decoders.forests.best_first import new_queue, search_chart
from ccgparse.decoders.forests.feature_keys import (
    MOST_KEYS,
    Scorer,
    category_hashes,
    describe_words,
    weight_table,
)
from ccgparse.decoders.forests.forest import Forest
from ccgparse.decoders.forests.lexicalised import fill_chart, new_chart
from ccgparse.decoders.forests.model import ParseModel, load_parse_model
from ccgparse.decoders.forests.packing import ADAPTIVE_BEAMS, LEAST_MARGIN, Packer, SentenceSearch
from ccgparse.decoders.forests.scoring import Problem
from ccgparse.decoders.forests.trees import choose_edges, write_parse
from ccgparse.decoders.options import USUAL_SEARCH, Constraints, SearchOptions
from ccgparse.derivations.results import MAX_WORDS, RankedParses, Status
from ccgparse.derivations.unifier import NODE
from ccgparse.grammar.tables import Tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import POS, Scores
from ccgparse.text.batch import TokenBatch, bounds_of

MARGIN = 3.0  # in nats of the tagger's scores; a wider one is slower and no more accurate
MAX_EDGES = 1_000_000
MAX_WAYS = 100_000
# Beside a parse model, attach-low and its kin are a prior. Without one they only break ties.
_ATTACHMENT_PRIOR, _ATTACHMENT_TIES = 0.02, 1e-6

NO_FEATURES = ParseModel(
    decoder="combined", keys=np.empty(0, np.uint32), weights=np.empty(0, np.float32), tagger_weight=1.0
)


def load(name: str, folder: ModelFolder, tables: Tables) -> "ChartDecoder":
    return ChartDecoder(tables, load_parse_model(folder.path, name), folder.pos_tags)


class ChartDecoder:
    """Decodes packed forests. A sentence with no parse, or too many, gets the default search's result.

    With no model it is adaptive CKY on the tagger's scores. A "cky" model scores the first of `beams`
    that has a parse, by Viterbi. A "combined" model scores the parses within `margin` of the best by the
    tagger, by A*, or by Viterbi if `exhaustive`. `attach_high` reverses the default's attach-low.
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
        self._astar, self._templates, self._lock = AStarDecoder(tables), tables.templates, threading.Lock()
        self._lattice, self._trees = self._astar.space.lattice, self._astar.space.trees
        attachment_weight = _ATTACHMENT_PRIOR
        if model is None and attach_high:
            model, margin, attachment_weight, exhaustive = NO_FEATURES, LEAST_MARGIN, _ATTACHMENT_TIES, True
        self.labels = frozenset([POS] if model and pos_tags else [])
        self._model, self._pos_tags = model, pos_tags if model else ()
        self._beams, self._margin = beams, margin
        self._packer = Packer(self._lattice, len(tables.states), MAX_EDGES, max_ways)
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

    def decode(
        self,
        batch: TokenBatch,
        scores: Scores,
        options: SearchOptions = USUAL_SEARCH,
        constraints: Sequence[Constraints | None] | None = None,
        seconds: float = UNLIMITED,
    ) -> RankedParses:
        if options.nbest > 1:
            raise InputError("a chart decoder finds one parse, so nbest must be 1")
        search = self._astar.prepare(batch, scores, options, constraints)
        with self._lock:
            return self._astar.finish(search, self._search(search, seconds))

    def problems(self, batch: TokenBatch, scores: Scores) -> Iterator[tuple[int, Problem]]:
        """Search each sentence in turn, and yield those with a parse while `chart` holds them."""
        search = self._astar.prepare(batch, scores)
        return self._problems(search, _searchable(search), self._plain_search(search, UNLIMITED))

    def _search(self, search: BatchSearch, seconds: float) -> SearchOutput:
        plain = self._plain_search(search, seconds)
        if plain and len(plain.outcomes) < search.batch.n_sentences:
            search = search.take(np.arange(len(plain.outcomes)))
        batch, given, allowance = search.batch, search.arrays(), Allowance(seconds)
        output = new_output(batch.n_sentences, batch.n_words)
        is_left, written = np.ones(batch.n_sentences, np.bool_), 0
        tasks = takewhile(lambda task: allowance.admits(task.number), _searchable(search))
        for number, forest in self._best_forests(search, tasks, plain):
            output.node_bounds[number] = written
            write_parse(forest, self._trees, search.grammar, given, number, output)
            output.outcomes[number]["steps"] = forest.counts[0]["edges"]
            is_left[number], written = False, output.node_bounds[number + 1]
        np.maximum.accumulate(output.node_bounds, out=output.node_bounds)
        count = allowance.stop or batch.n_sentences
        is_left[count:] = False
        if not len(left := np.flatnonzero(is_left)):
            return output.first(count, batch)
        new = plain.where(is_left, batch) if plain else self._astar.search(search.take(left), seconds)
        count = count if len(new.outcomes) == len(left) else left[len(new.outcomes)]
        return _fill_in(output.first(count, batch), batch.lengths[:count], is_left[:count], new)

    def _plain_search(self, search: BatchSearch, seconds: float) -> SearchOutput | None:
        """The default search's parses, if the forests are to hold those near them."""
        if self._model is None or self._model.decoder == "cky":
            return None
        return self._astar.search(search, seconds)

    def _best_forests(
        self, search: BatchSearch, tasks: Iterable[SentenceSearch], plain: SearchOutput | None
    ) -> Iterator[tuple[int, Forest]]:
        """Each sentence's forest, with the chosen parse as its nodes' best edges."""
        if self._model is None:
            for task in tasks:
                if forest := self._packer.best_by_supertags(task):
                    yield task.number, forest
            return
        for number, problem in self._problems(search, tasks, plain):
            choose_edges(self.chart, problem.forest, self._trees.stack)
            yield number, problem.forest

    def _problems(
        self, search: BatchSearch, tasks: Iterable[SentenceSearch], plain: SearchOutput | None
    ) -> Iterator[tuple[int, Problem]]:
        assert self._model
        grammar, settings, batch, scores, _ = search
        if self.labels and (len(scores.pos) != batch.n_words or (scores.pos >= len(self._pos_tags)).any()):
            raise InputError("the parse model needs a part of speech for each word")
        words, firsts = describe_words(batch, scores.pos, self._pos_tags), batch.sentence_bounds.tolist()
        for task in tasks:
            if plain is None:
                forests = self._packer.adaptive(task, self._beams)
            elif plain.outcomes[task.number]["status"] == Status.PARSED:
                forests = self._packer.near_best(task, plain.outcomes[task.number], self._margin)
            else:
                continue
            own = words[firsts[task.number] : firsts[task.number + 1] + 1]
            for forest in forests:
                problem = Problem(
                    forest,
                    self._lattice,
                    own,
                    grammar,
                    self._templates,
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


def _searchable(search: BatchSearch) -> Iterator[SentenceSearch]:
    batch, given = search.batch, search.arrays()
    best = [lists.scores[lists.bounds[:-1]] for lists in search.scores.lists.values()]
    unscored = bounds_of(~np.isfinite(best).all(axis=0))[batch.sentence_bounds]
    fits = (batch.lengths > 0) & (batch.lengths <= MAX_WORDS) & (np.diff(unscored) == 0)
    for number, n_words in zip(np.flatnonzero(fits).tolist(), batch.lengths[fits].tolist(), strict=True):
        yield SentenceSearch(search.grammar, search.settings, given, number, n_words)


def _fill_in(
    output: SearchOutput, lengths: NDArray[np.int32], chosen: NDArray[np.bool_], new: SearchOutput
) -> SearchOutput:
    """Give the chosen sentences, which have no results yet, those of another search."""
    output.outcomes[chosen] = new.outcomes
    output.categories[np.repeat(chosen, lengths)] = new.categories
    sizes = np.diff(output.node_bounds)
    kept = output.nodes[: output.node_bounds[-1]]
    sizes[chosen] = np.diff(new.node_bounds)
    is_new = np.repeat(chosen, sizes)
    nodes = np.empty(len(is_new), NODE)
    nodes[is_new], nodes[~is_new] = new.nodes[: new.node_bounds[-1]], kept
    return output._replace(nodes=nodes, node_bounds=bounds_of(sizes))

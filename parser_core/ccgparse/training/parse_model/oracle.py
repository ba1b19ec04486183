"""The best attachments that the default parser's supertags allow."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.decoders.astar.batch import Settings
from ccgparse.decoders.astar.rule_index import Grammar
from ccgparse.decoders.astar.searcher import Searcher
from ccgparse.decoders.chart.scoring import Problem
from ccgparse.decoders.chart.searcher import NO_FEATURES, ChartSearcher
from ccgparse.derivations.results import NONE
from ccgparse.evaluation.analysis import Gold
from ccgparse.grammar.tables import Tables
from ccgparse.model.scores import Scores, ShortLists
from ccgparse.text.batch import TokenBatch
from ccgparse.training.parse_model.expectations import viterbi
from ccgparse.training.parse_model.gold import GoldMarker


class OracleSearcher(ChartSearcher):
    """Of the parses with the supertags that A* chooses, gives one with the most right less wrong links."""

    def __init__(self, tables: Tables, golds: Sequence[Gold]) -> None:
        super().__init__(tables, NO_FEATURES, exhaustive=True, margin=math.inf)
        self._golds = {tuple(gold.words): gold for gold in golds}
        self._marker = GoldMarker(tables, self.chart)

    def _problems(
        self,
        grammar: Grammar,
        settings: Settings,
        batch: TokenBatch,
        scores: Scores,
        limits: NDArray[np.uint8],
    ) -> Iterator[tuple[int, Problem]]:
        chosen = Searcher._run(self, grammar, settings, batch, scores, limits).categories
        tags = np.where(chosen == NONE, scores.categories.best, chosen)
        fixed = scores.with_categories(ShortLists.certain(tags))
        for number, problem in super()._problems(grammar, settings, batch, fixed, limits):
            viterbi(self.chart, self._marker.mark(problem.forest, self._golds[tuple(batch.words(number))]))
            yield number, problem

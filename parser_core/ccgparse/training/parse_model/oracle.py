"""The best attachments that the default parser's supertags allow."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ccgparse.decoders.astar.inputs import BatchSearch
from ccgparse.decoders.chart.decoder import NO_FEATURES, ChartDecoder
from ccgparse.decoders.chart.scoring import Problem
from ccgparse.derivations.results import NONE
from ccgparse.evaluation.analysis import Gold
from ccgparse.grammar.tables import Tables
from ccgparse.model.scores import ShortLists
from ccgparse.training.parse_model.expectations import viterbi
from ccgparse.training.parse_model.gold import GoldMarker


class OracleDecoder(ChartDecoder):
    """Of the parses with the supertags that A* chooses, gives one with the most right less wrong links."""

    def __init__(self, tables: Tables, golds: Sequence[Gold]) -> None:
        super().__init__(tables, NO_FEATURES, exhaustive=True, margin=math.inf)
        self._golds = {tuple(gold.words): gold for gold in golds}
        self._marker = GoldMarker(tables, self.chart)

    def _problems(self, search: BatchSearch) -> Iterator[tuple[int, Problem]]:
        batch, scores, chosen = search.batch, search.scores, self._astar.search(search).categories
        tags = np.where(chosen == NONE, scores.categories.best, chosen)
        fixed = search._replace(scores=scores.with_categories(ShortLists.certain(tags)))
        for number, problem in super()._problems(fixed):
            viterbi(self.chart, self._marker.mark(problem.forest, self._golds[tuple(batch.words(number))]))
            yield number, problem

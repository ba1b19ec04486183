"""The best attachments that the default parser's supertags allow."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ccgparse.decoders.common.inputs import BatchSearch
from ccgparse.decoders.common.outputs import SearchOutput
from ccgparse.decoders.forests.decoder import NO_FEATURES, ChartDecoder
from ccgparse.decoders.forests.packing import SentenceSearch
from ccgparse.decoders.forests.scoring import Problem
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

    def _search(self, search: BatchSearch, seconds: float) -> SearchOutput:
        scores, chosen = search.scores, self._astar.search(search).categories
        tags = np.where(chosen == NONE, scores.categories.best, chosen)
        return super()._search(
            search._replace(scores=scores.with_categories(ShortLists.certain(tags))), seconds
        )

    def _problems(
        self, search: BatchSearch, tasks: Iterable[SentenceSearch], plain: SearchOutput | None
    ) -> Iterator[tuple[int, Problem]]:
        for number, problem in super()._problems(search, tasks, plain):
            gold = self._golds[tuple(search.batch.words(number))]
            viterbi(self.chart, self._marker.mark(problem.forest, gold))
            yield number, problem

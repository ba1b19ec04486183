"""The best attachments that the default parser's supertags allow."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.decoders.scoring import Problem
from ccgparse.decoders.searcher import NO_FEATURES, ChartSearcher
from ccgparse.evaluation.analysis import Gold
from ccgparse.grammar.tables import Tables
from ccgparse.search.batch import Settings
from ccgparse.search.results import NONE
from ccgparse.search.rule_index import Grammar
from ccgparse.search.searcher import Searcher
from ccgparse.tagger.beam import Beam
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
        self, grammar: Grammar, settings: Settings, batch: TokenBatch, beam: Beam, limits: NDArray[np.uint8]
    ) -> Iterator[tuple[int, Problem]]:
        chosen = Searcher._run(self, grammar, settings, batch, beam, limits).categories
        tags = np.where(chosen == NONE, beam.tags[beam.bounds[:-1]], chosen)
        fixed = Beam(
            tags, np.zeros(len(tags), np.float32), np.arange(len(tags) + 1, dtype=np.int32), beam.pos
        )
        for number, problem in super()._problems(grammar, settings, batch, fixed, limits):
            viterbi(self.chart, self._marker.mark(problem.forest, self._golds[tuple(batch.words(number))]))
            yield number, problem

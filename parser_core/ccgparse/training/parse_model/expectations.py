"""Feature counts over a chart: those of its best parse, or their expectation by inside-outside.

Both are gathered as a *share* for each way, so a difference of counts needs each way's features once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.decoders.common.items import NULL_ROW
from ccgparse.decoders.forests.feature_keys import MOST_KEYS, dependency_keys
from ccgparse.decoders.forests.forest import GOAL
from ccgparse.decoders.forests.lexicalised import HeadedChart
from ccgparse.decoders.forests.scoring import Problem, step_keys
from ccgparse.decoders.forests.valency import members

_ITEM = np.dtype([("inside", np.float64), ("share", np.float64)])
_COUNT = np.dtype([("key", np.uint32), ("value", np.float64)], align=True)


class Usage(NamedTuple):
    """How much a set of parses uses each item and way of a chart."""

    items: NDArray[np.void]
    shares: NDArray[np.float64]  # by way


class FeatureCounter:
    """Sums, with signs, the feature counts of sets of parses in one filled chart."""

    def __init__(self, chart: HeadedChart, least_share: float = 1e-4) -> None:
        self._chart = chart
        self._least_share = least_share
        self._usage = Usage(np.zeros(len(chart.items), _ITEM), np.zeros(len(chart.ways)))
        self._counts = np.empty(MOST_KEYS * 1024, _COUNT)
        self.every_way = np.ones(len(chart.ways), np.bool_)

    def add_expectation(self, allowed: NDArray[np.bool_], sign: float) -> float:
        """Add the expected counts among the parses of the allowed ways. Return their log partition sum."""
        return _inside_outside(self._chart, self._usage, allowed, sign)

    def add_best(self, allowed: NDArray[np.bool_], sign: float) -> float:
        """Add the counts of the best parse of the allowed ways, and return its score."""
        score = viterbi(self._chart, allowed)
        _follow_best(self._chart, self._usage, sign)
        return score

    def take(self, problem: Problem) -> NDArray[np.void]:
        """The sum so far, as keys and values in which a key may repeat. The next sum starts from 0."""
        arguments = (self._chart, problem, self._usage.shares, self._least_share)
        while (size := _list_counts(*arguments, self._counts)) > len(self._counts):
            self._counts = np.empty(2 * size, _COUNT)
        self._usage.shares[: self._chart.counts[0]["ways"] + 1] = 0
        return self._counts[:size]


@kernel
def viterbi(chart: HeadedChart, allowed: NDArray[np.bool_]) -> float:
    """Give each item its best subtree among the allowed ways, and return the goal's score."""
    items = chart.items
    for index in range(1, chart.counts[0]["items"] + 1):
        items[index]["score"] = -np.inf
    for index in range(1, chart.counts[0]["ways"] + 1):
        way = chart.ways[index]
        score = way["score"] + items[way["left"]]["score"] + items[way["right"]]["score"]
        if allowed[index] and score > items[way["parent"]]["score"]:
            items[way["parent"]]["score"], items[way["parent"]]["best_way"] = score, index
    return items[GOAL]["score"]


@kernel
def _follow_best(chart: HeadedChart, usage: Usage, sign: float) -> None:
    for index in range(chart.counts[0]["items"] + 1):
        usage.items[index]["share"] = index == GOAL
    for index in range(chart.counts[0]["ways"], 0, -1):
        way = chart.ways[index]
        if usage.items[way["parent"]]["share"] and chart.items[way["parent"]]["best_way"] == index:
            usage.shares[index] += sign
            usage.items[way["left"]]["share"] = usage.items[way["right"]]["share"] = 1


@kernel
def _inside_outside(chart: HeadedChart, usage: Usage, allowed: NDArray[np.bool_], sign: float) -> float:
    """Inside sums are logarithms. The outside pass hands each item's probability down to its ways."""
    items = usage.items
    for index in range(chart.counts[0]["items"] + 1):
        items[index]["inside"] = 0.0 if index == NULL_ROW else -np.inf
        items[index]["share"] = index == GOAL
    for index in range(1, chart.counts[0]["ways"] + 1):
        if allowed[index]:
            parent = items[chart.ways[index]["parent"]]
            parent["inside"] = np.logaddexp(parent["inside"], _inside_through(items, chart.ways[index]))
    for index in range(chart.counts[0]["ways"], 0, -1):
        way = chart.ways[index]
        parent = items[way["parent"]]
        if allowed[index] and parent["share"] > 0:
            share = parent["share"] * np.exp(_inside_through(items, way) - parent["inside"])
            usage.shares[index] += sign * share
            items[way["left"]]["share"] += share
            items[way["right"]]["share"] += share
    return items[GOAL]["inside"]


@inlined
def _inside_through(items: NDArray[np.void], way: np.void) -> float:
    return way["score"] + items[way["left"]]["inside"] + items[way["right"]]["inside"]


@kernel
def _list_counts(
    chart: HeadedChart,
    problem: Problem,
    shares: NDArray[np.float64],
    least_share: float,
    counts: NDArray[np.void],
) -> int:
    """Return how many there are, even if they do not all fit."""
    size = 0
    for index in range(1, chart.counts[0]["ways"] + 1):
        if abs(shares[index]) <= least_share:
            continue
        way = chart.ways[index]
        left, right = chart.items[way["left"]], chart.items[way["right"]]
        n_keys = step_keys(problem, problem.forest.edges[way["edge"]], left, right)
        size = _append(counts, size, problem.scorer.keys, n_keys, shares[index])
        for filling in chart.valencies.fillings[way["first_filling"] : way["end_filling"]]:
            slot, arguments = chart.slots[filling["slot"]], members(chart.valencies, filling["words"])
            for at in arguments:
                position = chart.valencies.pool[at]
                if position != slot["position"]:
                    n_keys = dependency_keys(problem.scorer, problem.words, slot, position)
                    size = _append(counts, size, problem.scorer.keys, n_keys, shares[index] / len(arguments))
    return size


@inlined
def _append(counts: NDArray[np.void], size: int, keys: NDArray[np.uint32], n_keys: int, value: float) -> int:
    if size + n_keys <= len(counts):
        for index in range(n_keys):
            counts[size + index]["key"], counts[size + index]["value"] = keys[index], value
    return size + n_keys

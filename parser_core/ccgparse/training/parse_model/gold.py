"""Which parses in a chart count as gold: those whose categories and dependencies are nearest the treebank's.

Where the chart holds the treebank's analysis, these are all the derivations with exactly its
dependencies. Where the beam or the grammar lacks it, they are the best that can be had.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.decoders.forests.forest import LEAF, Forest
from ccgparse.decoders.forests.lexicalised import HeadedChart
from ccgparse.decoders.forests.valency import members
from ccgparse.derivations.results import NONE
from ccgparse.evaluation.analysis import Gold, comparable
from ccgparse.grammar.tables import Tables

_LEAST_GAIN = -(2**30)
_MOST_SLOTS = 31


class Answer(NamedTuple):
    """One sentence's gold analysis. Words count from 1."""

    classes: NDArray[np.int32]  # by tag: tags that differ only in [nb] share a class
    categories: NDArray[np.int32]  # by word: its class, or NONE if the tagger lacks the category
    slots: NDArray[np.int32]  # [head, argument]: a bit for each slot


class GoldMarker:
    """Marks the ways of a filled chart that make up its gold parses."""

    def __init__(self, tables: Tables, chart: HeadedChart) -> None:
        names = [comparable(name) for name in tables.category_names[: len(tables.tags)]]
        self._class_of = {name: number for number, name in enumerate(names)}
        self._classes = np.array([self._class_of[name] for name in names], np.int32)
        self._chart = chart
        self._gains = np.zeros(len(chart.items), np.int32), np.zeros(len(chart.ways), np.int32)
        self._is_gold = np.zeros(len(chart.ways), np.bool_)

    def mark(self, forest: Forest, gold: Gold) -> NDArray[np.bool_]:
        """A flag for each way. Any parse made of flagged ways is gold."""
        categories = np.array([NONE, *(self._class_of.get(name, NONE) for name in gold.categories)], np.int32)
        slots = np.zeros((len(categories), len(categories)), np.int32)
        for link in gold.links or ():
            if 0 < link.slot < _MOST_SLOTS:
                slots[link.head + 1, link.argument + 1] |= 1 << link.slot
        _mark(self._chart, forest, Answer(self._classes, categories, slots), *self._gains, self._is_gold)
        return self._is_gold


@kernel
def _mark(
    chart: HeadedChart,
    forest: Forest,
    answer: Answer,
    item_gains: NDArray[np.int32],
    way_gains: NDArray[np.int32],
    is_gold: NDArray[np.bool_],
) -> None:
    """Viterbi on gains. A way is gold if it gives its parent the best gain that the parent can have."""
    for index in range(1, chart.counts[0]["items"] + 1):
        item_gains[index] = _LEAST_GAIN
    for index in range(1, chart.counts[0]["ways"] + 1):
        way = chart.ways[index]
        gain = _gain(chart, forest, answer, way) + item_gains[way["left"]] + item_gains[way["right"]]
        way_gains[index], item_gains[way["parent"]] = gain, max(item_gains[way["parent"]], gain)
    for index in range(1, chart.counts[0]["ways"] + 1):
        is_gold[index] = way_gains[index] == item_gains[chart.ways[index]["parent"]]


@inlined
def _gain(chart: HeadedChart, forest: Forest, answer: Answer, way: np.void) -> int:
    """1 for each right category or labelled dependency, and -1 for each wrong dependency."""
    gain = 0
    if forest.edges[way["edge"]]["rule"] == LEAF:
        item = chart.items[way["parent"]]
        gain += answer.classes[forest.nodes[item["node"]]["state"]] == answer.categories[item["start"]]
    for filling in chart.valencies.fillings[way["first_filling"] : way["end_filling"]]:
        slot = chart.slots[filling["slot"]]
        head = slot["position"]
        has_category = answer.classes[slot["state"]] == answer.categories[head]
        for at in members(chart.valencies, filling["words"]):
            argument = chart.valencies.pool[at]
            if argument != head:
                gain += 1 if has_category and answer.slots[head, argument] >> slot["number"] & 1 else -1
    return gain

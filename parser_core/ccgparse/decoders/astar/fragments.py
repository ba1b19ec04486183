"""The best sequence of fragments, for a sentence with no complete parse."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.decoders.astar.chart import Chart
from ccgparse.decoders.common.agenda import clear_agenda, pop, push
from ccgparse.decoders.common.items import NULL_ROW


@routine
def cover_with_fragments(chart: Chart, n_words: int, penalty: int, best: NDArray[np.int64]) -> None:
    """Find the items that cover the sentence for the least cost, at `penalty` more for each.

    `best[start]` is left holding the cost of the best cover of the words from `start` on, and its
    first item. The agenda, which the search has done with, sorts the items from right to left.
    """
    clear_agenda(chart.agenda)
    for index in range(1, chart.counts[0]["items"] + 1):
        push(chart.agenda, n_words - chart.items[index]["start"], index)
    for start in range(1, n_words + 2):
        best[start, 0], best[start, 1] = 0, NULL_ROW
    for _ in range(chart.counts[0]["items"]):
        index = pop(chart.agenda)
        item = chart.items[index]
        start, cost = item["start"], best[item["end"], 0] + item["cost"] + penalty
        if best[start, 1] == NULL_ROW or cost < best[start, 0]:
            best[start, 0], best[start, 1] = cost, index

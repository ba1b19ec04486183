"""The best sequence of fragments, for a sentence with no complete parse."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.search.chart import Chart, cell_of
from ccgparse.search.kernel import inlined
from ccgparse.search.results import NONE


@inlined
def cover_with_fragments(chart: Chart, n_words: int, penalty: int, best: NDArray[np.int64]) -> None:
    """Find the items that cover the sentence for the least cost, at `penalty` more for each.

    `best[end]` is left holding the cost of the best cover of the words before `end`, and its last item.
    """
    best[1, 0] = 0
    for end in range(2, n_words + 2):
        best[end, 1] = NONE
        for bucket in range(cell_of(1, end), cell_of(end, end)):
            index = chart.cells[bucket]
            while index != NONE:
                item = chart.items[index]
                cost = best[item["start"], 0] + item["cost"] + penalty
                if best[end, 1] == NONE or cost < best[end, 0]:
                    best[end, 0], best[end, 1] = cost, index
                index = item["next_in_bucket"]

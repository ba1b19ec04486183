"""What a search leaves: each sentence's outcome, its categories and the nodes of its derivation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.results import NONE
from ccgparse.derivations.unifier import NODE
from ccgparse.text.batch import TokenBatch, bounds_of

# A word or a binary node has at most two unary nodes above it, as in N => NP => S/(S\NP).
NODES_PER_WORD = 6

OUTCOME = np.dtype(
    [
        ("score", np.float32),
        ("root", np.int32),
        ("steps", np.int32),
        ("status", np.int32),
        # Of a full parse, for the search for its alternatives.
        ("cost", np.int32),
        ("is_widened", np.int32),
    ]
)


class SearchOutput(NamedTuple):
    outcomes: NDArray[np.void]
    categories: NDArray[np.int16]
    nodes: NDArray[np.void]
    node_bounds: NDArray[np.int32]

    def first(self, count: int, batch: TokenBatch) -> "SearchOutput":
        categories = self.categories[: batch.sentence_bounds[count]]
        return SearchOutput(self.outcomes[:count], categories, self.nodes, self.node_bounds[: count + 1])

    def where(self, chosen: NDArray[np.bool_], batch: TokenBatch) -> "SearchOutput":
        sizes = np.diff(self.node_bounds)
        nodes = self.nodes[: self.node_bounds[-1]][np.repeat(chosen, sizes)]
        categories = self.categories[np.repeat(chosen, batch.lengths)]
        return SearchOutput(self.outcomes[chosen], categories, nodes, bounds_of(sizes[chosen]))


def new_output(n_sentences: int, n_words: int) -> SearchOutput:
    return SearchOutput(
        np.zeros(n_sentences, OUTCOME),
        np.full(n_words, NONE, np.int16),
        np.empty(NODES_PER_WORD * n_words, NODE),
        np.zeros(n_sentences + 1, np.int32),
    )

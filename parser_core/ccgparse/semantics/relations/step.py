"""The step that finds a batch's grammatical relations."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel
from ccgparse.derivations.analysis import GRAPH, Analysis
from ccgparse.derivations.results import MAX_WORDS
from ccgparse.semantics.graph.sentence import Graph, sentence_of
from ccgparse.semantics.relations.coordination import map_coordinations
from ccgparse.semantics.relations.mapping import map_links
from ccgparse.semantics.relations.notation import Relations
from ccgparse.semantics.relations.relation_set import DEPENDENT, DETAIL, HEAD, PART, TYPE, RelationSet


def load(folder: object, tables: object) -> Callable[[Analysis], Relations]:
    return find_relations


def find_relations(analysis: Analysis) -> Relations:
    bounds, room = np.zeros(analysis.batch.n_sentences + 1, np.int32), 2 * analysis.batch.n_words + 16
    conjuncts = np.empty(MAX_WORDS, np.int64)
    while not _find(analysis.found[GRAPH], found := np.empty(room, np.int64), bounds, conjuncts):
        room *= 4
    types, heads, dependents, details = (
        found[: bounds[-1]] >> part & PART for part in (TYPE, HEAD, DEPENDENT, DETAIL)
    )
    return Relations(types, heads, dependents, details, bounds)


@kernel
def _find(graph: Graph, out: RelationSet, bounds: NDArray[np.int32], conjuncts: NDArray[np.int64]) -> bool:
    """Whether there was room. Each sentence's set is made in the part of `out` that is still free."""
    for sentence in range(len(bounds) - 1):
        s, end = sentence_of(graph, sentence), bounds[sentence]
        found = out[end:]
        found[0] = 0
        map_links(s, found)
        if found[0] + 2 * len(s.words) >= len(found):
            return False
        map_coordinations(s, found, conjuncts)
        for at in range(1, found[0] + 1):
            relation = found[at]
            if relation >> HEAD & PART != relation >> DEPENDENT:
                out[end] = relation
                end += 1
        bounds[sentence + 1] = end
    return True

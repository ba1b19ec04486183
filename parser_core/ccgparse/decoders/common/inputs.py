"""A batch and the terms of its search, checked and laid out as the kernels take them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.base.kernels import inlined
from ccgparse.decoders.common.arc_costs import load_arcs
from ccgparse.decoders.common.lattice import (
    UNREACHABLE,
    Lattice,
    drop_bounds,
    load_choices,
    load_cues,
    load_limits,
)
from ccgparse.decoders.common.rule_index import Grammar
from ccgparse.model.scores import ARCS, Scores, ShortLists
from ccgparse.text.batch import TokenBatch

WIDEST_BEAM = 50.0  # in nats
NO_LIMITS = np.empty((0, 2), np.uint8)
_NO_ARCS = ShortLists(np.empty(0, np.int16), np.empty(0, np.float32), np.empty(0, np.int32))


class SearchSettings(NamedTuple):
    beam: float  # in nats
    unary_penalty: int
    epsilon: int
    max_steps: int
    # Below UNREACHABLE, one attempt is made and no more. With no roots, it leaves every item that a
    # parse of this cost could use in the chart.
    max_cost: int = UNREACHABLE


class SearchInput(NamedTuple):
    """The arrays of a `TokenBatch` and its `Scores`."""

    text: NDArray[np.uint8]
    word_bounds: NDArray[np.int32]
    sentence_bounds: NDArray[np.int32]
    tags: NDArray[np.int16]
    scores: NDArray[np.float32]
    tag_bounds: NDArray[np.int32]
    distances: NDArray[np.int16]  # these three are empty if there are no arcs
    arc_scores: NDArray[np.float32]
    arc_bounds: NDArray[np.int32]
    limits: NDArray[np.uint8]  # see `constraints.span_limits`


class BatchSearch(NamedTuple):
    grammar: Grammar
    settings: SearchSettings
    batch: TokenBatch
    scores: Scores
    limits: NDArray[np.uint8]  # see `constraints.span_limits`

    def arrays(self) -> SearchInput:
        batch, lists = self.batch, (*self.scores.categories, *self.scores.lists.get(ARCS, _NO_ARCS))
        arrays = (batch.text, batch.word_bounds, batch.sentence_bounds, *lists, self.limits)
        return SearchInput(*map(_read_only, arrays))

    def take(self, sentences: NDArray[np.intp]) -> "BatchSearch":
        words = self.batch.words_of(sentences)
        limits = self.limits[words] if len(self.limits) else self.limits
        return self._replace(batch=self.batch.take(sentences), scores=self.scores.take(words), limits=limits)


def check_scores(batch: TokenBatch, scores: Scores, n_tags: int) -> None:
    """The kernels do not check their indices."""
    for name, lists in scores.lists.items():
        numbers, values, bounds = lists
        if len(bounds) != batch.n_words + 1:
            raise InputError(f"the {name} are for {len(bounds) - 1} words, and the batch has {batch.n_words}")
        if not (bounds[0] >= 0 and bounds[-1] <= len(numbers) == len(values) and (lists.sizes > 0).all()):
            raise InputError(f"each word needs one or more {name}, each with a score")
    tags = scores.categories
    if batch.n_words and tags.sizes.max() > n_tags:
        raise InputError(f"the beam must give each word at most {n_tags} tags")
    if batch.n_words and not 0 <= tags.numbers.min() <= tags.numbers.max() < n_tags:
        raise InputError(f"the beam has a tag outside the grammar's {n_tags}")


@inlined
def sum_of_best(given: SearchInput, first: int, end: int) -> float:
    """The score of every word's best tag and best arc, from which a parse's cost is taken."""
    total = 0.0
    for word in range(first, end):
        total += given.scores[given.tag_bounds[word]]
        if len(given.arc_bounds):
            total += given.arc_scores[given.arc_bounds[word]]
    return total


@inlined
def load_sentence(
    lattice: Lattice,
    grammar: Grammar,
    given: SearchInput,
    first: int,
    end: int,
    width: float,
    is_for_fragments: bool,
) -> bool:
    """Fill the lattice with the tags within `width` nats, and say whether any was left out."""
    tag_bounds = given.tag_bounds[first : end + 1]
    can_widen = load_choices(lattice, grammar, given.tags, given.scores, tag_bounds, width)
    load_arcs(lattice, given.distances, given.arc_scores, given.arc_bounds[first : end + 1], end - first)
    if is_for_fragments:
        drop_bounds(lattice, end - first)
    load_limits(lattice, given.limits[first:end])
    load_cues(lattice, grammar, given.text, given.word_bounds[first : end + 1])
    return can_widen


def _read_only(array: Any) -> Any:
    """Numba would compile the search again for each mix of read-only and writable arrays."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view

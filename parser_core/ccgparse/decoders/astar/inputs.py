"""A batch and the terms of its search, checked and laid out as the kernels take them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.decoders.astar.batch import SearchInput, SearchSettings
from ccgparse.decoders.astar.rule_index import Grammar
from ccgparse.model.scores import ARCS, Scores, ShortLists
from ccgparse.text.batch import TokenBatch

NO_LIMITS = np.empty((0, 2), np.uint8)
_NO_ARCS = ShortLists(np.empty(0, np.int16), np.empty(0, np.float32), np.empty(0, np.int32))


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


def _read_only(array: Any) -> Any:
    """Numba would compile the search again for each mix of read-only and writable arrays."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view

"""Keeps sentences with a monstrous word from the search, and so from the writers that draw trees."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.results import MAX_WORD_BYTES, NONE, ParseBatch, Status
from ccgparse.model.scores import Scores
from ccgparse.text.batch import TokenBatch, bounds_of


def has_only_usual_words(batch: TokenBatch) -> NDArray[np.bool_]:
    """For each sentence."""
    is_long = np.diff(batch.word_bounds) > MAX_WORD_BYTES
    return np.diff(bounds_of(is_long)[batch.sentence_bounds]) == 0


def search_within_limits(
    search: Callable[[TokenBatch, Scores], ParseBatch], batch: TokenBatch, scores: Scores
) -> ParseBatch:
    """Such a sentence is searched as an empty one, and gets the status `too_long`."""
    if len(batch.text) <= MAX_WORD_BYTES or (fits := has_only_usual_words(batch)).all():
        return search(batch, scores)
    kept = np.flatnonzero(fits)
    emptied = batch.take(kept)._replace(sentence_bounds=bounds_of(batch.lengths * fits))
    parses = search(emptied, scores.take(batch.words_of(kept)))
    categories = np.full(batch.n_words, NONE, np.int16)
    categories[np.repeat(fits, batch.lengths)] = parses.categories
    parses.status[~fits] = Status.TOO_LONG
    return parses._replace(categories=categories)

"""Keeps sentences past the limits from the tagger and the search."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.results import MAX_WORD_BYTES, MAX_WORDS
from ccgparse.model.scores import Scores
from ccgparse.text.batch import TokenBatch, bounds_of


def taggable(batch: TokenBatch) -> TokenBatch:
    """Without the sentences that have too many words."""
    fits = batch.lengths <= MAX_WORDS
    return batch if fits.all() else batch.take(np.flatnonzero(fits))


def for_all_words(batch: TokenBatch, scores: Scores) -> Scores:
    """From the scores of `taggable(batch)`. The words that it left out get blank ones."""
    if (tagged := scores.n_words) == batch.n_words:
        return scores
    words = np.full(batch.n_words, tagged)
    words[np.repeat(batch.lengths <= MAX_WORDS, batch.lengths)] = np.arange(tagged)
    return Scores.joined([scores, scores.blank(1)]).take(words)


def has_only_usual_words(batch: TokenBatch) -> NDArray[np.bool_]:
    """For each sentence. A monstrous word must not reach the writers that draw trees."""
    is_long = np.diff(batch.word_bounds) > MAX_WORD_BYTES
    return np.diff(bounds_of(is_long)[batch.sentence_bounds]) == 0

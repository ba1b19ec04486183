"""Entities as labelled spans of words, from one tag a word: O, B-PERSON, I-PERSON and so on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_OUTSIDE = -1


class EntitySpans(NamedTuple):
    """Sentence i owns `spans[bounds[i]:bounds[i + 1]]`, from left to right. No two overlap."""

    spans: NDArray[np.int32]  # [entity, (label, start, end)]; words count from 0 within their sentence
    bounds: NDArray[np.int32]


class EntityScheme:
    """What a model's entity tags mean."""

    def __init__(self, tags: Sequence[str]) -> None:
        own = [None if tag == "O" else tag[2:] if tag.startswith(("B-", "I-")) else tag for tag in tags]
        self.labels = sorted({label for label in own if label is not None})
        self._label_of = np.array([_OUTSIDE if x is None else self.labels.index(x) for x in own], np.int32)
        self._begins = np.array([tag.startswith("B-") for tag in tags], np.bool_)
        self._only_continues = np.array(
            [tag.startswith("I-") and f"B{tag[1:]}" in tags for tag in tags], np.bool_
        )

    def spans(self, tags: NDArray[np.uint8], sentence_bounds: NDArray[np.int32]) -> EntitySpans:
        """Each word is tagged by itself, so any tag may follow any other.

        An I- tag goes on with the entity before it. Where the words disagree on the label, the last decides:
        it is usually the head. A run that lacks its B- tag is dropped, as it is seldom a whole entity.
        """
        labels = self._label_of[tags]
        inside = labels != _OUTSIDE
        goes_on = np.zeros(len(tags) + 1, np.bool_)
        goes_on[1:-1] = inside[:-1] & inside[1:] & ~self._begins[tags[1:]]
        goes_on[sentence_bounds] = False
        firsts, lasts = np.flatnonzero(inside & ~goes_on[:-1]), np.flatnonzero(inside & ~goes_on[1:])
        is_whole = ~self._only_continues[tags[firsts]]
        firsts, lasts = firsts[is_whole], lasts[is_whole]
        bounds = np.searchsorted(firsts, sentence_bounds).astype(np.int32)
        origins = np.repeat(sentence_bounds[:-1], np.diff(bounds))
        spans = np.column_stack([labels[lasts], firsts - origins, lasts + 1 - origins])
        return EntitySpans(spans.astype(np.int32), bounds)

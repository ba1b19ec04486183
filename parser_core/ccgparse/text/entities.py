"""Entities as labelled spans of words, from one tag a word: O, B-PERSON, I-PERSON and so on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.text.batch import TokenBatch

_OUTSIDE = -1
# Before a number, these words leave no doubt, though most are too rare for a tagger to learn.
_BEFORE_NUMBER = {"MONEY": "$ £ € ¥ ₹ ₩ ₽ ₪ ₺ ₦ ₱ ฿ ₫ ₴", "DATE": "Q1 Q2 Q3 Q4"}
_LONGEST_SIGN = 3  # in bytes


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
        self._signs = {
            self.labels.index(label): [int.from_bytes(sign.encode(), "little") for sign in signs.split()]
            for label, signs in _BEFORE_NUMBER.items()
            if label in self.labels
        }

    def spans(self, tags: NDArray[np.uint8], batch: TokenBatch) -> EntitySpans:
        """Each word is tagged by itself, so any tag may follow any other.

        An I- tag goes on with the entity before it. Where the words disagree on the label, the last decides:
        it is usually the head. A run that lacks its B- tag is dropped, as it is seldom a whole entity.
        """
        labels, sentence_bounds = self._label_of[tags], batch.sentence_bounds
        begins, only_continues = self._begins[tags], self._only_continues[tags]
        numbers, signs = _numbers_with_signs(batch)
        for label, keys in self._signs.items():
            own = numbers[np.isin(signs, keys)]
            follows_entity = labels[own - 2] != _OUTSIDE  # whose B- tag may serve, as in "about $5"
            has_start = begins[own] | (labels[own - 1] == label) & (begins[own - 1] | follows_entity)
            missed = own[(labels[own] != label) | ~has_start]
            scales = missed[missed + 1 < len(tags)] + 1  # such as "million"
            labels[scales[only_continues[scales]]] = labels[missed - 1] = labels[missed] = label
            begins[missed - 1], only_continues[missed - 1], begins[missed] = True, False, False
        inside = labels != _OUTSIDE
        goes_on = np.zeros(len(tags) + 1, np.bool_)
        goes_on[1:-1] = inside[:-1] & inside[1:] & ~begins[1:]
        goes_on[sentence_bounds] = False
        firsts, lasts = np.flatnonzero(inside & ~goes_on[:-1]), np.flatnonzero(inside & ~goes_on[1:])
        is_whole = ~only_continues[firsts]
        firsts, lasts = firsts[is_whole], lasts[is_whole]
        bounds = np.searchsorted(firsts, sentence_bounds).astype(np.int32)
        origins = np.repeat(sentence_bounds[:-1], np.diff(bounds))
        spans = np.column_stack([labels[lasts], firsts - origins, lasts + 1 - origins])
        return EntitySpans(spans.astype(np.int32), bounds)


def _numbers_with_signs(batch: TokenBatch) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """The words that start with a digit and follow a short word, and that word's bytes as one integer."""
    text, starts, lengths = batch.text, batch.word_bounds[:-1], np.diff(batch.word_bounds)
    is_number = np.zeros(len(starts) + 1, np.bool_)
    is_number[1:-1] = (text[starts[1:]] - np.uint8(ord("0")) < 10) & (lengths[:-1] <= _LONGEST_SIGN)
    is_number[batch.sentence_bounds] = False
    numbers, places = np.flatnonzero(is_number), np.arange(_LONGEST_SIGN)
    found = text.take(starts[numbers - 1, None] + places, mode="clip") * (places < lengths[numbers - 1, None])
    return numbers, found @ 256**places

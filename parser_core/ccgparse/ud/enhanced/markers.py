"""The preposition or conjunction that a label ends in: obl:in, advcl:because, conj:and."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.text.lexicon import next_key, word_key_at
from ccgparse.ud.enhanced.sentence import Sentence
from ccgparse.ud.labels import NO_MARKER, spelling_of

_JOINER = ord("_")


@routine
def mark_labels(s: Sentence, text: NDArray[np.uint8], word_bounds: NDArray[np.int32]) -> None:
    """`word_bounds` starts at the sentence's first word."""
    for at in range(1, len(s.words)):
        word = s.words[at]
        if word.relation.is_case or word.relation.is_mark or word.relation.is_coordinator:
            _offer(s, at, _marker_of_phrase(s, at, text, word_bounds))
        elif word.spelling.is_wh_adverb and at < word.head and s.words[word.head].relation.is_clause:
            _offer(s, at, word.spelling.marker)
    for at in range(len(s.words) - 1, 0, -1):
        word = s.words[at]
        marker = word.marker
        if word.relation.is_conjunct:  # in "a, b and c", b takes the conjunction of c
            first = s.words[word.head]
            marker = word.conjunction if word.has_coordinator else first.next_conjunction
            first.next_conjunction = marker
        word.label = with_marker(s, word.label, marker)


@routine
def with_marker(s: Sentence, label: int, marker: int) -> int:
    """The label as it is, if UD has no such label."""
    marked = s.known.marked[label, marker]
    return marked if marked >= 0 else label


@routine
def _offer(s: Sentence, at: int, marker: int) -> None:
    """The last marker wins, as in "out of town", but a clause's conjunction wins over a preposition."""
    word = s.words[at]
    head = s.words[word.head]
    if word.relation.is_coordinator:
        head.has_coordinator, head.conjunction = True, marker or head.conjunction
    elif marker != NO_MARKER and not (word.relation.is_case and head.is_marked_as_a_clause):
        head.marker, head.is_marked_as_a_clause = marker, not word.relation.is_case


@routine
def _marker_of_phrase(s: Sentence, at: int, text: NDArray[np.uint8], word_bounds: NDArray[np.int32]) -> int:
    """With the rest of a fixed phrase, or of "and/or", if that is a marker too."""
    word = s.words[at]
    key, child = word_key_at(text, word_bounds[at - 1], word_bounds[at], np.int64(0)), word.first_child
    while child:
        if s.words[child].relation.is_fixed or s.words[child].relation.is_conjunct:
            key = word_key_at(text, word_bounds[child - 1], word_bounds[child], next_key(key, _JOINER))
        child = s.words[child].next_sibling
    return spelling_of(s.known.spellings, key).marker or word.spelling.marker

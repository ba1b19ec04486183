"""Cutting and joining beams, in step with their token batches."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.tagger.beam import Beam
from ccgparse.text.batch import bounds_of


def slice_beam(beam: Beam, first_word: int, stop_word: int) -> Beam:
    bounds = beam.bounds[first_word : stop_word + 1]
    entries = slice(bounds[0], bounds[-1])
    return Beam(beam.tags[entries], beam.scores[entries], bounds - bounds[0], beam.pos[first_word:stop_word])


def concatenate_beams(beams: Sequence[Beam]) -> Beam:
    """POS tags are dropped if only some have them, as when they were tagged beside another request."""
    sizes = np.concatenate([np.diff(beam.bounds) for beam in beams])
    pos = np.concatenate([beam.pos for beam in beams])
    return Beam(
        np.concatenate([beam.tags for beam in beams]),
        np.concatenate([beam.scores for beam in beams]),
        bounds_of(sizes),
        pos if len(pos) == len(sizes) else pos[:0],
    )


def placeholder_beam(n_words: int, *, with_pos: bool) -> Beam:
    """For words that are never searched: a beam must have an entry for each."""
    return Beam(
        np.zeros(n_words, np.int16),
        np.zeros(n_words, np.float32),
        np.arange(n_words + 1, dtype=np.int32),
        np.zeros(n_words if with_pos else 0, np.uint8),
    )


def any_tag_beam(n_tags: int) -> Beam:
    """For one word, which may have any tag, and so has a parse whatever the tagger is like."""
    bounds = np.array([0, n_tags], np.int32)
    return Beam(
        np.arange(n_tags, dtype=np.int16), np.zeros(n_tags, np.float32), bounds, np.zeros(1, np.uint8)
    )


def with_placeholders(beam: Beam, is_tagged: NDArray[np.bool_], *, with_pos: bool) -> Beam:
    """Spread a beam over the words marked in `is_tagged`, and give the others a placeholder."""
    counts = np.ones(len(is_tagged), np.int32)
    counts[is_tagged] = np.diff(beam.bounds)
    is_real = np.repeat(is_tagged, counts)
    tags, scores = np.zeros(len(is_real), np.int16), np.zeros(len(is_real), np.float32)
    tags[is_real], scores[is_real] = beam.tags, beam.scores
    pos = np.zeros(len(is_tagged) if with_pos else 0, np.uint8)
    if with_pos:
        pos[is_tagged] = beam.pos
    return Beam(tags, scores, bounds_of(counts), pos)

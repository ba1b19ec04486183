"""What the CPU and CUDA taggers share: checking a call, and putting its parts in word order."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.errors import InputError
from ccgparse.tagger.beam import Beam
from ccgparse.tagger.folder import ModelFolder
from ccgparse.text.batch import bounds_of

_WIDEST = 1e30  # keeps every category, and is finite


class Part(NamedTuple):
    """The beam of some of a batch's words, in any order of words."""

    words: NDArray[np.int64]
    counts: NDArray[np.int32]  # entries a word
    tags: NDArray[np.int16]
    scores: NDArray[np.float32]
    pos: NDArray[np.uint8]


_NOTHING = Part._make(np.empty(0, kind) for kind in (np.int64, np.int32, np.int16, np.float32, np.uint8))


def beam_width(beam: float) -> float:
    """How far below a word's best log probability its beam reaches."""
    if not 0 <= beam <= 1:
        raise InputError(f"the beam must be between 0 and 1, not {beam}")
    return -math.log(beam) if beam else _WIDEST


def require_pos(folder: ModelFolder) -> None:
    if not folder.pos_tags:
        raise InputError(f"the model {folder.name} was trained without parts of speech")


def assemble(parts: Sequence[Part]) -> Beam:
    """Join parts that hold each of a batch's words once."""
    joined = Part(*map(np.concatenate, zip(_NOTHING, *parts, strict=True)))
    rows = np.empty_like(joined.words)
    rows[joined.words] = np.arange(len(rows))
    counts = joined.counts[rows]
    bounds = bounds_of(counts)
    entries = np.arange(bounds[-1]) + np.repeat(bounds_of(joined.counts)[rows] - bounds[:-1], counts)
    pos = joined.pos[rows] if len(joined.pos) else joined.pos
    return Beam(joined.tags[entries], joined.scores[entries], bounds, pos)

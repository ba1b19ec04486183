"""What the taggers share: checking a call, and putting its parts in word order."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.model.folder import ModelFolder
from ccgparse.model.heads import HEADS
from ccgparse.model.scores import ARCS, CATEGORIES, STATES, VECTORS, Scores, ShortLists

_WIDEST = 1e30  # keeps every category, and is finite
_NO_LISTS = ShortLists.certain(np.empty(0, np.int16))


class Part(NamedTuple):
    """The scores of some of a batch's words, in any order of words."""

    words: NDArray[np.int64]
    scores: Scores


def beam_width(beam: float) -> float:
    """How far below a word's best log probability its beam reaches."""
    if not 0 <= beam <= 1:
        raise InputError(f"the beam must be between 0 and 1, not {beam}")
    return -math.log(beam) if beam else _WIDEST


def empty_scores(folder: ModelFolder, labels: Collection[str]) -> Scores:
    """What the model's tagger gives for no words. It refuses labels that the model lacks."""
    lists = dict.fromkeys([CATEGORIES, ARCS] if folder.has_arcs else [CATEGORIES], _NO_LISTS)
    return Scores(lists, {label: _empty_labels(folder, label) for label in labels})


def _empty_labels(folder: ModelFolder, label: str) -> NDArray:
    if label == VECTORS:
        return np.empty((0, len(folder.reduction[0])), np.float32)
    if label == STATES:
        return np.empty((0, 2 * folder.settings.state_size), np.float32)
    if not folder.tags_of(label):
        raise InputError(f"the model {folder.name} was trained without {HEADS[label].title}")
    return np.empty(0, np.uint8)


def assemble(parts: Sequence[Part], labels: Collection[str]) -> Scores:
    """Join parts that hold each of a batch's words once."""
    if not parts:
        return Scores({CATEGORIES: _NO_LISTS}, dict.fromkeys(labels, np.empty(0, np.uint8)))
    words = np.concatenate([part.words for part in parts])
    rows = np.empty_like(words)
    rows[words] = np.arange(len(rows))
    return Scores.joined([part.scores for part in parts]).take(rows)

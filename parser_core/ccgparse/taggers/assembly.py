"""What the taggers share: checking a call, and putting its parts in word order."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.model.folder import ModelFolder
from ccgparse.model.heads import HEADS
from ccgparse.model.scores import ARCS, CATEGORIES, Scores, ShortLists

_WIDEST = 1e30  # keeps every category, and is finite


class Part(NamedTuple):
    """The scores of some of a batch's words, in any order of words."""

    words: NDArray[np.int64]
    scores: Scores


def beam_width(beam: float) -> float:
    """How far below a word's best log probability its beam reaches."""
    if not 0 <= beam <= 1:
        raise InputError(f"the beam must be between 0 and 1, not {beam}")
    return -math.log(beam) if beam else _WIDEST


def require_labels(folder: ModelFolder, labels: Collection[str]) -> None:
    for label in labels:
        if not folder.tags_of(label):
            raise InputError(f"the model {folder.name} was trained without {HEADS[label].title}")


def blank_scores(n_words: int, labels: Collection[str], *, arcs: bool = False) -> Scores:
    """For words that are never searched, each of which must still have an entry."""
    lists = dict.fromkeys(
        [CATEGORIES, ARCS] if arcs else [CATEGORIES], ShortLists.certain(np.zeros(n_words, np.int16))
    )
    return Scores(lists, dict.fromkeys(labels, np.zeros(n_words, np.uint8)))


def assemble(parts: Sequence[Part], labels: Collection[str]) -> Scores:
    """Join parts that hold each of a batch's words once."""
    if not parts:
        return blank_scores(0, labels)
    words = np.concatenate([part.words for part in parts])
    rows = np.empty_like(words)
    rows[words] = np.arange(len(rows))
    return Scores.joined([part.scores for part in parts]).take(rows)

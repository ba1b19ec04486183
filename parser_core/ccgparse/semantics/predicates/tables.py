"""A batch's predicates, as the step finds them. Words count from 0 within their sentence."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Part(IntEnum):
    """What a phrase is to its verb."""

    ARGUMENT, SOURCE, MODIFIER = range(3)


class DeepRole(IntEnum):
    CLAUSAL, INDIRECT_OBJECT, OBJECT, PREPOSITIONAL, SUBJECT = range(5)


class Verbs(NamedTuple):
    sentence: NDArray[np.int64]
    word: NDArray[np.int64]
    is_negated: NDArray[np.int64]
    stance: NDArray[np.int64]  # its place in `Stance`
    modal: NDArray[np.int64]  # a word, or NONE
    particle: NDArray[np.int64]


class Phrases(NamedTuple):
    """In the order of their verbs, parts and heads."""

    verb: NDArray[np.int64]  # a row of `Verbs`
    part: NDArray[np.int64]
    head: NDArray[np.int64]
    label: NDArray[np.int64]  # a `DeepRole`, or a modifier's `Kind`
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    preposition_start: NDArray[np.int64]
    preposition_end: NDArray[np.int64]  # the same, if it has none


class Predicates(NamedTuple):
    verbs: Verbs
    phrases: Phrases
    lemmas: list[str]  # of the verbs, without their particles
    words: list[str]  # of the whole batch
    loose_reporters: NDArray[np.int64]  # a sentence's verb whose claim the parse left outside it, or NONE

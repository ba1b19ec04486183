"""The one place where co-indexation depends on a word: "promise" and "persuade" share a category."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined

SUBJECT_CONTROL_STEM = "promis"
_STEM = tuple(SUBJECT_CONTROL_STEM.encode())


@inlined
def has_subject_control(word: NDArray[np.uint8]) -> bool:
    """Whether the word is a form of "promise", whose infinitive takes the subject and not the object."""
    if len(word) < len(_STEM):
        return False
    matches = 0
    for index in range(len(_STEM)):
        matches += word[index] | 0x20 == _STEM[index]
    return matches == len(_STEM)

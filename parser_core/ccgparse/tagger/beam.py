"""What the tagger hands to the search: each word's likely categories."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DEFAULT_BEAM = 1e-4


class Beam(NamedTuple):
    """The categories of every word of a batch that are within the beam of that word's best.

    Word i owns the entries `bounds[i]:bounds[i + 1]`: at least one, best first.
    """

    tags: NDArray[np.int16]
    scores: NDArray[np.float32]  # natural log probabilities
    bounds: NDArray[np.int32]
    pos: NDArray[np.uint8]  # one part of speech a word, or empty when none was asked for

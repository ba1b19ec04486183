"""The basic trees of a batch, as flat arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class UdTrees(NamedTuple):
    """One entry a word of the batch. Every sentence with words has one tree, whether or not it was parsed."""

    heads: NDArray[np.int16]  # from 1 within the sentence; 0 for its one root
    relations: NDArray[np.uint8]  # into `Labels.relations`
    tags: NDArray[np.int16]  # into `Labels.tags`

"""What the tagger process reports of its device. Imports torch, and has not been run on a GPU."""

import numpy as np
import torch
from numpy.typing import NDArray

from ccgparse.taggers.lstm.cuda import TOKEN_BUDGET, next_block


def padding(lengths: NDArray[np.int32]) -> int:
    """The cells that hold no word, in the blocks that these sentences fill while memory lasts."""
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    cells = 0
    while len(order):
        block = next_block(order, lengths, TOKEN_BUDGET)
        cells += block.steps * block.rows
        order = order[len(block.sentences) :]
    return cells - int(lengths.sum())


def reserved_bytes(device: str) -> int:
    return torch.cuda.memory_reserved(device) if torch.device(device).type == "cuda" else 0

"""Sentences laid out step by step, with no padding."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.text.batch import TokenBatch


class Packing(NamedTuple):
    """All first words, then all second words, and so on, with the longest sentence first.

    The sentences that are still running at a step are therefore always the first few.
    """

    words: NDArray[np.int64]  # for each packed row, the index of its word
    step_sizes: NDArray[np.int64]  # how many sentences have a word at each step


def pack(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Packing:
    """Pack the sentences whose words are `starts[i] : starts[i] + lengths[i]`."""
    order = np.argsort(-lengths, kind="stable")
    steps = np.arange(lengths.max(initial=0), dtype=np.int64)[:, None]
    running = steps < lengths[order]
    return Packing((starts[order] + steps)[running], running.sum(axis=1))


def split_by_words(
    order: NDArray[np.int64], lengths: NDArray[np.integer], words: int
) -> list[NDArray[np.int64]]:
    """Cut `order`, which names sentences that are not empty, into even runs of about `words` words."""
    ends = np.cumsum(lengths[order], dtype=np.int64)
    total = int(ends[-1])
    if total <= words:
        return [order]
    batch = (ends - 1) * -(-total // words) // total
    return np.split(order, np.flatnonzero(np.diff(batch)) + 1)


def tiles_of(batch: TokenBatch, words: int) -> list[Packing]:
    """Sentences of like length, packed about `words` words at a time. The batch must have a word."""
    lengths = batch.lengths
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    return [pack(batch.sentence_bounds[run], lengths[run]) for run in split_by_words(order, lengths, words)]

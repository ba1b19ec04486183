"""The GPU tagger with only its graphs replaced, by a recording of the corpus's scores.

Staging, copies and all else on the host are the product's. Each copy here is the host's own work,
where a GPU's would be left to the card.
"""

import math
import os
import time
from functools import cache
from pathlib import Path

import numpy as np
from numba import njit
from torch import Tensor

from benchmarks.load import read_corpus
from benchmarks.stand_in import CLOCK_VARIABLE, CORPUS_VARIABLE
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.limits import taggable
from ccgparse.taggers import load_tagger
from ccgparse.taggers.lstm.block_scores import COLUMNS
from ccgparse.taggers.lstm.blocks import Shape
from ccgparse.taggers.lstm.cuda import CudaTagger
from ccgparse.text.tokeniser import tokenise_sentences


class Replay(CudaTagger):
    def __init__(self, folder: ModelFolder, device: str) -> None:
        super().__init__(folder, device)
        batch = taggable(tokenise_sentences(read_corpus(Path(os.environ[CORPUS_VARIABLE]))))
        keys = _keys(folder.read_vocabulary().features(batch).ravel(), batch.lengths)
        order = np.argsort(keys)
        self._keys, self._first_words = keys[order], batch.sentence_bounds[order]
        clock = os.environ.get(CLOCK_VARIABLE)
        self._seconds = np.asarray(np.memmap(clock, np.float64)) if clock else np.zeros(1)
        self._given = self._input.numpy()
        tagger = load_tagger(folder)
        self._recording = cache(lambda width: tagger.tag(batch, math.exp(-width)).lists)
        self._lists = {name: tuple(map(Tensor.numpy, own)) for name, own in self._output.lists.items()}

    def _score_in_place(self, shape: Shape, room: int) -> None:
        """All of a block gets its widest beam."""
        started = time.thread_time()
        lengths, widths = self._given[: 2 * shape.rows].reshape(2, -1)
        first_words = _look_up(self._keys, self._first_words, self._given[2 * shape.rows :], lengths)
        for name, recorded in self._recording(widths.view(np.float32).max().item()).items():
            _copy(tuple(recorded), first_words, lengths, self._lists[name])
        self._seconds[0] += time.thread_time() - started


@njit
def _keys(features: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A hash of each sentence's features."""
    keys, at = np.zeros(len(lengths), np.int64), 0
    for row, length in enumerate(lengths):
        for word in range(length):
            total = 0
            for column in range(COLUMNS):
                total += features[at + column] * (1_000_003 * column + 1)
            keys[row] += total * (2_654_435_761 * word + 1) * (total | 1)
            at += COLUMNS
    return keys


@njit
def _look_up(keys: np.ndarray, firsts: np.ndarray, features: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    wanted = _keys(features, lengths[lengths > 0])
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    if (keys[places] != wanted).any():
        raise LookupError("a sentence is not in the recording")
    return firsts[places]


@njit
def _copy(recorded: tuple, first_words: np.ndarray, lengths: np.ndarray, output: tuple) -> None:
    numbers, scores, bounds = recorded
    word = entry = output[2][0] = 0
    for row, first in enumerate(first_words):
        start, stop = bounds[first], bounds[first + lengths[row]]
        # Unsigned, so that the copy is vectorised.
        for i in range(np.uint64(max(min(stop - start, len(output[0]) - entry), 0))):
            output[0][np.uint64(entry) + i] = numbers[np.uint64(start) + i]
            output[1][np.uint64(entry) + i] = scores[np.uint64(start) + i]
        for i in range(1, lengths[row] + 1):
            output[2][word + i] = entry + bounds[first + i] - start
        word, entry = word + lengths[row], entry + stop - start

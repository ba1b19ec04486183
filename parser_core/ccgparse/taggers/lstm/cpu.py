"""The tagger on the CPU: one thread, integer products, and no PyTorch."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import ARCS, CATEGORIES, DEFAULT_BEAM, STATES, VECTORS, Scores
from ccgparse.taggers.assembly import beam_width, empty_scores
from ccgparse.taggers.lstm.cpu_arcs import arc_lists
from ccgparse.taggers.lstm.cpu_cell import Slots, run_cell
from ccgparse.taggers.lstm.cpu_heads import best_labels, category_lists
from ccgparse.taggers.lstm.cpu_inputs import Inputs, word_products
from ccgparse.taggers.lstm.cpu_weights import prepare, prepare_reduction
from ccgparse.taggers.lstm.products import Integers, Levels, Matrix, fastest_levels, product
from ccgparse.text.batch import TokenBatch

LOOKED_UP_WORDS = 12288


class CpuTagger:
    """A sentence's scores are the same to the last bit in any batch."""

    def __init__(self, folder: ModelFolder, levels: Levels | None = None) -> None:
        self._folder = folder
        self._vocabulary = folder.read_vocabulary()
        self._levels = levels or fastest_levels()
        self._weights = prepare(folder, self._levels)
        frequent = self._vocabulary.features_of_first_words(LOOKED_UP_WORDS)
        self._frequent = word_products(frequent, self._weights.inputs)

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        width, empty = np.float32(beam_width(beam)), empty_scores(self._folder, labels)
        if not batch.n_words:
            return empty
        weights, states = self._weights, self._encode(batch)
        lists = {CATEGORIES: category_lists(weights.categories, states, width)}
        if weights.arcs:
            lists[ARCS] = arc_lists(weights.arcs, states, batch.sentence_bounds)
        return Scores(lists, {label: self._label(label, states) for label in labels})

    def _label(self, label: str, states: Integers) -> NDArray:
        if label == VECTORS:
            return np.ascontiguousarray(product(states, self._reduction)[:, : len(self._folder.reduction[0])])
        if label == STATES:
            own = states.reshape(len(states), 2, -1)[..., : self._folder.settings.state_size]
            return (own.reshape(len(states), -1).astype(np.float32) - self._levels.zero) / self._levels.unit
        return best_labels(self._weights.labels[label], states)

    @cached_property
    def _reduction(self) -> Matrix:
        return prepare_reduction(self._folder, self._levels)

    def _encode(self, batch: TokenBatch) -> Integers:
        """The top layer's states, a row a word, with both directions side by side."""
        inputs = Inputs.of(self._vocabulary.features(batch), self._weights.inputs, self._frequent)
        lengths = batch.lengths
        order = np.argsort(-lengths)[: np.count_nonzero(lengths)]
        spans = batch.sentence_bounds[order[:, None] + (0, 1)]
        below = np.empty((0, 0), self._levels.dtype)
        for cells in self._weights.layers:
            slots = Slots.for_cell(cells[0], below.dtype)
            states = aligned_empty((batch.n_words, 2 * slots.cells.shape[1]), below.dtype)
            for cell in cells:
                run_cell(cell, spans, inputs, below, slots, states)
            below = states
        return below

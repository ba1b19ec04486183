"""The tagger on the CPU: one thread, integer products, and no PyTorch."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import ARCS, CATEGORIES, DEFAULT_BEAM, POS, Scores, ShortLists
from ccgparse.taggers.assembly import Part, assemble, beam_width, blank_scores, require_labels
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.cpu_arcs import arc_lists
from ccgparse.taggers.lstm.cpu_kernels import CellState, embed, gather_products, rectify, run_cell
from ccgparse.taggers.lstm.cpu_pruning import new_scratch, prune
from ccgparse.taggers.lstm.cpu_weights import HiddenLayer, prepare
from ccgparse.taggers.lstm.products import Integers, Levels, aligned_empty, fastest_levels, multiply, product
from ccgparse.taggers.packing import Packing, tiles_of
from ccgparse.text.batch import TokenBatch, bounds_of
from ccgparse.text.features import UNKNOWN_WORD, WORD_COLUMN

TILE_WORDS = 768
LOOKED_UP_WORDS = 8192


class CpuTagger:
    """Tags sentences of like length together, in tiles that stay in the cache.

    A sentence's scores are the same to the last bit in any batch. The first layer's input products
    of the vocabulary's most frequent words are worked out once, when the model loads.
    """

    def __init__(self, folder: ModelFolder, levels: Levels | None = None) -> None:
        self._folder = folder
        self._vocabulary = folder.read_vocabulary()
        self._levels = levels or fastest_levels()
        self._weights = prepare(folder.read_weights(), folder.settings, self._levels)
        inputs = self._embed(self._vocabulary.features_of_first_words(LOOKED_UP_WORDS))
        self._frequent_products = [product(inputs, weight) for weight in self._weights.input_weights[:2]]

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        width = np.float32(beam_width(beam))
        require_labels(self._folder, labels)
        if not batch.n_words:
            return blank_scores(0, labels, arcs=self._folder.has_arcs)
        features, tiles = self._vocabulary.features(batch), tiles_of(batch, TILE_WORDS)
        return assemble([self._tag_tile(features, tile, width, labels) for tile in tiles], labels)

    def _tag_tile(
        self, features: NDArray[np.int32], tile: Packing, width: np.float32, labels: Collection[str]
    ) -> Part:
        states = self._encode(features[tile.words], tile.step_sizes)
        lists = {CATEGORIES: self._categories(states, width)}
        if self._weights.arcs:
            lists[ARCS] = arc_lists(self._weights.arcs, states, tile.step_sizes)
        best = {name: self._label_logits(name, states).argmax(axis=1).astype(np.uint8) for name in labels}
        return Part(tile.words, Scores(lists, best))

    def _categories(self, states: Integers, width: np.float32) -> ShortLists:
        layer, rows = self._weights.categories, len(states)
        room = rows * len(layer.output_bias)
        tags, scores, counts = np.empty(room, np.int16), np.empty(room, np.float32), np.empty(rows, np.int32)
        size = prune(
            *_through(layer, states),
            layer.output_bias,
            width,
            new_scratch(len(layer.output_bias)),
            tags,
            scores,
            counts,
        )
        return ShortLists(tags[:size].copy(), scores[:size].copy(), bounds_of(counts))

    def _label_logits(self, label: str, states: Integers) -> Floats:
        weights, tags = self._weights, len(self._folder.tags_of(label))
        if label == POS:
            assert weights.pos
            return product(states, weights.pos)[:, :tags]
        assert weights.entities
        products, peaks = _through(weights.entities, states)
        return products[:, :tags] * peaks[:, None] + weights.entities.output_bias

    def _encode(self, features: NDArray[np.int32], step_sizes: NDArray[np.int64]) -> Integers:
        """The top layer's states, both directions side by side."""
        weights, rows = self._weights, len(features)
        size = weights.cells[0].start.shape[1]
        projected = aligned_empty((rows, 3 * size), np.float32)
        words = features[:, WORD_COLUMN]
        below = self._embed(features[(words == UNKNOWN_WORD) | (words > len(self._frequent_products[0]))])
        for layer in range(self._folder.settings.layers):
            states = np.empty((rows, 2 * size), self._levels.dtype)
            for direction in (0, 1):
                weight = weights.input_weights[2 * layer + direction]
                if layer == 0:
                    frequent, shapes = self._frequent_products[direction], weights.shape_products[direction]
                    gather_products(features, frequent, product(below, weight), shapes, projected)
                elif self._folder.settings.cross_feed:
                    multiply(below, weight, projected)
                else:
                    multiply(below[:, direction * size :][:, :size].copy(), weight, projected)
                cell = weights.cells[2 * layer + direction]
                state = CellState.starting(cell, step_sizes[0], states.dtype)
                run_cell(cell, state, projected, step_sizes, bool(direction), states, direction * size)
            below = states
        return below

    def _embed(self, features: NDArray[np.int32]) -> Integers:
        weights = self._weights
        inputs = np.zeros((len(features), 2 * weights.input_weights[0].panels.shape[1]), np.int16)
        embed(features, weights.words, weights.affixes, inputs)
        return inputs


def _through(layer: HiddenLayer, states: Integers) -> tuple[Floats, Floats]:
    """Products, and a scale for each row of them. Scaled, and with the bias added, they are the logits."""
    hidden = product(states, layer.hidden)
    rectified, peaks = np.empty(hidden.shape, np.int16), np.empty(len(states), np.float32)
    rectify(hidden, rectified, peaks)
    return product(rectified, layer.output), peaks

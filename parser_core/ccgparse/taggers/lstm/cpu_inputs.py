"""The first layer's input products. They depend only on a word's spelling, so frequent words' are kept."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.base.kernels import kernel
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.products import Integers, Matrix, product, scale_rows
from ccgparse.text.features import SHAPE_COLUMN, WORD_COLUMN

_BLOCK_ROWS = 256
_UNIT, _LOWEST = np.float32(np.iinfo(np.int16).max), np.finfo(np.float32).min


class InputWeights(NamedTuple):
    """The products' columns are the left-to-right cell's, and then the right-to-left one's."""

    words: Integers
    affixes: Integers
    spelling: Matrix  # of a word's and its affixes' embeddings
    shape_products: Floats


class WordProducts(NamedTuple):
    """A row a word, without its shape's part. Reading them is bound by memory, so they have 16 bits."""

    integers: NDArray[np.int16]
    scales: Floats


class Inputs(NamedTuple):
    """A batch's input products, as the time loop looks them up."""

    rows: NDArray[np.int32]  # for each word: of `frequent`, or -1 minus its row of `rare`
    shapes: NDArray[np.int32]
    frequent: WordProducts
    rare: WordProducts
    shape_products: Floats

    @classmethod
    def of(cls, features: NDArray[np.int32], weights: InputWeights, frequent: WordProducts) -> "Inputs":
        rows = features[:, WORD_COLUMN] - np.int32(1)
        rare = np.flatnonzero(rows.view(np.uint32) >= len(frequent.scales))  # the unknown word's is -1
        rows[rare] = np.arange(-1, -1 - len(rare), -1)
        products = word_products(features[rare], weights)
        return cls(rows, features[:, SHAPE_COLUMN].copy(), frequent, products, weights.shape_products)


def word_products(features: NDArray[np.int32], weights: InputWeights) -> WordProducts:
    integers = aligned_empty((len(features), len(weights.spelling.scales)), np.int16)
    scales = np.empty(len(features), np.float32)
    for first in range(0, len(features), _BLOCK_ROWS):
        block = features[first : first + _BLOCK_ROWS]
        embedded = np.zeros((len(block), 2 * weights.spelling.panels.shape[1]), np.int16)
        _embed(block, weights.words, weights.affixes, embedded)
        scale_rows(product(embedded, weights.spelling), _LOWEST, _UNIT, integers[first:], scales[first:])
    return WordProducts(integers, scales)


@kernel
def _embed(features: NDArray[np.int32], words: Integers, affixes: Integers, out: Integers) -> None:
    """Lay each word's own and affix embeddings side by side."""
    for row in range(len(features)):
        at = 0
        for column in range(SHAPE_COLUMN):
            embedding = (words if column == WORD_COLUMN else affixes)[features[row, column]]
            target = out[row, at:]
            for j in range(len(embedding)):
                target[j] = embedding[j]
            at += len(embedding)

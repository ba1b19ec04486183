"""Training sentences as arrays, encoded once, and their division into batches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.scores import ENTITIES, POS
from ccgparse.taggers.packing import split_by_words
from ccgparse.text.batch import from_tokens
from ccgparse.training.inventory import Inventory
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.table import UNLABELLED, Column, SentenceTable

_LEFT_OUT = -2  # labelled, but with something that the model does not know
_LENGTH_NOISE = 0.25


class Examples(NamedTuple):
    """A sentence that is listed several times has its words stored once."""

    starts: NDArray[np.int64]  # [sentence]
    lengths: NDArray[np.int64]  # [sentence]
    features: NDArray[np.int32]  # [word, feature]
    categories: NDArray[np.int16]  # [word]; negative when there is nothing to learn
    pos: NDArray[np.int16]  # [word]; the same
    targets: NDArray[np.int16]  # [word, k]: the categories in the loss
    target_weights: NDArray[np.float16]  # [word, k]
    entities: NDArray[np.int16]  # [word]; as categories
    arcs: NDArray[np.int16]  # [word]: the distance back to the head, or 0 when there is nothing to learn
    vectors: NDArray[np.float16]  # [word, k]: a transformer's, or none


def encode_examples(table: SentenceTable, inventory: Inventory) -> Examples:
    categories = _ids(table.categories, inventory.categories)
    return Examples(
        table.bounds[table.listed].astype(np.int64),
        table.lengths,
        inventory.vocabulary.features(from_tokens([table.words.names]))[table.words.ids],
        categories,
        _ids(table.pos, inventory.tags[POS]),
        *_targets(table, categories, inventory.categories),
        _ids(table.entities, inventory.tags[ENTITIES]),
        table.arcs,
        np.empty((len(categories), 0), np.float16),
    )


def make_batches(
    lengths: NDArray[np.int64], settings: TrainingSettings, random: np.random.Generator
) -> list[NDArray[np.int64]]:
    """Shuffle sentences into batches. Those of a word budget hold roughly equal lengths."""
    if size := settings.batch_sentences:
        return np.split(random.permutation(len(lengths)), range(size, len(lengths), size))
    order = np.argsort(lengths * random.lognormal(0, _LENGTH_NOISE, len(lengths)))
    batches = split_by_words(order, lengths, settings.batch_words)
    return [batches[index] for index in random.permutation(len(batches))]


def _ids(column: Column, known: Sequence[str]) -> NDArray[np.int16]:
    return column.renumbered({name: index for index, name in enumerate(known)}, _LEFT_OUT).astype(np.int16)


def _targets(
    table: SentenceTable, categories: NDArray[np.int16], known: Sequence[str]
) -> tuple[NDArray[np.int16], NDArray[np.float16]]:
    """A word's one category at weight 1, or else its soft targets. Unknown ones weigh nothing."""
    width = max(table.soft.ids.shape[1], 1)
    targets = np.zeros((len(categories), width), np.int16)
    weights = np.zeros((len(categories), width), np.float16)
    targets[:, 0], weights[:, 0] = categories, 1
    if table.soft.names:
        taught = table.soft.ids[:, 0] != UNLABELLED
        targets[taught], weights[taught] = _ids(table.soft, known)[taught], table.soft_probabilities[taught]
    weights[targets < 0] = 0
    return np.maximum(targets, 0), weights

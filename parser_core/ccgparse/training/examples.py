"""Training sentences as arrays, encoded once, and their division into batches."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.taggers.packing import split_by_words
from ccgparse.text.batch import from_tokens
from ccgparse.training.inventory import Inventory, distinct
from ccgparse.training.settings import TrainingSettings
from ccgparse.treebank.tagged import TaggedSentence

UNLABELLED = -1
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


def encode_examples(sentences: Sequence[TaggedSentence], inventory: Inventory) -> Examples:
    sentences = [sentence for sentence in sentences if sentence.words]
    stored = distinct(sentences)
    starts, size = {}, 0
    for sentence in stored:
        if not len(sentence.words) == len(sentence.pos) == len(sentence.categories):
            raise InputError(f"words and tags differ in number in {' '.join(sentence.words)[:60]!r}")
        starts[id(sentence)] = size
        size += len(sentence.words)
    categories = _ids(chain.from_iterable(s.categories for s in stored), inventory.categories)
    return Examples(
        np.array([starts[id(sentence)] for sentence in sentences], np.int64),
        np.array([len(sentence.words) for sentence in sentences], np.int64),
        inventory.vocabulary.features(from_tokens([sentence.words for sentence in stored])),
        categories,
        _ids(chain.from_iterable(s.pos for s in stored), inventory.pos_tags),
        *_targets(stored, categories, inventory.categories),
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


def _ids(labels: Iterable[str | None], known: Sequence[str]) -> NDArray[np.int16]:
    ids: dict[str | None, int] = {label: index for index, label in enumerate(known)}
    ids[None] = UNLABELLED
    return np.fromiter((ids.get(label, _LEFT_OUT) for label in labels), np.int16)


def _targets(
    sentences: Sequence[TaggedSentence], categories: NDArray[np.int16], known: Sequence[str]
) -> tuple[NDArray[np.int16], NDArray[np.float16]]:
    """A word's one category at weight 1, or else its soft targets. Unknown ones weigh nothing."""
    width = max((s.soft_targets.ids.shape[1] for s in sentences if s.soft_targets), default=1)
    targets = np.zeros((len(categories), width), np.int16)
    weights = np.zeros((len(categories), width), np.float16)
    targets[:, 0], weights[:, 0] = categories, 1
    teachers: dict[int, NDArray[np.int16]] = {}
    start = 0
    for sentence in sentences:
        if soft := sentence.soft_targets:
            if id(soft.categories) not in teachers:
                teachers[id(soft.categories)] = _ids(soft.categories, known)
            block = np.s_[start : start + len(sentence.words), : soft.ids.shape[1]]
            targets[block] = teachers[id(soft.categories)][soft.ids]
            weights[block] = soft.probabilities
        start += len(sentence.words)
    weights[targets < 0] = 0
    return np.maximum(targets, 0), weights

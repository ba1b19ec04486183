"""Choosing the words, affixes, categories and tags that a model knows."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.model.folder import ModelFolder
from ccgparse.model.heads import LABEL_HEADS
from ccgparse.text.batch import from_tokens
from ccgparse.text.features import Vocabulary, affix_names, fold
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.table import Column, SentenceTable
from ccgparse.training.vectors import WordVectors

# A beam holds categories as int16 and other tags as uint8.
_MAX_CATEGORIES = 2**15 - 1
_MAX_TAGS = 2**8


class Inventory(NamedTuple):
    vocabulary: Vocabulary
    categories: list[str]
    tags: dict[str, list[str]]  # by label
    is_frequent: NDArray[np.bool_]  # for each word row: seen often enough to learn on its own


def take_inventory(
    table: SentenceTable,
    settings: TrainingSettings,
    vectors: WordVectors | None,
    base: ModelFolder | None,
    warm_start: ModelFolder | None = None,
) -> Inventory:
    """Keep what is frequent enough. A base model's entries keep their places, and new ones follow.

    Of a warm start only words are kept, and only while there is room.
    """
    word_counts = _count_words(table)
    affix_counts: Counter[str] = Counter()
    for word, count in word_counts.items():
        for name in affix_names(word):
            affix_counts[name] += count
    words = _frequent(word_counts, settings.min_word_count)[: settings.vocabulary_size]
    if warm_start:
        words = _joined(words, warm_start.read_vocabulary().words)[: settings.vocabulary_size]
    if vectors:
        words = list(islice(_joined(words, vectors.rows), settings.vocabulary_size))
    affixes = _frequent(affix_counts, settings.min_affix_count)
    categories = _frequent(_count_categories(table), settings.min_category_count)
    tags = {
        label: _frequent(getattr(table, label).counts(), 1) if getattr(settings, head.loss_weight) else []
        for label, head in LABEL_HEADS.items()
    }
    if base:
        known = base.read_vocabulary()
        words, affixes = _joined(known.words, words), _joined(known.affixes, affixes)
        categories = _joined(base.categories, categories)
        tags = {label: _joined(base.tags_of(label), names) for label, names in tags.items()}
    if not categories:
        raise InputError(
            f"no category occurs {settings.min_category_count} times in the training data: "
            "give more data or lower min_category_count"
        )
    is_frequent = [True] + [word_counts[word] >= settings.min_word_count for word in words]
    return Inventory(
        Vocabulary(words, affixes),
        categories[:_MAX_CATEGORIES],
        {label: names[:_MAX_TAGS] for label, names in tags.items()},
        np.array(is_frequent),
    )


def _count_words(table: SentenceTable) -> Counter[str]:
    spellings = table.words.counts()
    counts: Counter[str] = Counter()
    for word, count in zip(fold(from_tokens([list(spellings)])).strings(), spellings.values(), strict=True):
        counts[word] += count
    return counts


def _count_categories(table: SentenceTable) -> Counter[str]:
    """Of soft targets, each word's likeliest counts."""
    if not table.soft.names:
        return table.categories.counts()
    best = table.soft.ids[np.arange(len(table.soft.ids)), table.soft_probabilities.argmax(axis=1)]
    return Column(table.soft.names, best).filled(table.categories).counts()


def _frequent(counts: Counter[str], minimum: int) -> list[str]:
    return [name for name, count in counts.most_common() if count >= minimum]


def _joined(first: Iterable[str], second: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(chain(first, second)))

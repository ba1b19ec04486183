"""Fitting one Markov model: choosing its features, and maximising their penalised likelihood."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel
from ccgparse.taggers.maxent.model import MAX_WEIGHT, MarkovModel
from ccgparse.taggers.maxent.templates import TAG_COLUMN, Attributes, compile_templates, feature_keys
from ccgparse.training.maxent.settings import MaxentSettings

NO_ROW = -1
_FIRST_SQUARE = 0.05  # keeps AdaGrad from taking a whole step on a first, tiny gradient


class Labelled(NamedTuple):
    attributes: Attributes
    bounds: NDArray[np.int32]  # [sentence]
    tags: NDArray[np.int16]  # [word]; negative when there is nothing to learn
    copies: NDArray[np.int64]  # [word]: how often to learn from it


class Events(NamedTuple):
    """The words to learn from, each with the true tags before it, and the features that they have."""

    rows: NDArray[np.int32]  # [event, template]: an index into `keys`, or NO_ROW
    answers: NDArray[np.int16]  # [event]
    copies: NDArray[np.int64]  # [event]
    keys: NDArray[np.int64]  # [row]
    counts: NDArray[np.float32]  # [row]: the events that have it, with their copies
    bounds: NDArray[np.int64]  # [row]
    tags: NDArray[np.uint16]  # [weight]


def fit(
    data: Labelled, templates: Sequence[str], n_tags: int, dictionary_words: int, settings: MaxentSettings
) -> Iterator[tuple[MarkovModel, float]]:
    """The model after each epoch, and that epoch's loss a word."""
    events = find_events(data, templates, n_tags, settings.min_feature_count)
    weights = np.zeros((len(events.tags), 2), np.float32)
    weights[:, 1] = _FIRST_SQUARE
    order = np.repeat(np.arange(len(events.answers)), events.copies)
    random, errors = np.random.default_rng(settings.seed), np.empty(n_tags, np.float32)
    for epoch in range(settings.epochs):
        random.shuffle(order)
        rate = settings.learning_rate * (1 - epoch / settings.epochs)
        loss = run_epoch(events, order, weights, errors, np.float32(rate), np.float32(1 / settings.variance))
        model = MarkovModel(
            list(templates),
            n_tags,
            dictionary_words,
            settings.outside_dictionary,
            events.keys,
            events.bounds,
            events.tags,
            weights[:, 0].clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float16),
        )
        yield model, loss / max(len(order), 1)


def find_events(data: Labelled, templates: Sequence[str], n_tags: int, min_count: int) -> Events:
    """A key that occurs `min_count` times gets a weight for each tag that it occurs with."""
    attributes = data.attributes.copy()
    attributes[:, TAG_COLUMN] = np.where(data.tags < 0, n_tags, data.tags)
    words = np.flatnonzero((data.tags >= 0) & (data.copies > 0))
    answers, copies = data.tags[words], data.copies[words]
    rows = np.empty((len(words), len(templates)), np.int32)
    keys, counts, pairs, n_rows = [], [], [], 0
    for template, name in enumerate(templates):
        found = feature_keys(compile_templates([name]), attributes, data.bounds)[words, 0]
        distinct, places, occurrences = np.unique(found, return_inverse=True, return_counts=True)
        is_kept = occurrences >= min_count
        own = np.where(is_kept, n_rows + np.cumsum(is_kept) - 1, NO_ROW)[places]
        rows[:, template] = own
        keys.append(distinct[is_kept])
        counts.append(np.bincount(places, copies)[is_kept].astype(np.float32))
        # Asking for counts makes NumPy sort, which is much faster here than its hashing.
        pairs.append(np.unique((own * n_tags + answers)[own != NO_ROW], return_counts=True)[0])
        n_rows += len(keys[-1])
    owners, tags = np.divmod(np.concatenate(pairs), n_tags)
    bounds = np.searchsorted(owners, np.arange(n_rows + 1))
    return Events(
        rows, answers, copies, np.concatenate(keys), np.concatenate(counts), bounds, tags.astype(np.uint16)
    )


@kernel
def run_epoch(
    events: Events, order: NDArray, weights: NDArray, errors: NDArray, rate: float, precision: float
) -> float:
    """AdaGrad, a word at a time, on -sum(log P(answer)) + precision * sum(weight²) / 2.

    Returns the first term. `weights` holds each weight and the sum of its squared gradients. A weight's
    penalty is shared among the events that have its key, so a step touches no other weights.
    """
    loss, tags, bounds = 0.0, events.tags, events.bounds
    for event in order:
        for tag in range(len(errors)):
            errors[tag] = 0
        for row in events.rows[event]:
            if row != NO_ROW:
                for entry in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
                    errors[tags[entry]] += weights[entry, 0]
        best, total = errors[0], 0.0
        for tag in range(len(errors)):
            best = max(best, errors[tag])
        answer = events.answers[event]
        loss += best - errors[answer]
        for tag in range(len(errors)):
            errors[tag] = np.exp(errors[tag] - best)
            total += errors[tag]
        loss += np.log(total)
        for tag in range(len(errors)):
            errors[tag] *= 1 / total
        errors[answer] -= 1
        for row in events.rows[event]:
            if row != NO_ROW:
                penalty = precision / events.counts[row]
                for entry in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
                    gradient = errors[tags[entry]] + penalty * weights[entry, 0]
                    weights[entry, 1] += gradient * gradient
                    weights[entry, 0] -= rate * gradient / np.sqrt(weights[entry, 1])
    return loss

"""How sure we can be that one parser's score differs from another's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ccgparse.base.errors import InputError
from ccgparse.evaluation.analysis import Gold, Prediction
from ccgparse.evaluation.measures import Row

_SAMPLES = 10_000


def f1_difference(golds: Sequence[Gold], baseline: Sequence[Prediction], other: Sequence[Prediction]) -> Row:
    """Both labelled F1s, `other`'s lead, and the ends of its 95% interval, all in points."""
    counts = _counts(golds, baseline), _counts(golds, other)
    if not counts[0]:
        raise InputError("F1 needs gold dependencies, and these sentences have only supertags")
    names = ("baseline_f1", "f1", "difference", "low", "high")
    return dict(zip(names, share_difference(*counts), strict=True))


def share_difference(baseline: ArrayLike, other: ArrayLike) -> list[float]:
    """The same five figures for any share, from each sentence's (part, whole) under each system.

    This is the paired percentile bootstrap: each sample draws as many sentences as there are, with
    replacement, and scores both systems on that same draw.
    """
    counts = np.array([baseline, other], np.float64)
    random, n = np.random.default_rng(0), counts.shape[1]
    draws = (np.bincount(random.integers(n, size=n), minlength=n) for _ in range(_SAMPLES))
    sampled = _share(np.array([times @ counts for times in draws]))
    low, high = np.percentile(sampled[:, 1] - sampled[:, 0], [2.5, 97.5])
    first, second = _share(counts.sum(axis=1))
    figures = (first, second, second - first, low, high)
    return [round(float(figure), 2) + 0.0 for figure in figures]  # the sum mends -0.0


def _counts(golds: Sequence[Gold], predictions: Sequence[Prediction]) -> list[tuple[int, int]]:
    """For each sentence: twice its correct dependencies, and its gold and predicted ones together."""
    return [
        (2 * len(gold.links & prediction.links), len(gold.links) + len(prediction.links))
        for gold, prediction in zip(golds, predictions, strict=True)
        if gold.links is not None
    ]


def _share(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    return 100 * counts[..., 0] / np.maximum(counts[..., 1], 1)

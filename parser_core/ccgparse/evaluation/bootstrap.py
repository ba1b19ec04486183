"""How sure we can be that one parser's labelled F1 differs from another's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.errors import InputError
from ccgparse.evaluation.analysis import Gold, Prediction
from ccgparse.evaluation.measures import Row

_SAMPLES = 10_000


def f1_difference(
    golds: Sequence[Gold], baseline: Sequence[Prediction], other: Sequence[Prediction], seed: int = 0
) -> Row:
    """Both labelled F1s, `other`'s lead, and the ends of its 95% interval, all in points.

    This is the paired percentile bootstrap: each sample draws as many sentences as there are, with
    replacement, and scores both parsers on that same draw.
    """
    counts = np.array([_counts(golds, baseline), _counts(golds, other)], np.float64)
    if not (n := counts.shape[1]):
        raise InputError("F1 needs gold dependencies, and these sentences have only supertags")
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(n, size=n), minlength=n) for _ in range(_SAMPLES))
    sampled = _f1(np.array([times @ counts for times in draws]))
    low, high = np.percentile(sampled[:, 1] - sampled[:, 0], [2.5, 97.5])
    baseline_f1, f1 = _f1(counts.sum(axis=1))
    row = {"baseline_f1": baseline_f1, "f1": f1, "difference": f1 - baseline_f1, "low": low, "high": high}
    return {name: round(float(value), 2) + 0.0 for name, value in row.items()}  # the sum mends -0.0


def _counts(golds: Sequence[Gold], predictions: Sequence[Prediction]) -> list[tuple[int, int]]:
    """For each sentence: its correct dependencies, and its gold and predicted ones together."""
    return [
        (len(gold.links & prediction.links), len(gold.links) + len(prediction.links))
        for gold, prediction in zip(golds, predictions, strict=True)
        if gold.links is not None
    ]


def _f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    return 200 * counts[..., 0] / np.maximum(counts[..., 1], 1)

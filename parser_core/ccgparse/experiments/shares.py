"""Scores as each sentence's (part, whole), from which both a percentage and its bootstrap come."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.evaluation.analysis import Gold, Link, Prediction

Share = NDArray[np.int64]  # [sentence, 2]


def share_of(counts: Sequence[tuple[int, int]]) -> Share:
    return np.array(counts, np.int64).reshape(-1, 2)


def dependency_shares(
    golds: Sequence[Gold], predictions: Sequence[Prediction], counts: Callable[[Link], bool] = bool
) -> dict[str, Share]:
    """Labelled precision, recall and F1, on the dependencies that `counts` accepts."""
    sizes = []
    for gold, prediction in zip(golds, predictions, strict=True):
        wanted, found = (set(filter(counts, links)) for links in (gold.links or (), prediction.links))
        sizes.append((len(wanted & found), len(found), len(wanted)))
    return {
        "P": share_of([(right, found) for right, found, _ in sizes]),
        "R": share_of([(right, wanted) for right, _, wanted in sizes]),
        "F1": share_of([(2 * right, found + wanted) for right, found, wanted in sizes]),
    }


def right_categories(golds: Sequence[Gold], chosen: Sequence[Sequence[str]]) -> Share:
    """A sentence with no categories has them all wrong."""
    return share_of(
        [
            (sum(a == b for a, b in zip(gold.categories, own, strict=False)), len(gold.words))
            for gold, own in zip(golds, chosen, strict=True)
        ]
    )


def is_perfect(share: Share) -> NDArray[np.bool_]:
    return share[:, 0] == share[:, 1]


def sentences_where(flags: NDArray[np.bool_]) -> Share:
    return share_of([(flag, 1) for flag in flags])

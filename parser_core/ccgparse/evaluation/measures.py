"""Rows of scores. Shares are percentages, and None where there was nothing to count."""

from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]
Report = dict[str, list[Row]]  # tables by name


def percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 2) if whole else None


def accuracy(outcomes: Iterable[bool]) -> Row:
    counted = list(outcomes)
    return {"words": len(counted), "accuracy": percent(sum(counted), len(counted))}


def precision_and_recall(*, correct: int, predicted: int, gold: int) -> Row:
    return {
        "gold": gold,
        "predicted": predicted,
        "precision": percent(correct, predicted),
        "recall": percent(correct, gold),
        "f1": percent(2 * correct, predicted + gold),
    }

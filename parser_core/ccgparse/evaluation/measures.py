"""Rows of scores. Shares are percentages, and None where there was nothing to count."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from typing import Any, TypeVar

Row = dict[str, Any]
Report = dict[str, list[Row]]  # tables by name

Item = TypeVar("Item")
Group = TypeVar("Group")
Pairs = Sequence[tuple[Set[Item], Set[Item]]]  # gold and predicted, for each sentence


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


def overall(view: Callable[[Item], object], pairs: Pairs[Item]) -> Row:
    """Two items match if they look the same in the view."""
    viewed = [(set(map(view, gold)), set(map(view, predicted))) for gold, predicted in pairs]
    return precision_and_recall(
        correct=sum(len(gold & predicted) for gold, predicted in viewed),
        predicted=sum(len(predicted) for _, predicted in viewed),
        gold=sum(len(gold) for gold, _ in viewed),
    )


def by_group(group_of: Callable[[Item], Group], pairs: Pairs[Item]) -> dict[Group, Row]:
    """Scores of exact matches in each group, in the groups' order."""
    gold = Counter(group_of(item) for items, _ in pairs for item in items)
    predicted = Counter(group_of(item) for _, items in pairs for item in items)
    correct = Counter(group_of(item) for wanted, found in pairs for item in wanted & found)
    return {
        group: precision_and_recall(correct=correct[group], predicted=predicted[group], gold=gold[group])
        for group in sorted(gold + predicted)  # type: ignore[type-var]
    }

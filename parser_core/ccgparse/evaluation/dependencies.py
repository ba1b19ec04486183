"""Dependency scores at 100% coverage: a sentence with no parse misses all of its dependencies."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from ccgparse.evaluation.analysis import Gold, Link, Prediction
from ccgparse.evaluation.measures import Report, Row, precision_and_recall

Group = TypeVar("Group")
Pairs = Sequence[tuple[frozenset[Link], frozenset[Link]]]  # gold and predicted, for each sentence

# Each band's name, by its shortest length.
_LENGTH_BANDS = {1: "1", 2: "2", 3: "3-4", 5: "5-9", 10: "10-19", 20: "20+"}


def score_dependencies(golds: Sequence[Gold], predictions: Sequence[Prediction]) -> Report:
    pairs = [
        (gold.links, prediction.links)
        for gold, prediction in zip(golds, predictions, strict=True)
        if gold.links is not None
    ]
    if not pairs:
        return {}
    relations = _by(lambda link: (link.category, link.slot), pairs)
    return {
        "dependencies": [
            {"match": "labelled", **_overall(lambda link: link, pairs)},
            {"match": "unlabelled", **_overall(lambda link: (link.head, link.argument), pairs)},
        ],
        "lengths": [{"length": _LENGTH_BANDS[band], **row} for band, row in _by(_band, pairs).items()],
        "relations": [
            {"category": category, "slot": slot, **row}
            for (category, slot), row in sorted(relations.items(), key=lambda item: -item[1]["gold"])
        ],
    }


def _band(link: Link) -> int:
    return max((shortest for shortest in _LENGTH_BANDS if shortest <= link.length), default=1)


def _overall(view: Callable[[Link], object], pairs: Pairs) -> Row:
    viewed = [(set(map(view, gold)), set(map(view, predicted))) for gold, predicted in pairs]
    return precision_and_recall(
        correct=sum(len(gold & predicted) for gold, predicted in viewed),
        predicted=sum(len(predicted) for _, predicted in viewed),
        gold=sum(len(gold) for gold, _ in viewed),
    )


def _by(group_of: Callable[[Link], Group], pairs: Pairs) -> dict[Group, Row]:
    """Labelled scores of each group, in the groups' order."""
    gold = Counter(group_of(link) for links, _ in pairs for link in links)
    predicted = Counter(group_of(link) for _, links in pairs for link in links)
    correct = Counter(group_of(link) for wanted, found in pairs for link in wanted & found)
    return {
        group: precision_and_recall(correct=correct[group], predicted=predicted[group], gold=gold[group])
        for group in sorted(gold + predicted)  # type: ignore[type-var]
    }

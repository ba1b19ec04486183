"""Dependency scores at 100% coverage: a sentence with no parse misses all of its dependencies."""

from collections.abc import Sequence

from ccgparse.evaluation.analysis import Gold, Link, Prediction
from ccgparse.evaluation.measures import Report, by_group, overall

# Each band's name, by its shortest length.
LENGTH_BANDS = {1: "1", 2: "2", 3: "3-4", 5: "5-9", 10: "10-19", 20: "20+"}


def score_dependencies(golds: Sequence[Gold], predictions: Sequence[Prediction]) -> Report:
    pairs = [
        (gold.links, prediction.links)
        for gold, prediction in zip(golds, predictions, strict=True)
        if gold.links is not None
    ]
    if not pairs:
        return {}
    relations = by_group(lambda link: (link.category, link.slot), pairs)
    return {
        "dependencies": [
            {"match": "labelled", **overall(lambda link: link, pairs)},
            {"match": "unlabelled", **overall(lambda link: (link.head, link.argument), pairs)},
        ],
        "lengths": [{"length": LENGTH_BANDS[band], **row} for band, row in by_group(band_of, pairs).items()],
        "relations": [
            {"category": category, "slot": slot, **row}
            for (category, slot), row in sorted(relations.items(), key=lambda item: -item[1]["gold"])
        ],
    }


def band_of(link: Link) -> int:
    return max((shortest for shortest in LENGTH_BANDS if shortest <= link.length), default=1)

"""Scores of supertags, and of how many sentences were parsed."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ccgparse.evaluation.analysis import Gold, Prediction, comparable
from ccgparse.evaluation.measures import Report, Row, accuracy, percent
from ccgparse.treebank.tagged import TaggedSentence

BEAMS = (1e-1, 1e-2, 1e-3, 1e-4)
LONG_RANGE = 5  # words from a head to its argument

Usages = dict[str, set[str]]  # the categories of each lower-cased training word


class _Word(NamedTuple):
    spelling: str  # in lower case, as the tagger looks it up
    pos: str
    gold: str
    parsed: str | None
    candidates: Sequence[tuple[str, float]]
    is_long_range: bool

    @property
    def tagged(self) -> str:
        return self.candidates[0][0]


def usages_of(training: Iterable[TaggedSentence]) -> Usages:
    usages = defaultdict(set)
    for sentence in training:
        for word, category in zip(sentence.words, sentence.categories, strict=True):
            if category:
                usages[word.lower()].add(comparable(category))
    return dict(usages)


def score_coverage(predictions: Sequence[Prediction]) -> Report:
    def shares(key: str, values: Iterable[str]) -> list[Row]:
        return [
            {key: value, "sentences": count, "share": percent(count, len(predictions))}
            for value, count in Counter(values).most_common()
        ]

    return {
        "statuses": shares("status", (prediction.status for prediction in predictions)),
        "roots": shares("root", (prediction.root for prediction in predictions if prediction.root)),
    }


def score_supertags(
    golds: Sequence[Gold], predictions: Sequence[Prediction], usages: Usages | None
) -> Report:
    words = [word for pair in zip(golds, predictions, strict=True) for word in _words(*pair)]
    confusions = Counter((word.gold, word.parsed) for word in words if word.parsed not in (word.gold, None))
    return {
        "supertags": [
            {"from": "tagger", **accuracy(word.tagged == word.gold for word in words)},
            {"from": "parse", **accuracy(word.parsed == word.gold for word in words)},
        ],
        "multitagger": [_multitagger(words, beam) for beam in BEAMS],
        "word_classes": [
            {"class": name, **accuracy(word.tagged == word.gold for word in filter(belongs, words))}
            for name, belongs in _classes(golds, usages).items()
        ],
        "confusions": [
            {"gold": gold, "predicted": predicted, "words": count}
            for (gold, predicted), count in confusions.most_common()
        ],
    }


def right_by_class(
    golds: Sequence[Gold], predictions: Sequence[Prediction], usages: Usages | None
) -> dict[str, list[tuple[int, int]]]:
    """For each word class and each sentence: how many of its words the tagger has right, of how many."""
    sentences = [_words(*pair) for pair in zip(golds, predictions, strict=True)]
    counts = {}
    for name, belongs in _classes(golds, usages).items():
        outcomes = ([word.tagged == word.gold for word in filter(belongs, words)] for words in sentences)
        counts[name] = [(sum(own), len(own)) for own in outcomes]
    return counts


def _classes(golds: Sequence[Gold], usages: Usages | None) -> dict[str, Callable[[_Word], bool]]:
    classes: dict[str, Callable[[_Word], bool]] = {"all": lambda word: True}
    if usages is not None:
        classes["unseen words"] = lambda word: word.spelling not in usages
        classes["unseen usages"] = lambda word: word.gold not in usages.get(word.spelling, {word.gold})
    if any(any(gold.pos) for gold in golds):
        classes["prepositions"] = lambda word: word.pos in ("IN", "TO")
        classes["verbs"] = lambda word: word.pos.startswith("VB")
        classes["wh-words"] = lambda word: word.pos.startswith("W")
    if any(gold.links is not None for gold in golds):
        classes["long range"] = lambda word: word.is_long_range
    return classes


def _words(gold: Gold, prediction: Prediction) -> list[_Word]:
    long_range = {link.head for link in gold.links or () if link.length >= LONG_RANGE}
    return [
        _Word(
            word.lower(),
            gold.pos[i] or "",
            gold.categories[i],
            prediction.categories[i] if prediction.categories else None,
            prediction.candidates[i],
            i in long_range,
        )
        for i, word in enumerate(gold.words)
    ]


def _multitagger(words: Sequence[_Word], beam: float) -> Row:
    """How often the gold category is at least `beam` times as likely as the word's best."""
    margin = math.log(beam)
    kept = [
        {category for category, score in word.candidates if score >= word.candidates[0][1] + margin}
        for word in words
    ]
    found = sum(word.gold in categories for word, categories in zip(words, kept, strict=True))
    return {
        "beam": beam,
        "tags_per_word": round(sum(map(len, kept)) / len(words), 2),
        "accuracy": percent(found, len(words)),
    }

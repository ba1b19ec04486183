"""Scores on examples small enough to work out on paper."""

import math

from ccgparse.evaluation.analysis import Gold, Link, Prediction
from ccgparse.evaluation.dependencies import score_dependencies
from ccgparse.evaluation.supertags import score_coverage, score_supertags, usages_of
from ccgparse.evaluation.tables import format_report
from ccgparse.evaluation.words import score_sentence_breaks, score_words
from ccgparse.text.lemmas import Lemmatiser
from ccgparse.treebank.conllu import ConlluSentence, ConlluWord
from ccgparse.treebank.tagged import parse_stagged

VERB, PAST = r"(S[dcl]\NP)/NP", r"(S[pt]\NP)/NP"


def candidates(*words):
    return [[(category, math.log(p)) for category, p in word.items()] for word in words]


GOLDS = [
    Gold(
        ["Owls", "hunt", "mice"],
        ["NNS", "VBP", "NNS"],
        ["N", VERB, "N"],
        frozenset({Link(1, VERB, 1, 0), Link(1, VERB, 2, 2)}),
    ),
    Gold(["who"], ["WP"], ["NP"], frozenset({Link(0, "N/N", 1, 5), Link(0, "N/N", 1, 25)})),
]
PREDICTIONS = [
    Prediction(
        "parsed",
        "S[dcl]",
        ["N", VERB, "NP"],
        frozenset({Link(1, VERB, 1, 0), Link(1, PAST, 2, 2), Link(2, "N/N", 1, 0)}),
        candidates({"N": 1}, {PAST: 0.8, VERB: 0.2}, {"NP": 0.9, "N": 0.005}),
    ),
    Prediction("too_long", None, [], frozenset(), candidates({"N": 1})),
]


def values(rows):
    return [tuple(row.values()) for row in rows]


def test_a_failed_sentence_counts_against_recall():
    report = score_dependencies(GOLDS, PREDICTIONS)
    assert values(report["dependencies"]) == [
        ("labelled", 4, 3, 33.33, 25.0, 28.57),
        ("unlabelled", 4, 3, 66.67, 50.0, 57.14),
    ]
    assert values(report["lengths"]) == [
        ("1", 2, 2, 50.0, 50.0, 50.0),
        ("2", 0, 1, 0.0, None, 0.0),
        ("5-9", 1, 0, None, 0.0, 0.0),
        ("20+", 1, 0, None, 0.0, 0.0),
    ]
    assert values(report["relations"])[:2] == [
        ("N/N", 1, 2, 1, 0.0, 0.0, 0.0),
        (VERB, 1, 1, 1, 100, 100, 100),
    ]


def test_supertags():
    usages = usages_of([parse_stagged("owls|NNS|N hunt|NN|N")])
    report = score_supertags(GOLDS, PREDICTIONS, usages)
    assert values(report["supertags"]) == [("tagger", 4, 25.0), ("parse", 4, 50.0)]
    assert values(report["multitagger"])[:3] == [(0.1, 1.25, 50.0), (0.01, 1.25, 50.0), (0.001, 1.5, 75.0)]
    assert values(report["word_classes"]) == [
        ("all", 4, 25.0),
        ("unseen words", 2, 0.0),
        ("unseen usages", 1, 0.0),
        ("prepositions", 0, None),
        ("verbs", 1, 0.0),
        ("wh-words", 1, 0.0),
        ("long range", 1, 0.0),
    ]
    assert values(report["confusions"]) == [("N", "NP", 1)]


def test_what_the_gold_data_cannot_tell_is_left_out():
    golds = [gold._replace(pos=[None] * len(gold.words), links=None) for gold in GOLDS]
    assert values(score_supertags(golds, PREDICTIONS, None)["word_classes"]) == [("all", 4, 25.0)]
    assert score_dependencies(golds, PREDICTIONS) == {}


def test_coverage():
    report = score_coverage(PREDICTIONS)
    assert values(report["statuses"]) == [("parsed", 1, 50.0), ("too_long", 1, 50.0)]
    assert values(report["roots"]) == [("S[dcl]", 1, 50.0)]


def test_lemmas_come_from_the_predicted_tags():
    words = [ConlluWord("1", "Owls", "owl", pos="NNS")] * 3 + [ConlluWord("2", "x")]
    cut_s = {"s": [(1, "")]}
    lemmatiser = Lemmatiser(exceptions={}, suffixes={"NNS": cut_s, "NNPS": cut_s}, known={}, usual={})
    report = score_words(words, ["NNS", "NNPS", "NN", "NN"], lemmatiser)
    assert values(report["words"]) == [
        ("pos", 3, 33.33),
        ("lemmas", 3, 33.33),
        ("lemmas, any case", 3, 66.67),
    ]


def test_only_breaks_inside_paragraphs_are_scored():
    texts = {"Owls hunt.": True, "A heading": False, "Mice hide.": False, "One. Two. Three.": True}
    sentences = [ConlluSentence([], text, starts) for text, starts in texts.items()]
    assert values(score_sentence_breaks(sentences)["sentence_breaks"]) == [(2, 3, 33.33, 50.0, 40.0)]


def test_tables():
    report = {"relations": score_dependencies(GOLDS, PREDICTIONS)["relations"], "confusions": []}
    assert format_report(report, top=1) == (
        "Labelled dependencies by relation (the commonest 1 of 4)\n"
        "  category  slot  gold  predicted  precision  recall    f1\n"
        "  N/N          1     2          1       0.00    0.00  0.00\n"
    )

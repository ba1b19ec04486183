"""The paired bootstrap, against the plain scores and the normal approximation."""

import random
import statistics

import pytest

from ccgparse.base.errors import InputError
from ccgparse.evaluation.analysis import Gold, Link, Prediction
from ccgparse.evaluation.bootstrap import f1_difference
from ccgparse.evaluation.dependencies import score_dependencies

LINKS = 10
GOLD = Gold([], [], [], frozenset(Link(0, "N/N", 1, word) for word in range(LINKS)))


def with_correct(count):
    links = (Link(0, "N/N", 1 if word < count else 2, word) for word in range(LINKS))
    return Prediction("parsed", "NP", [], frozenset(links), [])


def test_the_interval_is_that_of_the_paired_differences():
    draw = random.Random(1)
    before = [draw.randint(2, 8) for _ in range(400)]
    gains = [draw.choice([-1, 0, 0, 1, 1]) for _ in before]
    golds = [GOLD] * len(before)
    baseline = [with_correct(count) for count in before]
    other = [with_correct(count + gain) for count, gain in zip(before, gains, strict=True)]
    row = f1_difference(golds, baseline, other)

    plain = [score_dependencies(golds, found)["dependencies"][0]["f1"] for found in (baseline, other)]
    assert [row["baseline_f1"], row["f1"]] == pytest.approx(plain, abs=0.011)
    points = [100 * gain / LINKS for gain in gains]
    mean, margin = statistics.mean(points), 1.96 * statistics.stdev(points) / len(points) ** 0.5
    assert [row["low"], row["difference"], row["high"]] == pytest.approx(
        [mean - margin, mean, mean + margin], abs=0.06
    )
    assert f1_difference(golds, baseline, other) == row


def test_a_parser_does_not_differ_from_itself():
    found = [with_correct(count) for count in range(LINKS)]
    row = f1_difference([GOLD] * LINKS, found, found)
    assert (row["low"], row["difference"], row["high"]) == (0, 0, 0)


def test_supertags_alone_are_refused():
    with pytest.raises(InputError, match="gold dependencies"):
        f1_difference([GOLD._replace(links=None)], [with_correct(1)], [with_correct(2)])

import pytest

from ccgparse.evaluation.analysis import Gold, Link, Prediction
from ccgparse.experiments.claims import Claim, judge, verdict
from ccgparse.experiments.comparisons import Table
from ccgparse.experiments.shares import dependency_shares, share_of


@pytest.mark.parametrize(
    ("expected", "verdicts"),
    [
        ("higher", ["does not hold", "not shown", "holds"]),
        ("lower", ["holds", "not shown", "does not hold"]),
        ("no higher", ["holds", "not refuted", "does not hold"]),
        ("no lower", ["does not hold", "not refuted", "holds"]),
    ],
)
def test_a_verdict_follows_the_interval(expected, verdicts):
    assert [verdict(expected, *interval) for interval in ((-2, -1), (-1, 1), (1, 2))] == verdicts


def test_a_claim_is_judged_on_paired_sentences():
    def judged(lstm):
        rows = {"RNN": {"Test": share_of([(2, 10), (8, 10)] * 20)}, "LSTM": {"Test": share_of(lstm * 20)}}
        claim = Claim("", "taggers", ("LSTM", "Test"), "higher", ("RNN", "Test"))
        return judge(claim, {"taggers": Table("", rows)})

    steady, erratic = judged([(3, 10), (9, 10)]), judged([(9, 10), (3, 10)])
    assert steady["difference"] == erratic["difference"] == 10
    assert (steady["low"], steady["high"], steady["verdict"]) == (10, 10, "holds")
    assert erratic["verdict"] == "not shown"
    assert steady["published"] == 1.3
    assert judged([(0, 0), (0, 0)]) is None


def test_dependency_shares_count_only_the_chosen_links():
    near, far, wrong = Link(0, "A", 1, 1), Link(0, "A", 2, 7), Link(0, "A", 2, 6)
    golds = [Gold([], [], [], frozenset({near, far, Link(1, "B", 1, 2)}))]
    found = [Prediction("parsed", "S", [], frozenset({near, wrong}), [])]
    shares = {name: share.tolist() for name, share in dependency_shares(golds, found).items()}
    assert shares == {"P": [[1, 2]], "R": [[1, 3]], "F1": [[2, 5]]}
    assert dependency_shares(golds, found, lambda link: link.length > 5)["F1"].tolist() == [[0, 2]]

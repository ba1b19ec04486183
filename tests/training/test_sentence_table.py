import numpy as np
import pytest

from ccgparse.base.errors import InputError
from ccgparse.training.table import SentenceTable
from ccgparse.treebank.tagged import SoftTargets, TaggedSentence
from tests.training.toy_language import SENTENCES, with_arcs_and_entities

MIXED = [
    *SENTENCES[:5],
    *map(with_arcs_and_entities, SENTENCES[:5]),
    TaggedSentence(("né\n",), (None,), (None,)),
]


def test_sentences_come_back_from_a_file(tmp_path):
    SentenceTable.of(MIXED * 2).save(tmp_path / "table")
    table = SentenceTable.load(tmp_path / "table")
    assert table.sentences() == MIXED * 2
    assert len(table.bounds) - 1 == len(MIXED)


def test_joining_and_repeating():
    soft = SoftTargets(["PP", "N"], np.array([[1, 0]], np.int16), np.array([[0.75, 0.25]], np.float32))
    taught = SentenceTable.of([TaggedSentence(("fish",), (None,), (None,), soft)])
    table = SentenceTable.joined([SentenceTable.of(MIXED[6:]), taught, SentenceTable.of(MIXED[:2])])
    *first, (_, _, _, targets, _, _), last = table.repeated([2, 0, 0, 0, 1, 1, 0, 1]).sentences()
    assert [*first, last] == [MIXED[6], MIXED[6], MIXED[10], MIXED[1]]
    assert [targets.categories[number] for number in targets.ids[0]] == ["N", "PP"]
    assert targets.probabilities.tolist() == [[0.75, 0.25]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"arcs": (0, 2)}, "leads out of"),
        ({"arcs": (0,)}, "differ in number"),
        ({"entities": ("O",)}, "differ"),
    ],
)
def test_bad_sentences_are_named(change, message):
    with pytest.raises(InputError, match=f"{message}.*owls hunt"):
        SentenceTable.of([TaggedSentence(("owls", "hunt"), (None, None), (None, None), **change)])

"""The constructions that people choose CCG for. The cases are model-labelled, and were never trained on."""

import json
import os
from pathlib import Path

import pytest

CASES = list(map(json.loads, (Path(__file__).parent / "constructions.jsonl").read_text("utf-8").splitlines()))
# The model card names these kinds. A model that gets one right fails the test until it is taken out.
STILL_WRONG = {
    "Nobody saw the van, a guard recalled afterwards.",
    "In the evening bats leave the tower.",
    "We met Okafor, the coach, and two players.",
}

pytestmark = pytest.mark.skipif("CCGPARSE_TEST_MODEL" in os.environ, reason="these are the shipped model's")


def expected(case):
    marks = [pytest.mark.xfail(strict=True)] if case["text"] in STILL_WRONG else []
    return pytest.param(case, marks=marks, id=case["text"])


@pytest.mark.parametrize("case", list(map(expected, CASES)))
def test_construction(parser, case):
    (result,) = parser.parse(case["text"])
    links = [
        [result.words[link.head], result.words[link.argument], link.slot] for link in result.dependencies
    ]
    links += [link[:2] for link in links]
    assert [link for link in case["links"] if link not in links] == []
    assert [link for link in case.get("not_links", ()) if link in links] == []
    assert result.root == case.get("root", result.root)

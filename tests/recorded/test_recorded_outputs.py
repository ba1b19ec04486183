"""Holds every format and decoder to its recorded output. See `recording.py`."""

import json
import os

import pytest
from recording import CASES, DIGESTS, SENTENCES, digest, groups_of, is_same, load

RECORDED = json.loads(DIGESTS.read_text())

pytestmark = pytest.mark.skipif("CCGPARSE_TEST_MODEL" in os.environ, reason="recorded with the shipped model")


@pytest.fixture(scope="module")
def parser():
    with load() as loaded:
        yield loaded


def test_the_recording_is_of_this_model_and_these_cases(parser):
    assert (RECORDED["model"], list(RECORDED["digests"])) == (parser.model_name, list(CASES))


@pytest.mark.parametrize("case", CASES)
def test_the_output_is_as_recorded(parser, case):
    pairs = zip(groups_of(case), RECORDED["digests"][case].split(), strict=True)
    changed = [
        group for group, recorded in pairs if not is_same(digest(CASES[case](parser, group)), recorded)
    ]
    shown = "\n".join(repr([sentence[:80] for sentence in group]) for group in changed[:5])
    assert len(changed) == 0, f"{case}: the output changed for these groups, and perhaps more:\n{shown}"


def test_one_large_batch_gives_what_the_small_ones_gave(parser):
    small = "".join(CASES["json"](parser, group) for group in groups_of("json"))
    assert parser.render(sentences=SENTENCES, format="json").splitlines() == small.splitlines()


def test_the_cases_reach_every_status_but_error(parser):
    cases = ["json", "json, fragments"]
    output = "".join(CASES[case](parser, group) for case in cases for group in groups_of(case))
    statuses = {json.loads(line)["status"] for line in output.split("\n") if line}
    assert statuses == {"parsed", "fragments", "empty", "too_long"}

"""Holds every format, field and decoder to its recorded output. See `recording.py`."""

import os
import subprocess
import sys
from difflib import unified_diff
from pathlib import Path

import pytest
from fixed_model import SCORES, fixed_parser
from recording import CASES, OUTPUTS, SENTENCES, output_of

VARIED = [
    *Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines(),
    *("", " \t ", "The owls hunt and " * 63, "A word of " + "x" * 5000 + " is too long."),
    *("The \x1b[31mred\x1b[0m bell\x07 rang\x00 twice.", "of the , and " * 12),
    "The geese ate" + " and the ducks swam" * 30 + ".",
]
EVERY_OUTPUT = """
import pathlib, sys, ccgparse
from ccgparse.formats import FIELDS, FORMATS
parser = ccgparse.Parser.load(sys.argv[1], device="cpu")
sentences = pathlib.Path(sys.argv[2]).read_text("utf-8").splitlines()
for options in [*({"format": name} for name in FORMATS), {"format": "json", "fields": [*FIELDS]}]:
    sys.stdout.buffer.write(parser.render(sentences=sentences, **options).encode())
"""


@pytest.fixture(scope="module")
def fixed():
    with fixed_parser() as loaded:
        yield loaded


@pytest.mark.parametrize("case", CASES)
def test_the_output_is_as_recorded(fixed, case):
    recorded, now = (OUTPUTS / f"{case}.txt").read_text("utf-8"), output_of(fixed, case)
    if now != recorded:
        diff = "\n".join(unified_diff(recorded.split("\n"), now.split("\n"), "recorded", "now", lineterm=""))
        pytest.fail(f"{diff}\nIf this is meant, run `python tests/recorded/recording.py`.", pytrace=False)


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["1", "2"])
def test_the_output_does_not_depend_on_the_hash_seed(tmp_path, seed):
    command = [sys.executable, OUTPUTS.with_name("recording.py"), tmp_path]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    for path in OUTPUTS.iterdir():
        assert (tmp_path / path.name).read_text("utf-8") == path.read_text("utf-8"), path.name


@pytest.mark.slow
def test_nor_does_that_of_the_shipped_model_for_varied_sentences(shipped_model, parser):
    command = [sys.executable, "-c", EVERY_OUTPUT, shipped_model.path, OUTPUTS.with_name("sentences.txt")]
    one, other = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}).splitlines()
        for seed in "12"
    )
    assert one and one == other


def test_each_recording_has_a_case():
    assert {path.stem for path in OUTPUTS.iterdir()} == set(CASES)


def test_the_sentences_have_their_own_scores_and_parse(fixed):
    results = fixed.parse(sentences=SENTENCES)
    assert [(tuple(result.words), result.status) for result in results] == [(s, "parsed") for s in SCORES]


def test_one_large_batch_gives_what_small_ones_give(parser):
    small = (parser.render(sentences=VARIED[i : i + 5], format="json") for i in range(0, len(VARIED), 5))
    assert parser.render(sentences=VARIED, format="json").splitlines() == "".join(small).splitlines()

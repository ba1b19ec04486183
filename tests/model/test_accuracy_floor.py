"""The shipped model must find most of the links in `links.txt`, and a damaged copy of it must not."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from ccgparse import Parser

# Six links under the shipped model's score. Raise it when a better model ships.
FLOOR = 97.6

pytestmark = pytest.mark.skipif(
    "CCGPARSE_TEST_MODEL" in os.environ, reason="the floor is the shipped model's"
)


def read_links():
    _, *blocks = (Path(__file__).parent / "links.txt").read_text("utf-8").split("\n\n")
    pairs = (block.splitlines() for block in blocks)
    return {sentence: [link.split(">") for link in links.split()] for sentence, links in pairs}


LINKS = read_links()


def missed_links(parser, **options):
    """Direction is ignored, since a verb heads a PP that is its argument, and a modifier heads its verb."""
    missed = []
    for result, links in zip(parser.parse(sentences=list(LINKS), **options), LINKS.values(), strict=True):
        found = [{result.words[link.head], result.words[link.argument]} for link in result.dependencies]
        missed += [">".join(link) for link in links if set(link) not in found]
    return missed


def recall(missed):
    return 100 - 100 * len(missed) / sum(map(len, LINKS.values()))


def with_noise(model, folder, share):
    """A copy whose matrices have noise added: this share of each one's standard deviation."""
    shutil.copytree(model, folder)
    path, random = folder / "weights.safetensors", np.random.default_rng(0)
    with safe_open(path, "numpy") as file:
        metadata = file.metadata()
    weights = load_file(path)
    for name, values in sorted(weights.items()):
        if values.ndim == 2 and values.dtype.kind == "f":
            noise = random.normal(0, share * values.std(dtype=float), values.shape)
            weights[name] = (values + noise).astype(values.dtype)
    save_file(weights, path, metadata)
    return folder


def test_each_link_names_two_words_that_stand_once_in_the_sentence(parser):
    for result, links in zip(parser.parse(sentences=list(LINKS)), LINKS.values(), strict=True):
        for link in links:
            assert [result.words.count(word) for word in link] == [1, 1], link


@pytest.mark.parametrize("decoder", ["astar", "combined"])
def test_the_shipped_model_reaches_the_floor(parser, decoder):
    missed = missed_links(parser, decoder=decoder)
    assert recall(missed) >= FLOOR, f"missed {' '.join(missed)}"


def test_a_damaged_model_falls_below_the_floor(shipped_model, tmp_path):
    with Parser.load(with_noise(shipped_model.path, tmp_path / "noisy", 0.4), device="cpu") as damaged:
        # The lower bound shows that the test sees a worse model, and not only a useless one.
        assert FLOOR - 15 < recall(missed_links(damaged)) < FLOOR

"""What needs no transformer."""

import json
import sys

import numpy as np
import pytest
import torch

from ccgparse import ModelError, Parser
from ccgparse.model.folder import ModelFolder
from ccgparse.model.settings import FACTS
from ccgparse.taggers.large import installation
from ccgparse.taggers.large.evidence import tree_columns
from ccgparse.taggers.large.linear_layers import FloatProduct, IntegerProduct, has_quick_integers
from ccgparse.taggers.large.reader import Reading
from ccgparse.taggers.large.spelling import SpellingVocabulary, features_and_words
from ccgparse.text.batch import from_tokens


def test_our_part_is_small():
    files = ModelFolder.open("en-large").path.rglob("*")
    assert sum(file.stat().st_size for file in files if file.is_file()) < 8_000_000


def test_a_folder_of_that_name_wins(shipped_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ModelFolder.open("en-large").tagger == "large"
    (tmp_path / "en-large").symlink_to(shipped_model.path.absolute())
    assert ModelFolder.open("en-large").name == shipped_model.name


@pytest.mark.parametrize("version", [None, "3.7.3"])
def test_one_line_says_what_to_install(version, tmp_path, monkeypatch):
    monkeypatch.setattr(installation, "PIPELINE", "another_pipeline")
    monkeypatch.setitem(sys.modules, "spacy_curated_transformers", None)
    if version:
        (package := tmp_path / "another_pipeline").mkdir()
        (package / "__init__.py").touch()
        (package / "meta.json").write_text(json.dumps({"version": version}))
        monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(
        ModelError, match=r"\[large\]' && python -m spacy download another_pipeline-3"
    ) as caught:
        Parser.load("en-large")
    assert "\n" not in str(caught.value)
    assert ("3.7.3 is installed" in str(caught.value)) == bool(version)


@pytest.mark.skipif(not has_quick_integers(), reason="this processor uses floating point")
def test_eight_bit_products_survive_an_outlier_channel_and_ignore_their_batch():
    torch.manual_seed(0)
    plain, inputs = FloatProduct(torch.randn(32, 64), torch.randn(32)), torch.randn(50, 64)
    inputs[:, 3] *= 100
    plain.weight[:, 3] /= 100
    plain.is_watching = True
    exact, integer = plain(inputs), IntegerProduct(plain)
    assert (integer(inputs) - exact).abs().mean() < 0.03 * exact.abs().mean()
    assert torch.equal(integer(inputs)[7:8], integer(inputs[7:8]))


def test_words_cross_as_features(shipped_model):
    words = ["naïve", "a", "é" * 3000, "x" * 47 + "é"]
    usual, found = features_and_words(SpellingVocabulary(shipped_model).features(from_tokens([words])))
    assert found == ["naïve", "a", "é" * 24, "x" * 47]
    assert np.array_equal(usual, shipped_model.read_vocabulary().features(from_tokens([words])))


def test_a_phrases_first_word_points_at_what_the_phrase_joins():
    # The owl ate the mouse from the barn
    heads = (1, 2, 2, 4, 2, 4, 7, 5)
    pointers = tree_columns([Reading(("X",) * 8, heads, ("dep",) * 8, np.empty(0))])[:, FACTS:]
    assert pointers[3, :2].tolist() == [1, 3]  # "the mouse" joins "ate", whose phrase starts the sentence
    assert pointers[5, :2].tolist() == [1, 2]
    assert (pointers <= np.arange(8)[:, None]).all()

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ccgparse.base.errors import InputError
from ccgparse.model.scores import ARCS, Scores
from ccgparse.taggers.lstm import cpu
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.text.batch import from_tokens, ranges
from ccgparse.text.tokeniser import tokenise_sentences
from tests.taggers.random_models import (
    VARIANTS,
    assert_arcs_and_entities_match,
    assert_beam_matches,
    plain_scores,
    random_batch,
    random_model,
)


@pytest.fixture(autouse=True)
def sixteen_bits(monkeypatch):
    monkeypatch.setenv("CCGPARSE_BITS", "16")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return random_model(tmp_path_factory.mktemp("model"))


@pytest.mark.parametrize("variant", VARIANTS)
def test_it_equals_the_plain_network(variant, tmp_path, monkeypatch):
    monkeypatch.setattr(cpu, "LOOKED_UP_WORDS", 5)  # so that some known words are computed
    folder, batch = random_model(tmp_path, VARIANTS[variant]), random_batch(120)
    scores, expected = CpuTagger(folder).tag(batch, 1e-2, folder.labels), plain_scores(folder, batch)
    assert_beam_matches(scores, expected, 1e-2, tolerance=0.01)
    assert_arcs_and_entities_match(scores, folder, batch, tolerance=0.01)
    assert (scores.categories.best == expected[0].argmax(axis=1)).mean() >= 0.998


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_fastest_products_stay_near_the_plain_network(variant, tmp_path, monkeypatch):
    monkeypatch.delenv("CCGPARSE_BITS")
    folder, batch = random_model(tmp_path, VARIANTS[variant]), random_batch(120)
    found, expected = CpuTagger(folder).tag(batch, 0).categories, plain_scores(folder, batch)[0]
    scores = np.empty_like(expected)
    scores[np.repeat(np.arange(len(scores)), found.sizes), found.numbers] = found.scores
    assert np.abs(np.exp(scores) - np.exp(expected)).max() < 0.05


def test_eight_bits_seldom_change_the_shipped_models_categories(shipped_model, monkeypatch):
    batch = tokenise_sentences(
        (Path(__file__).parents[2] / "recorded/sentences.txt").read_text().splitlines()
    )
    exact = CpuTagger(shipped_model).tag(batch).categories.best
    monkeypatch.delenv("CCGPARSE_BITS")
    assert (CpuTagger(shipped_model).tag(batch).categories.best == exact).mean() >= 0.998


@pytest.mark.parametrize("bits", ["16", "auto"])
def test_a_sentence_scores_the_same_alone(folder, bits, monkeypatch):
    monkeypatch.setenv("CCGPARSE_BITS", bits)
    tagger, batch = CpuTagger(folder), random_batch(150)
    alone = Scores.joined(
        [tagger.tag(batch.take([s]), labels=folder.labels) for s in range(batch.n_sentences)]
    )
    np.testing.assert_equal(tagger.tag(batch, labels=folder.labels), alone)


def test_a_narrow_list_is_the_start_of_a_wider_one(folder):
    tagger, batch = CpuTagger(folder), random_batch(40)
    narrow, wide = (tagger.tag(batch, beam).categories for beam in (1e-2, 0))
    starts = ranges(wide.bounds[:-1], wide.bounds[:-1] + narrow.sizes)
    np.testing.assert_equal(narrow[:2], (wide.numbers[starts], wide.scores[starts]))


def test_a_very_long_sentence(folder):
    batch = from_tokens([["the", "owl"] * 400, ["mice"]])
    assert_beam_matches(CpuTagger(folder).tag(batch, labels=["pos"]), plain_scores(folder, batch), 1e-4, 0.01)


@pytest.mark.parametrize(("beam", "entries"), [(0, 37), (1, 1)])
def test_the_ends_of_the_beams_range(folder, beam, entries):
    result = CpuTagger(folder).tag(from_tokens([["the", "owl"]]), beam)
    assert result.categories.bounds.tolist() == [0, entries, 2 * entries]
    assert not result.labels


@pytest.mark.parametrize("sentences", [[], [[], []]])
def test_no_words(folder, sentences):
    scores = CpuTagger(folder).tag(from_tokens(sentences), labels=["pos"])
    assert [column.tolist() for column in (*scores.categories, scores.pos)] == [[], [], [0], []]
    assert scores.lists[ARCS].bounds.tolist() == [0]


def test_bad_calls_name_their_cause(tmp_path):
    tagger = CpuTagger(random_model(tmp_path, pos_tags=0, entity_tags=0))
    with pytest.raises(InputError, match="between 0 and 1"):
        tagger.tag(random_batch(1), beam=float("nan"))
    with pytest.raises(InputError, match="without parts of speech"):
        tagger.tag(random_batch(1), labels=["pos"])
    with pytest.raises(InputError, match="without entities"):
        tagger.tag(random_batch(1), labels=["entities"])


def test_it_does_not_import_torch(folder):
    code = f"""
import sys
from ccgparse.taggers.lstm.cpu import CpuTagger, ModelFolder
from ccgparse.text.batch import from_tokens
CpuTagger(ModelFolder.open({str(folder.path)!r})).tag(from_tokens([["owl"]]))
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)

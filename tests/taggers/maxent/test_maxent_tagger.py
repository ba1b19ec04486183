import json
import shutil

import numpy as np
import pytest
import safetensors
import safetensors.numpy

from ccgparse.base.errors import InputError, ModelError
from ccgparse.model.folder import MANIFEST, VOCABULARY, WEIGHTS, ModelFolder
from ccgparse.model.scores import Scores
from ccgparse.taggers import load_tagger
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.text.batch import bounds_of, from_tokens
from ccgparse.training.maxent.fitting import Labelled
from ccgparse.training.maxent.settings import MaxentSettings
from ccgparse.training.maxent.trainer import jackknifed_pos, train_maxent
from tests.training.toy_language import INTRANSITIVE, TRANSITIVE, toy_sentences

ODD = [[], ["猫", "が", "🦉"], ["owls", "hunt"] * 125, [], ["\u200b"], ["x" * 5000, "-LRB-"], []]


@pytest.fixture(scope="module")
def tagger(toy_folder):
    return load_tagger(toy_folder)


@pytest.fixture
def copy(toy_folder, tmp_path):
    return shutil.copytree(toy_folder.path, tmp_path / "copy")


def test_context_decides_the_category(toy_folder, tagger):
    scores = tagger.tag(from_tokens([["owls", "hunt"], ["owls", "hunt", "the", "shrews"]]), 1.0, ["pos"])
    assert [toy_folder.categories[t] for t in scores.categories.numbers] == [
        "N",
        INTRANSITIVE,
        "N",
        TRANSITIVE,
        "NP/N",
        "N",
    ]
    assert [toy_folder.pos_tags[t] for t in scores.pos] == ["NNS", "VBP", "NNS", "VBP", "DT", "NNS"]


def test_scores_do_not_depend_on_the_batch(tagger):
    sentences = [*ODD, *(sentence.words for sentence in toy_sentences(200, seed=3)), *ODD]
    together = tagger.tag(from_tokens(sentences), 1e-4, ["pos"])
    alone = [tagger.tag(from_tokens([words]), 1e-4, ["pos"]) for words in sentences]
    joined = Scores.joined(alone)
    assert all(map(np.array_equal, (*together.categories, together.pos), (*joined.categories, joined.pos)))


def test_a_wider_beam_adds_tags_and_changes_no_score(toy_folder, tagger):
    batch, n_tags = from_tokens([*ODD, ["the", "owls", "hunt"]]), len(toy_folder.categories)
    everything, narrow = tagger.tag(batch, 0), tagger.tag(batch, 0.01)
    scores = everything.categories.scores.reshape(-1, n_tags)
    assert len(scores) == batch.n_words and (np.diff(scores) <= 0).all() and not len(narrow.pos)
    np.testing.assert_allclose(np.exp(scores).sum(axis=1), 1, rtol=1e-5)
    kept = scores >= scores[:, :1] + np.log(0.01)
    assert not kept.all()
    assert np.array_equal(narrow.categories.bounds, bounds_of(kept.sum(axis=1)))
    assert np.array_equal(narrow.categories.scores, scores[kept])
    assert np.array_equal(narrow.categories.numbers, everything.categories.numbers[kept.ravel()])


def test_spellings_of_quotes_change_nothing(toy_folder, tagger):
    spellings = ("`` owls do n't ''", "“ owls do n’t ”", '" owls do n\'t "')
    first, *others = (tagger.tag(from_tokens([text.split()])) for text in spellings)
    assert toy_folder.categories[first.categories.numbers[0]] == "LQU"
    assert all(np.array_equal(first.categories.scores, other.categories.scores) for other in others)


def test_the_seed_decides_the_model(tmp_path):
    def weights(name, seed):
        settings = MaxentSettings(seed=seed, epochs=2)
        folder = train_maxent(toy_sentences(40), tmp_path / name, settings=settings, report=lambda _: None)
        return (folder.path / WEIGHTS).read_bytes()

    assert weights("a", 0) == weights("b", 0) != weights("c", 1)


def test_training_gets_pos_tags_from_a_tagger_that_has_not_seen_them():
    """Each word has a random tag, and occurs in only one sentence: a tagger can only remember it."""
    words = np.arange(200).repeat(5)
    attributes = np.zeros((len(words), 12), np.int32)
    attributes[:, 0] = 1 + words
    tags = np.random.default_rng(0).integers(4, size=200).astype(np.int16)[words]
    data = Labelled(attributes, bounds_of([5] * 200), tags, np.ones(len(words), np.int64))
    assert (jackknifed_pos(data, 4, MaxentSettings()) == tags).mean() < 0.4


def test_partly_labelled_data_and_a_single_sentence(tmp_path):
    (sentence,) = toy_sentences(1)
    blank = (None,) * len(sentence.words)
    options = {"settings": MaxentSettings(min_category_count=1), "report": lambda _: None}
    with pytest.raises(InputError, match="needs POS tags"):
        train_maxent([sentence._replace(pos=blank)], tmp_path, **options)
    parts = [sentence._replace(pos=blank), sentence._replace(categories=blank)]
    for name, data in (("parts", parts * 5), ("single", [sentence])):
        folder = train_maxent(data, tmp_path / name, dev=[sentence], **options)
        assert None not in folder.training["dev_accuracy"].values()
        assert np.isfinite(load_tagger(folder).tag(from_tokens(ODD)).categories.scores).all()


@pytest.mark.parametrize("name", [MANIFEST, VOCABULARY, WEIGHTS])
def test_a_file_cut_short(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match=name):
        load_tagger(ModelFolder.open(copy))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (MANIFEST, {"format_version": 99}, "format version 99"),
        (MANIFEST, {"tagger": "hmm"}, "a tagger that this ccgparse lacks: 'hmm'"),
        (MANIFEST, {"tagger": "lstm"}, "has no 'network'"),
        (MANIFEST, {"categories": ["N"]}, "is not the tagger"),
        (MANIFEST, {"pos_tags": []}, "is not the tagger"),
        (VOCABULARY, {"words": ["owls"]}, "does not belong"),
    ],
)
def test_files_that_disagree(copy, name, change, message):
    (copy / name).write_text(json.dumps(json.loads((copy / name).read_text()) | change))
    with pytest.raises(ModelError, match=message):
        load_tagger(ModelFolder.open(copy))


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("pos.tags", lambda tags: tags + 100, "do not fit"),
        ("pos.tags", lambda tags: tags * 0, "do not fit"),
        ("categories.bounds", lambda bounds: bounds[::-1].copy(), "do not fit"),
        ("categories.keys", lambda keys: keys[1:], "do not fit"),
        ("categories.weights", lambda weights: weights * np.nan, "not between"),
    ],
)
def test_damaged_arrays(copy, name, spoil, message):
    with safetensors.safe_open(copy / WEIGHTS, "np") as file:
        metadata = file.metadata()
    arrays = safetensors.numpy.load((copy / WEIGHTS).read_bytes())
    (copy / WEIGHTS).write_bytes(safetensors.numpy.save(arrays | {name: spoil(arrays[name])}, metadata))
    with pytest.raises(ModelError, match=message):
        load_tagger(ModelFolder.open(copy))


def test_neither_tagger_takes_the_others_weights(toy_folder, copy, shipped_model):
    with pytest.raises(ModelError, match="needs an LSTM"):
        CpuTagger(toy_folder)
    shutil.copy(shipped_model.path / WEIGHTS, copy)
    with pytest.raises(ModelError, match="has no 'maxent'"):
        load_tagger(ModelFolder.open(copy))

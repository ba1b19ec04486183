"""With the real transformer."""

import os
import shutil

import numpy as np
import pytest
import torch
from torch.nn import functional

from ccgparse.english.samples import DEVICE_CHECK
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import STATES, VECTORS
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.taggers import TAGGERS
from ccgparse.taggers.checking import check_agreement
from ccgparse.taggers.large.installation import pipeline_path
from ccgparse.taggers.large.reader import Reader
from ccgparse.taggers.large.tagger import LargeTagger
from ccgparse.text.batch import from_tokens
from ccgparse.text.tokeniser import tokenise_sentences
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.trainer import train
from ccgparse.treebank.tagged import TaggedSentence
from tests.taggers.random_models import with_random_reduction

pytestmark = pytest.mark.slow

BATCH = tokenise_sentences(DEVICE_CHECK)


@pytest.fixture(scope="module")
def tagger(large_model, reader):
    return LargeTagger(large_model, reader=reader)


def test_vectors_are_the_reduced_states_in_word_order(large_model, reader, tmp_path):
    copy = shutil.copytree(large_model.path.absolute(), tmp_path / "copy", copy_function=os.symlink)
    folder = with_random_reduction(ModelFolder.open(copy))
    found = LargeTagger(folder, reader=reader).tag(BATCH, labels=[STATES, VECTORS, "pos"])
    (weight, bias), states, weights = folder.reduction, found.labels[STATES], folder.read_weights()
    np.testing.assert_allclose(found.labels[VECTORS], states @ weight.T + bias, atol=0.01)
    assert (
        (states @ weights["pos.weight"].T + weights["pos.bias"]).argmax(axis=1) == found.pos
    ).mean() > 0.98


def test_it_reads_as_spacy_does(large_model):
    import spacy
    from spacy.tokens import Doc

    sentences = [
        ["Owls", "hunt", "unsuspecting", "mice"],
        ["the", "geese", "and", "the", "owls", "that", "met"] * 22,  # two windows
    ]
    found = Reader(dtype=torch.float32, entities=True).read(sentences)
    nlp = spacy.load(pipeline_path())
    for words, reading in zip(sentences, found, strict=True):
        doc = nlp(Doc(nlp.vocab, words, sent_starts=[True] + [False] * (len(words) - 1)))
        pieces = doc._.trf_data.last_hidden_layer_state
        means = [part.mean(axis=0) for part in np.split(pieces.dataXd, np.cumsum(pieces.lengths)[:-1])]
        np.testing.assert_allclose(reading.vectors[:, -768:], means, atol=0.02)
        assert reading.pos == tuple(token.tag_ for token in doc)
    assert (found[0].heads, found[0].entities) == ((1, 1, 3, 1), ("O",) * 4)


def test_the_gpus_way_agrees_with_the_cpus(large_model, tagger):
    """Half precision and padded buckets, on CPU tensors."""
    halved = LargeTagger(large_model, reader=Reader(dtype=torch.float16))
    check_agreement(halved, tagger, large_model.labels, "cpu", TAGGERS["large"].tolerance)
    assert halved.padding > 0


def test_attention_is_never_left_to_cudnn(reader, monkeypatch):
    allowed, attend = set(), functional.scaled_dot_product_attention

    def watched(*given):
        allowed.add(torch.backends.cuda.cudnn_sdp_enabled())
        return attend(*given)

    monkeypatch.setattr(functional, "scaled_dot_product_attention", watched)
    reader.read([["Owls", "hunt"]])
    assert allowed == {False} and torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.cuda
def test_a_gpu_agrees_with_the_cpu(large_model, tagger):
    check_agreement(
        LargeTagger(large_model, "cuda"), tagger, large_model.labels, "cuda", TAGGERS["large"].tolerance
    )


def test_scores_hardly_depend_on_the_batch(tagger):
    together, alone = tagger.tag(BATCH).take(BATCH.words_of([1])), tagger.tag(BATCH.take([1]))
    for name, lists in alone.lists.items():
        assert np.array_equal(lists.numbers, together.lists[name].numbers)
        np.testing.assert_allclose(lists.scores, together.lists[name].scores, atol=1e-3)


@pytest.mark.parametrize(
    "words",
    [["Owls", "hunt", *["mice", "and"] * 123, "voles", "."], ["I", "said", "ж" * 2048], ["\0", " ", "x"]],
)
def test_input_past_the_window_gets_a_result(large_model, tagger, words):
    (record,) = Pipeline(large_model, tagger).run(Source("tokens", [words]), Output("supertags"))
    assert record.count(b"|") == 2 * len(words)


def test_fine_tuning_learns_a_new_category_and_keeps_the_rest(large_model, reader, tmp_path):
    words, tags = ("Owls", "hunt", "mice"), ("N", r"(S[own]\NP)/NP", "N")
    sentences = [TaggedSentence(words, (None,) * 3, tags) for _ in range(5)]
    settings = TrainingSettings(epochs=25, learning_rate=0.002)
    tuned = train(sentences, tmp_path / "own", base=large_model, reader=reader, settings=settings, report=len)
    assert (tuned.tagger, tuned.entity_tags) == ("large", large_model.entity_tags)
    scores = LargeTagger(tuned, reader=reader).tag(from_tokens([words]), labels=["pos"])
    assert tuned.categories[scores.categories.best[1]] == tags[1]
    assert tuned.pos_tags[scores.pos[0]] == "NNS"

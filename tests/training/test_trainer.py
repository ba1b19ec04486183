from dataclasses import replace

import numpy as np
import pytest
import torch

from ccgparse.base.errors import CcgError, InputError, ModelError
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import WEIGHTS
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.text.batch import from_tokens
from ccgparse.training import trainer
from ccgparse.training.learner import Learner
from ccgparse.training.settings import PAPER_TRAINING
from ccgparse.training.vectors import WordVectors
from ccgparse.treebank.tagged import SoftTargets, TaggedSentence
from tests.training.toy_language import (
    INTRANSITIVE,
    QUICK,
    SENTENCES,
    TINY,
    TRANSITIVE,
    best_arcs_and_entities,
    best_categories,
    toy_sentences,
    train,
    with_arcs_and_entities,
)

ANALYSED = [with_arcs_and_entities(sentence) for sentence in SENTENCES]
ON_A_GPU = [pytest.mark.cuda, pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"threads": 2},
        {
            "settings": replace(PAPER_TRAINING, epochs=2),
            "network": replace(TINY, peepholes="full", shape_size=0),
        },
        pytest.param({"device": "cuda"}, marks=ON_A_GPU),
    ],
)
def test_it_learns_from_context(tmp_path, options):
    folder = train(tmp_path / "model", dev=toy_sentences(30, seed=1), **options)
    assert folder.training["dev_accuracy"]["categories"] == 1
    assert best_categories(folder, "The owls hunt mice") == ["NP/N", "N", TRANSITIVE, "N"]
    assert best_categories(folder, "owls hunt") == ["N", INTRANSITIVE]
    assert list(load_tables(folder.path).category_names[: len(folder.categories)]) == folder.categories


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=ON_A_GPU)])
def test_arcs_and_entities_are_learned_from_the_sentences_that_have_them(tmp_path, device):
    folder = train(tmp_path / "model", ANALYSED[:200] + SENTENCES[200:], dev=ANALYSED[200:], device=device)
    assert set(folder.training["dev_accuracy"].values()) == {1}
    assert best_arcs_and_entities(folder, "the mice hear the owls") == ([0, 1, 2, 1, 1], [*"OOOO", "B-BIRD"])
    assert r"S[dcl]\NP" in load_tables(folder.path).roots


def test_a_model_has_no_scorer_that_its_data_cannot_teach(tmp_path):
    folder = train(tmp_path / "model")
    assert (folder.has_arcs, folder.labels) == (False, {"pos"})
    assert r"S[dcl]\NP" not in load_tables(folder.path).roots


def test_missing_and_rare_labels_are_ignored(tmp_path):
    no_pos = [s._replace(pos=(None,) * len(s.words)) for s in SENTENCES[:200]]
    no_categories = [s._replace(categories=(None,) * len(s.words)) for s in SENTENCES[200:]]
    rare = TaggedSentence(("hark",), (None,), ("S[intj]",))
    folder = train(tmp_path / "model", [*no_pos, *no_categories, *[rare] * 9, TaggedSentence((), (), ())])
    assert set(folder.categories) == {"N", "NP/N", TRANSITIVE, INTRANSITIVE}
    assert best_categories(folder, "owls hunt") == ["N", INTRANSITIVE]
    pos = CpuTagger(folder).tag(from_tokens([["the", "owls", "hunt"]]), labels=["pos"]).pos
    assert [folder.pos_tags[tag] for tag in pos] == ["DT", "NNS", "VBP"]


def test_soft_targets_are_learned_as_probabilities(tmp_path):
    soft = SoftTargets(
        ["PP", INTRANSITIVE, "N"], np.array([[2, 1]], np.int16), np.array([[0.7, 0.3]], np.float32)
    )
    taught = [TaggedSentence(("fish",), (None,), (None,), soft) for _ in range(300)]
    folder = train(
        tmp_path / "model", SENTENCES + taught, settings=replace(QUICK, epochs=8, dropout=0, input_dropout=0)
    )
    scores = CpuTagger(folder).tag(from_tokens([["fish"]]))
    assert [folder.categories[tag] for tag in scores.categories.numbers[:2]] == ["N", INTRANSITIVE]
    np.testing.assert_allclose(np.exp(scores.categories.scores[:2]), [0.7, 0.3], atol=0.05)


def test_the_best_epoch_is_kept(tmp_path, monkeypatch):
    accuracies = iter([0.5, 0.9, 0.7])
    monkeypatch.setattr(Learner, "accuracy", lambda *_: {"categories": next(accuracies)})
    lines = []
    assert train(tmp_path / "model", report=lines.append).training["epoch"] == 2
    assert [line.endswith("kept") for line in lines[1:]] == [True, True, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [QUICK, replace(PAPER_TRAINING, epochs=3, batch_sentences=32)],
)
def test_a_run_resumed_mid_epoch_gives_the_same_model(tmp_path, monkeypatch, settings):
    whole = train(tmp_path / "whole", ANALYSED, settings=settings)
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(trainer, "REPORT_SECONDS", 0)

    def interrupt(line):
        if line.startswith("epoch 2/3,"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "parts", ANALYSED, settings=settings, report=interrupt)
    monkeypatch.undo()
    lines = []
    parts = train(tmp_path / "parts", ANALYSED, settings=settings, resume=True, report=lines.append)
    assert lines[1] == "resuming after 1 epochs and 1 batches"
    assert (parts.path / WEIGHTS).read_bytes() == (whole.path / WEIGHTS).read_bytes()


def test_an_earlier_run_is_not_lost_by_accident(tmp_path):
    output, checkpoint = tmp_path / "model", tmp_path / "model.checkpoint"
    folder = train(output)
    with pytest.raises(InputError, match="--resume or --overwrite"):
        train(output)
    with pytest.raises(ModelError, match="other data or settings"):
        train(output, SENTENCES[1:], resume=True)
    with pytest.raises(InputError, match="is the base model"):
        train(output, base=folder, network=None, overwrite=True)
    checkpoint.write_text("something else")
    with pytest.raises(ModelError, match="not a checkpoint"):
        train(output, resume=True)
    checkpoint.unlink()
    with pytest.raises(InputError, match="already holds a model"):
        train(output, resume=True)
    assert train(output, name="again", overwrite=True).name == "again"


def test_a_warm_start_lends_its_weights_by_name(tmp_path):
    earlier = train(tmp_path / "earlier")
    grey = TaggedSentence(
        ("grey", "mice", "hunt"), ("JJ", "NNS", "VBP"), ("N/N", "N", INTRANSITIVE), arcs=(0, 1, 2)
    )
    sentences = [grey._replace() for _ in range(99)] + [s for s in ANALYSED if TRANSITIVE not in s.categories]
    still = replace(QUICK, epochs=1, learning_rate=1e-9)
    folder = train(tmp_path / "model", sentences, warm_start=earlier, settings=still)
    assert (folder.categories, folder.has_arcs) == (["N", INTRANSITIVE, "N/N", "NP/N"], True)
    assert best_categories(folder, "the owls hunt") == ["NP/N", "N", INTRANSITIVE]
    old, new = earlier.read_weights()["words.weight"], folder.read_weights()["words.weight"]
    rows = [1 + folder.read_vocabulary().words.index(word) for word in earlier.read_vocabulary().words]
    np.testing.assert_allclose(new[rows], old[1:], atol=1e-5)
    with pytest.raises(InputError, match="sizes of earlier"):
        train(tmp_path / "wider", warm_start=earlier, network=replace(TINY, state_size=32))


def test_words_never_seen_in_training_work_through_their_vectors(tmp_path):
    random = np.random.default_rng(0)
    words = [chr(0x4E00 + i) for i in range(400)]  # they share no affix
    table = random.normal(size=(400, 20)).astype(np.float32)
    table[::2, :4] += 3
    table[1::2, :4] -= 3
    vectors = WordVectors({word: row for row, word in enumerate(words)}, table)
    categories = ["N", INTRANSITIVE] * 200
    seen = [TaggedSentence((words[i],), (None,), (categories[i],)) for i in range(300)]
    folder = train(
        tmp_path / "model", seen, vectors=vectors, settings=replace(QUICK, epochs=20, vocabulary_size=350)
    )
    assert [best_categories(folder, word)[0] for word in words[300:310]] == categories[300:310]
    more = [TaggedSentence((words[i],), (None,), (categories[i],)) for i in range(350, 360)]
    still = replace(QUICK, epochs=1, learning_rate=1e-9, min_word_count=1)
    tuned = train(tmp_path / "tuned", more, base=folder, network=None, vectors=vectors, settings=still)
    assert [best_categories(tuned, word)[0] for word in words[350:360]] == categories[350:360]


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        ([], {}, "no sentences"),
        (SENTENCES[:1], {}, "no category occurs 5 times"),
        (SENTENCES, {"threads": 0}, "threads"),
        (SENTENCES, {"settings": replace(QUICK, learning_rate=1e30)}, "diverged"),
    ],
)
def test_failures_name_their_cause(tmp_path, sentences, options, message):
    with pytest.raises(CcgError, match=message):
        train(tmp_path / "model", sentences, **options)

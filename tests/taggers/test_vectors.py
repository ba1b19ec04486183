"""Each word's states, and its vector for the UD scorer, from the tagger to the parses."""

import os
import shutil
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from ccgparse import ModelError
from ccgparse.decoders import load_decoder
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.engine.messages import Setup
from ccgparse.engine.tagger import TaggerProcess
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import UD_FILE, ModelFolder
from ccgparse.model.scores import POS, STATES, VECTORS, WIDE_BEAM
from ccgparse.pipeline.plan import BatchPlan
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.taggers.lstm.cuda import CudaTagger
from ccgparse.taggers.lstm.products import SHORTS
from ccgparse.taggers.runs import Runs
from ccgparse.text.batch import from_tokens
from tests.taggers.random_models import plain_states, random_batch, random_model, with_random_reduction

TAGGERS = {
    "fastest": (CpuTagger, 0.08),
    "16 bits": (lambda folder: CpuTagger(folder, SHORTS), 0.01),
    "device": (lambda folder: CudaTagger(folder, "cpu", token_budget=256), 0.003),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return with_random_reduction(random_model(tmp_path_factory.mktemp("model")), size=40)


@pytest.fixture(scope="module")
def shipped(shipped_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("shipped") / "model"
    shutil.copytree(shipped_model.path.absolute(), path, copy_function=os.symlink)
    folder = with_random_reduction(ModelFolder.open(path))
    return folder, CpuTagger(folder), load_tables(path)


def plain_vectors(folder, batch):
    weight, bias = folder.reduction
    return plain_states(folder, batch)[1].numpy() @ weight.T + bias


@pytest.mark.parametrize("kind", TAGGERS)
def test_they_are_the_plain_networks(folder, kind):
    (load, tolerance), batch = TAGGERS[kind], random_batch(30)
    tagger = load(folder)
    found = tagger.tag(batch, labels=[STATES, VECTORS]).labels
    np.testing.assert_allclose(found[STATES], plain_states(folder, batch)[1], atol=tolerance)
    np.testing.assert_allclose(found[VECTORS], plain_vectors(folder, batch), atol=tolerance)
    assert all(rows.dtype == np.float32 and rows.flags.c_contiguous for rows in found.values())
    assert tagger.tag(from_tokens([[]]), labels=[VECTORS]).labels[VECTORS].shape == (0, 40)


def test_the_cpu_gives_the_same_bits_in_any_batch(folder):
    tagger, batch = CpuTagger(folder), random_batch(20)
    alone = [tagger.tag(batch.slice(i, i + 1), labels=[VECTORS]).labels[VECTORS] for i in range(20)]
    assert tagger.tag(batch, labels=[VECTORS]).labels[VECTORS].tobytes() == np.concatenate(alone).tobytes()


@pytest.mark.parametrize("kind", TAGGERS)
@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "trained without Universal Dependencies"), (b"cut short", "cannot be read")],
)
def test_the_file_is_read_only_for_vectors(tmp_path, kind, content, message):
    folder = random_model(tmp_path)
    if content:
        (tmp_path / UD_FILE).write_bytes(content)
    tagger = TAGGERS[kind][0](folder)
    assert set(tagger.tag(random_batch(3), labels=[POS, STATES]).labels) == {POS, STATES}
    with pytest.raises(ModelError, match=message):
        tagger.tag(random_batch(3), labels=[VECTORS])


def test_the_file_of_a_network_of_another_size_is_refused(folder, tmp_path):
    other = random_model(tmp_path, replace(folder.settings, state_size=8))
    shutil.copy(folder.path / UD_FILE, tmp_path)
    with pytest.raises(ModelError, match="does not belong"):
        CpuTagger(other).tag(random_batch(3), labels=[VECTORS])


def test_the_tagger_process_sends_half_precision_and_only_to_those_who_ask(folder):
    setup = Setup(folder.path, "cpu", tagger_socket=0)
    with mock.patch("socket.socket"):
        process = TaggerProcess(setup)
    batch, workers = random_batch(12), [mock.Mock(), mock.Mock()]
    orders = [Runs.of(batch, folder, folder.read_vocabulary(), 1e-4, labels) for labels in ([POS], [VECTORS])]
    for worker, order in zip(workers, orders, strict=True):
        process.take_order(worker, 0, order.runs)
    process.hurry(workers[0], 0)
    assert process._take_off()
    process._land(process._unwatched.get())
    plain, asking = (worker.write.call_args.args[0][1] for worker in workers)
    assert {name for part in plain for name in part.labels} == {POS}
    assert {(name, rows.dtype.name) for part in asking for name, rows in part.labels.items()} == {
        (VECTORS, "float16")
    }
    found = orders[1].in_word_order(asking).labels[VECTORS]
    np.testing.assert_allclose(found, plain_vectors(folder, batch), atol=0.003)


SENTENCES = [
    "Ada saw the owner of the mill with a telescope .",
    "",
    "word " * 300,
    "of the the of",
    "x" * 5000 + " is long",
    "Owls hunt mice .",
]


def assert_rows_have_their_vectors(plan, tagger):
    ranked = plan.run(tagger)
    wanted = tagger.tag(ranked.batch, labels=[VECTORS]).labels[VECTORS]
    wanted[np.repeat(ranked.batch.lengths > 250, ranked.batch.lengths)] = 0
    assert ranked.n_sentences == plan.batch.n_sentences
    assert np.array_equal(ranked.scores.labels[VECTORS], wanted)
    return ranked


def plan_for(shipped, sentences, decoder="astar", **options):
    batch = from_tokens([sentence.split() for sentence in sentences])
    decoder = load_decoder(decoder, folder=shipped[0], tables=shipped[2])
    return BatchPlan(batch, decoder, extra_labels=frozenset([VECTORS]), **options)


@pytest.mark.parametrize("sentences", [SENTENCES, SENTENCES[2:3], SENTENCES[1:2]])
def test_they_follow_their_words_past_the_limits(shipped, sentences):
    assert_rows_have_their_vectors(plan_for(shipped, sentences), shipped[1])


def test_they_follow_their_words_through_the_wide_retagging(shipped):
    plan, tagger = plan_for(shipped, SENTENCES), mock.Mock(wraps=shipped[1])
    with mock.patch("ccgparse.pipeline.plan.sentences_to_widen", return_value=np.array([0, 3])):
        assert_rows_have_their_vectors(plan, tagger)
    assert tagger.tag.call_args_list[1].args[1] == WIDE_BEAM


@pytest.mark.slow
def test_each_of_the_n_best_has_them_under_constraints(shipped):
    constraints = [Constraints(categories={0: "NP"}), *[None] * 5]
    plan = plan_for(shipped, SENTENCES, options=SearchOptions(nbest=3), constraints=constraints)
    assert assert_rows_have_their_vectors(plan, shipped[1]).batch.n_sentences > len(SENTENCES)


@pytest.mark.slow
@pytest.mark.parametrize("decoder", ["cky", "combined"])
def test_other_decoders_keep_them(shipped, decoder):
    assert_rows_have_their_vectors(plan_for(shipped, SENTENCES, decoder), shipped[1])

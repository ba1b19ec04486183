"""Each test runs on CPU tensors, and again on a GPU where there is one."""

import subprocess
import sys
from collections import deque
from contextlib import contextmanager

import numpy as np
import pytest
import torch

from ccgparse.base.errors import InputError
from ccgparse.model.scores import Scores
from ccgparse.taggers.lstm import cuda
from ccgparse.taggers.lstm.block_scores import BlockScorer, input_size
from ccgparse.taggers.lstm.blocks import Shape, all_shapes, take_block
from ccgparse.taggers.lstm.cuda import RECOVERY_BLOCKS, TOKEN_BUDGET, CudaTagger
from ccgparse.taggers.lstm.cuda_runtime import CudaRuntime, Runtime
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.lstm.padded import PaddedEncoder
from ccgparse.taggers.runs import Runs
from ccgparse.text.batch import concatenate, from_tokens
from tests.taggers.random_models import (
    VARIANTS,
    assert_arcs_and_entities_match,
    assert_beam_matches,
    plain_scores,
    random_batch,
    random_model,
)

ON_A_GPU = [pytest.mark.cuda, pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")]
ON_THE_SECOND_GPU = """
import sys, torch, ccgparse
ccgparse.Parser.load(sys.argv[1], device="cuda:1").parse("Owls hunt mice.")
assert torch._C._cuda_hasPrimaryContext(1) and not torch._C._cuda_hasPrimaryContext(0)
"""


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=ON_A_GPU)])
def device(request):
    return request.param


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return random_model(tmp_path_factory.mktemp("model"))


@pytest.mark.parametrize("variant", VARIANTS)
def test_in_float32_it_equals_the_plain_network(variant, device, tmp_path):
    folder, batch = random_model(tmp_path, VARIANTS[variant]), random_batch(30)
    scores = CudaTagger(folder, device, dtype=torch.float32, token_budget=512).tag(
        batch, 1e-2, labels=folder.labels
    )
    assert_beam_matches(scores, plain_scores(folder, batch), 1e-2, tolerance=1e-3)
    assert_arcs_and_entities_match(scores, folder, batch, tolerance=1e-3)


def test_half_precision_is_close_batch_after_batch(folder, device):
    tagger = CudaTagger(folder, device, dtype=torch.float16)
    for seed, count in enumerate([60, 60, 20, 60]):  # shapes come again, with other words
        batch = random_batch(count, seed=seed)
        assert_beam_matches(
            tagger.tag(batch, labels=["pos"]), plain_scores(folder, batch), 1e-4, tolerance=0.05
        )


def test_sentences_past_the_budget_and_the_shapes(folder, device):
    batch = concatenate([from_tokens([["owl"] * 300, ["mice"] * 70]), random_batch(5)])
    scores = CudaTagger(folder, device, dtype=torch.float32, token_budget=64).tag(batch, labels=["pos"])
    assert_beam_matches(scores, plain_scores(folder, batch), 1e-4, tolerance=1e-3)


def test_no_words(folder, device):
    assert CudaTagger(folder, device).tag(from_tokens([[]])).categories.bounds.tolist() == [0]


def limit_memory(monkeypatch, tokens):
    refused, encode = [], PaddedEncoder.__call__

    def limited(self, features, lengths):
        if features.shape[0] * features.shape[1] > tokens:
            refused.append(features.shape)
            raise torch.OutOfMemoryError("out of memory")
        return encode(self, features, lengths)

    monkeypatch.setattr(PaddedEncoder, "__call__", limited)
    return refused


def test_a_block_that_runs_out_of_memory_is_split(folder, device, monkeypatch):
    refused, batch = limit_memory(monkeypatch, 200), random_batch(80)
    tagger = CudaTagger(folder, device, dtype=torch.float32)
    assert_beam_matches(tagger.tag(batch, labels=["pos"]), plain_scores(folder, batch), 1e-4, tolerance=1e-3)
    assert refused
    refused.clear()
    tagger.tag(batch)
    assert not refused


def test_one_sentence_that_does_not_fit_is_an_error(folder, device, monkeypatch):
    limit_memory(monkeypatch, 0)
    with pytest.raises(torch.OutOfMemoryError):
        CudaTagger(folder, device).tag(from_tokens([["owl"]]))


def test_the_budget_recovers_when_memory_does(folder, monkeypatch):
    tagger, batch = CudaTagger(folder, "cpu", dtype=torch.float32), from_tokens([["owl"] * 10] * 32)
    with monkeypatch.context() as scarce:
        limit_memory(scarce, 200)
        tagger.tag(batch)
    runs = Runs.of(batch, folder.read_vocabulary(), 1e-4, ()).runs
    assert len(tagger.start(runs)) == 2
    for _ in range(RECOVERY_BLOCKS):
        tagger.tag(from_tokens([["owl"]]))
    assert len(tagger.start(runs)) == 1


@pytest.mark.parametrize("setting", [("_MOST_ENTRIES", 1), ("_MEMORY", 0)])
def test_lists_that_overflow_the_graph_or_the_copy_are_still_whole(folder, device, monkeypatch, setting):
    monkeypatch.setattr(cuda, *setting)
    monkeypatch.setattr(cuda, "_SPARE_ENTRIES", 0)
    tagger = CudaTagger(folder, device, dtype=torch.float32, token_budget=512)
    tagger.tag(random_batch(20), 1.0)
    batch = random_batch(20)
    assert_beam_matches(tagger.tag(batch, 1e-6, ["pos"]), plain_scores(folder, batch), 1e-6, tolerance=1e-3)


def test_two_flights_with_their_own_beams_do_not_mix(folder, device):
    tagger = CudaTagger(folder, device, dtype=torch.float32, token_budget=512)
    orders = [(random_batch(12, seed=seed), *order) for seed, order in enumerate([(0.5, ()), (1e-6, ())] * 2)]
    runs = [Runs.of(batch, folder.read_vocabulary(), beam, labels) for batch, beam, labels in orders]
    flights = [runs[0].runs + runs[1].runs, runs[2].runs + runs[3].runs]
    started = [tagger.start(flight) for flight in flights]
    found = Scores.joined([part for one in started for part in tagger.finish(one)]).categories
    alone = [tagger.finish(tagger.start(own.runs)) for own in runs]
    assert found.numbers.tolist() == [n for parts in alone for p in parts for n in p.categories.numbers]


def test_every_shape_is_recorded_before_the_first_batch(folder, device, monkeypatch):
    recorded, runtime = [], Runtime if device == "cpu" else CudaRuntime
    record = runtime.record
    monkeypatch.setattr(
        runtime, "record", lambda self, work: recorded.append(*work.args) or record(self, work)
    )
    tagger = CudaTagger(folder, device, dtype=torch.float32)
    assert recorded == all_shapes(TOKEN_BUDGET)
    tagger.tag(random_batch(30))
    assert recorded == all_shapes(TOKEN_BUDGET)


def test_blocks_keep_to_the_budget_and_to_the_recorded_shapes(folder):
    lengths = np.random.default_rng(0).integers(1, 251, 3000)
    batch = from_tokens([["owl"] * length for length in lengths])
    waiting, blocks = deque(Runs.of(batch, folder.read_vocabulary(), 1e-4, ()).runs), []
    while waiting:
        blocks.append(block := take_block(waiting, 8192))
        assert block.shape in all_shapes(8192)
        assert max(run.longest for run in block.runs) <= block.shape.steps
        assert 0 < sum(len(run.lengths) for run in block.runs) <= block.shape.rows
    assert sum(block.words for block in blocks) == lengths.sum()
    assert sum(block.shape.cells for block in blocks) < 1.3 * lengths.sum()


def test_padding_is_what_the_blocks_hold_beyond_the_words(folder):
    tagger = CudaTagger(folder, "cpu", dtype=torch.float32)
    tagger.tag(from_tokens([["owl"] * 10] * 16))
    assert tagger.padding == 0
    tagger.tag(from_tokens([["owl"] * 15, [], ["owl"] * 3]))
    assert tagger.padding == Shape(20, 16).cells - 18


def test_a_block_needs_no_value_from_the_device(folder):
    """Meta tensors have no values, so any wait that would break a graph's capture raises."""
    scorer = BlockScorer(Supertagger.load(folder).requires_grad_(False).to("meta"), torch.float16)
    shape = Shape(10, 16)
    given = torch.zeros(input_size(shape.rows, shape.cells), dtype=torch.int32, device="meta")
    assert {lists.numbers.shape for lists in scorer(given, shape, 999).lists.values()} == {(999,)}


def test_a_numbered_device_is_current_for_every_call_that_could_open_another(folder, monkeypatch):
    class Watched(Runtime):
        depth = calls = 0

        @contextmanager
        def selected(self):
            Watched.depth += 1
            yield
            Watched.depth -= 1

        def __getattribute__(self, name):
            if name in ("host_buffer", "download", "mark", "record"):
                assert Watched.depth
                Watched.calls += 1
            return super().__getattribute__(name)

        def mark(self):
            return lambda: self.mark

    monkeypatch.setattr(cuda, "Runtime", Watched)
    tagger = CudaTagger(folder, "cpu", dtype=torch.float32)
    tagger.tag(batch := random_batch(5))
    tagger.wait(tagger.start(Runs.of(batch, folder.read_vocabulary(), 1e-4, ()).runs))
    assert Watched.calls


@pytest.mark.cuda
def test_the_second_gpu_leaves_the_first_unopened(shipped_model):
    if torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    subprocess.run([sys.executable, "-c", ON_THE_SECOND_GPU, shipped_model.path], check=True)


@pytest.mark.parametrize("name", ["cuda:99", "gpu"])
def test_a_device_that_is_not_there(folder, name):
    with pytest.raises(InputError, match=name):
        CudaTagger(folder, name)

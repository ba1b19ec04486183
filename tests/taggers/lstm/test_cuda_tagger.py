"""Each test runs on CPU tensors, and again on a GPU where there is one."""

import gc
import subprocess
import sys
import weakref
from collections import deque
from contextlib import contextmanager, nullcontext, suppress
from unittest import mock

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from ccgparse.base.errors import InputError
from ccgparse.model.scores import CATEGORIES, Scores
from ccgparse.taggers import TAGGERS, load_device_tagger
from ccgparse.taggers.device_labels import DeviceLabeller
from ccgparse.taggers.device_lists import Beam
from ccgparse.taggers.lstm import cuda, list_room, padded
from ccgparse.taggers.lstm.block_scores import BlockScorer, input_size
from ccgparse.taggers.lstm.blocks import Block, Shape, all_shapes, take_block
from ccgparse.taggers.lstm.cuda import RECOVERY_BLOCKS, TOKEN_BUDGET, CudaTagger
from ccgparse.taggers.lstm.cuda_runtime import CudaRuntime, Runtime
from ccgparse.taggers.lstm.list_room import NARROW_ROOM, WIDE_ROOM, rooms_of
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.lstm.padded import PaddedEncoder
from ccgparse.taggers.runs import Run, Runs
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


def test_a_batch_gets_only_its_own_labels_from_a_shared_block(folder):
    tagger, batch = CudaTagger(folder, "cpu"), random_batch(6, longest=9)
    bare, labelled = (
        Runs.of(batch, folder, folder.read_vocabulary(), 1e-4, labels) for labels in ((), ["pos"])
    )
    (both,) = tagger.finish(tagger.start(bare.runs + labelled.runs))
    assert not bare.in_word_order([both.slice(0, batch.n_words)]).labels
    scores = labelled.in_word_order([both.slice(batch.n_words, both.n_words)])
    assert_beam_matches(scores, plain_scores(folder, batch), 1e-4, tolerance=1e-3)


def test_no_words(folder, device):
    assert CudaTagger(folder, device).tag(from_tokens([[]])).categories.bounds.tolist() == [0]


def limit_memory(monkeypatch, tokens):
    refused, encode = [], PaddedEncoder.__call__

    def limited(self, features, layout):
        if len(features) > tokens:
            refused.append(features.shape)
            raise torch.OutOfMemoryError("out of memory")
        return encode(self, features, layout)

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
    runs = Runs.of(batch, folder, folder.read_vocabulary(), 1e-4, ()).runs
    assert len(tagger.start(runs)) == 2
    for _ in range(RECOVERY_BLOCKS):
        tagger.tag(from_tokens([["owl"]]))
    assert len(tagger.start(runs)) == 1


@pytest.fixture
def blocks_run(monkeypatch):
    """The capacities of each block that is scored. Lists get almost no spare entries."""
    seen, score = [], BlockScorer.__call__
    monkeypatch.setattr(list_room, "_SPARE_ENTRIES", 2)
    monkeypatch.setattr(BlockScorer, "__call__", lambda *given: seen.append(given[-1]) or score(*given))
    return seen


@pytest.mark.parametrize("room", [1, 40], ids=["the graph", "the copy"])
def test_lists_that_overflow_are_still_whole(folder, device, monkeypatch, blocks_run, room):
    monkeypatch.setattr(list_room, "WIDE_ROOM", room)
    tagger = CudaTagger(folder, device, dtype=torch.float32, token_budget=512)
    monkeypatch.setattr(tagger.needs, "expected", lambda *given: 0.5)
    scores = tagger.tag(batch := random_batch(20), 1e-6, folder.labels)
    assert_beam_matches(scores, plain_scores(folder, batch), 1e-6, tolerance=1e-3)
    assert_arcs_and_entities_match(scores, folder, batch, tolerance=1e-3)


def test_a_block_that_runs_again_is_split_if_memory_is_short(folder, monkeypatch, blocks_run):
    tagger, batch = CudaTagger(folder, "cpu"), from_tokens([["owl"] * 10] * 32)
    monkeypatch.setattr(tagger.needs, "expected", lambda *given: 0.5)
    runs = Runs.of(batch, folder, folder.read_vocabulary(), 1e-6, ["pos"])
    started = tagger.start(runs.runs)
    refused = limit_memory(monkeypatch, 200)
    scores = runs.in_word_order(tagger.finish(started))
    assert refused
    assert_beam_matches(scores, plain_scores(folder, batch), 1e-6, tolerance=1e-3)


def test_a_beam_too_wide_for_the_graphs_runs_once_and_leaves_narrow_ones_alone(
    folder, monkeypatch, blocks_run
):
    monkeypatch.setattr(list_room, "WIDE_ROOM", 8)
    tagger, batch = CudaTagger(folder, "cpu"), from_tokens([["the", "owl", "hunts", "mice", "."] * 2] * 16)
    for _ in range(2):
        blocks_run.clear()
        sizes = [tagger.tag(batch, beam).categories.sizes for beam in (0, 0.5)]
    assert set(sizes[0]) == {len(folder.categories)}
    assert [own[CATEGORIES] // batch.n_words for own in blocks_run] == [46, 8]


def test_a_narrow_beam_sorts_less(folder, monkeypatch, blocks_run):
    monkeypatch.setattr(list_room, "CHEAP_CELLS", 0)
    tagger, batch = CudaTagger(folder, "cpu"), from_tokens([["owl"] * 10] * 16)
    blocks_run.clear()
    for _ in range(2):  # the first block shows what the beam needs
        tagger.tag(batch, 0.5)
    assert [own[CATEGORIES] // batch.n_words for own in blocks_run] == [WIDE_ROOM, NARROW_ROOM]


def test_a_doubtful_word_in_a_small_block_does_not_swell_large_ones():
    needs, runs = list_room.Needs(), [Run(np.empty(0), np.empty(0), 6.9, ())]
    small, large = (Block(Shape(30, 3072), runs, words) for words in (2, 80_000))
    needs.note(CATEGORIES, large, 4 * large.words)
    needs.note(CATEGORIES, small, 1100)
    assert 4 < needs.expected(CATEGORIES, large) < NARROW_ROOM


def test_one_word_may_take_most_of_the_room_and_ties_keep_their_order():
    logits = torch.full((4, 50), -99.0)
    logits[0, 7], logits[1], logits[2, 3], logits[2, 9], logits[3] = 0, 0, -1, 0, torch.nan
    numbers, _, bounds = Beam.of(logits, 5).lists(104)
    assert bounds.tolist() == [0, 1, 51, 53, 103]
    assert numbers[:53].tolist() == [7, *range(50), 9, 3]


def test_arcs_taken_in_bands_are_the_same(folder, monkeypatch):
    monkeypatch.setattr(padded, "_PAIRS", 7 * 30 * 16)
    scores = CudaTagger(folder, "cpu").tag(batch := random_batch(16), labels=folder.labels)
    assert_arcs_and_entities_match(scores, folder, batch, tolerance=1e-3)


def test_two_flights_with_their_own_beams_do_not_mix(folder, device):
    tagger = CudaTagger(folder, device, dtype=torch.float32, token_budget=512)
    orders = [(random_batch(12, seed=seed), *order) for seed, order in enumerate([(0.5, ()), (1e-6, ())] * 2)]
    runs = [Runs.of(batch, folder, folder.read_vocabulary(), beam, labels) for batch, beam, labels in orders]
    flights = [runs[0].runs + runs[1].runs, runs[2].runs + runs[3].runs]
    started = [tagger.start(flight) for flight in flights]
    found = Scores.joined([part for one in started for part in tagger.finish(one)]).categories
    alone = [tagger.finish(tagger.start(own.runs)) for own in runs]
    assert found.numbers.tolist() == [n for parts in alone for p in parts for n in p.categories.numbers]


def test_every_shape_is_recorded_before_the_first_batch(folder, device, monkeypatch):
    recorded, runtime = [], Runtime if device == "cpu" else CudaRuntime
    record = runtime.record
    monkeypatch.setattr(
        runtime, "record", lambda self, work: recorded.append(work.args) or record(self, work)
    )
    tagger = CudaTagger(folder, device, dtype=torch.float32)
    wanted = [(shape, room) for shape in all_shapes(TOKEN_BUDGET) for room in rooms_of(shape)[::-1]]
    assert recorded == wanted
    tagger.tag(random_batch(30))
    assert recorded == wanted


def test_a_graph_whose_capture_fails_is_not_deleted(monkeypatch):
    """PyTorch would free the cuBLAS workspace that the graphs before it use."""
    alive = weakref.WeakSet()

    class Graph:
        def __init__(self):
            alive.add(self)

    monkeypatch.setattr(torch, "cuda", mock.MagicMock(CUDAGraph=Graph, graph=lambda *_, **__: nullcontext()))
    runtime = CudaRuntime(torch.device("cuda"))
    with suppress(torch.OutOfMemoryError):
        runtime.record(mock.Mock(side_effect=[None, torch.OutOfMemoryError]))
    gc.collect()
    assert len(alive) == 1


def test_blocks_keep_to_the_budget_and_to_the_recorded_shapes(folder):
    lengths = np.random.default_rng(0).integers(1, 251, 3000)
    batch = from_tokens([["owl"] * length for length in lengths])
    waiting, blocks = deque(Runs.of(batch, folder, folder.read_vocabulary(), 1e-4, ()).runs), []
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


class AsStrictAsCuda(TorchDispatchMode):
    """Meta tensors let pass an index on the host, which breaks a capture, and products of mixed types."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        assert all(tensor.is_meta for tensor in tensors), f"{operation} reads the host"
        assert len({t.dtype for t in tensors if t.is_floating_point()}) < 2, f"{operation} mixes types"
        return operation(*args, **kwargs or {})


def test_the_strict_mode_catches_both_faults():
    table = torch.zeros(2, 2, 2, device="meta")
    index, halved = torch.tensor([0]), table.half()
    with AsStrictAsCuda():
        with pytest.raises(AssertionError, match="reads the host"):
            table[index]
        with pytest.raises(AssertionError, match="mixes types"):
            table.baddbmm_(halved, halved)


@pytest.mark.parametrize("variant", ["full-apart", "diagonal-crossed", "none-crossed"])
def test_a_block_needs_nothing_from_the_host_and_no_value_from_the_device(variant, tmp_path):
    """Meta tensors have no values, so any wait that would break a graph's capture raises."""
    folder, shape = random_model(tmp_path, VARIANTS[variant]), Shape(10, 16)
    network = Supertagger.load(folder).requires_grad_(False).to("meta")
    scorer, labeller = BlockScorer(network, torch.float16), DeviceLabeller(folder, network)
    given = torch.zeros(input_size(shape.rows, shape.cells), dtype=torch.int32, device="meta")
    with AsStrictAsCuda():
        found = scorer(given, shape, dict.fromkeys(scorer.list_names, 999))
        assert {labeller(name, found.states).shape for name in folder.labels} == {(shape.cells,)}
    assert {lists.numbers.shape for lists in found.lists.values()} == {(999,)}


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
    tagger.wait(tagger.start(Runs.of(batch, folder, folder.read_vocabulary(), 1e-4, ()).runs))
    assert Watched.calls


@pytest.mark.slow
def test_the_check_at_the_start_leaves_nearly_all_of_its_tolerance_to_the_device(shipped_model, monkeypatch):
    kind = TAGGERS[shipped_model.tagger]
    monkeypatch.setitem(TAGGERS, shipped_model.tagger, kind._replace(tolerance=kind.tolerance / 10))
    assert isinstance(load_device_tagger(shipped_model, "cpu"), CudaTagger)


@pytest.mark.cuda
def test_the_second_gpu_leaves_the_first_unopened(shipped_model):
    if torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    subprocess.run([sys.executable, "-c", ON_THE_SECOND_GPU, shipped_model.path], check=True)


@pytest.mark.parametrize("name", ["cuda:99", "gpu"])
def test_a_device_that_is_not_there(folder, name):
    with pytest.raises(InputError, match=name):
        CudaTagger(folder, name)

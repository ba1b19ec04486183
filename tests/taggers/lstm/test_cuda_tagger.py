"""Each test runs on CPU tensors, and again on a GPU where there is one."""

import numpy as np
import pytest
import torch

from ccgparse.base.errors import InputError
from ccgparse.taggers.lstm.cuda import CudaTagger, next_block
from ccgparse.taggers.lstm.padded import PaddedEncoder
from ccgparse.text.batch import concatenate, from_tokens
from tests.taggers.random_models import (
    VARIANTS,
    assert_beam_matches,
    plain_scores,
    random_batch,
    random_model,
)

ON_A_GPU = [pytest.mark.cuda, pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")]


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
        batch, 1e-2, labels=["pos"]
    )
    assert_beam_matches(scores, plain_scores(folder, batch), 1e-2, tolerance=1e-3)


def test_half_precision_is_close_batch_after_batch(folder, device):
    tagger = CudaTagger(folder, device)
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


def test_blocks_keep_to_the_budget():
    lengths = np.random.default_rng(0).integers(1, 251, 3000)
    order, padded = np.argsort(-lengths), 0
    while len(order):
        block = next_block(order, lengths, 8192)
        assert lengths[block.sentences].max() <= block.steps
        assert 0 < len(block.sentences) <= block.rows <= 8192 // block.steps
        order, padded = order[len(block.sentences) :], padded + block.rows * block.steps
    assert padded < 1.3 * lengths.sum()


@pytest.mark.parametrize("name", ["cuda:99", "gpu"])
def test_a_device_that_is_not_there(folder, name):
    with pytest.raises(InputError, match=name):
        CudaTagger(folder, name)

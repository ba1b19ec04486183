from dataclasses import replace

import pytest
import torch

from ccgparse.taggers.lstm.network import plain_recurrence
from ccgparse.taggers.packing import pack
from ccgparse.training.recurrence import fused_recurrence
from tests.taggers.random_models import VARIANTS, known_vocabulary, random_batch, random_network


def read_by_the_papers_equations(cell, inputs):
    """Equations 3 to 7, a word at a time, from a state of zeros."""
    w_i, w_c, w_o = torch.cat([cell.state_weight, cell.input_weight]).T.chunk(3)
    b_i, b_c, b_o = cell.bias.chunk(3)
    w_i, w_o = torch.cat([cell.peepholes[0].T, w_i], dim=1), torch.cat([cell.peepholes[1].T, w_o], dim=1)
    h = c = torch.zeros(len(b_i))
    for x in inputs:
        i = torch.sigmoid(w_i @ torch.cat([c, h, x]) + b_i)
        candidate = torch.tanh(w_c @ torch.cat([h, x]) + b_c)
        o = torch.sigmoid(w_o @ torch.cat([candidate, h, x]) + b_o)
        c = i * candidate + (1 - i) * c
        h = o * torch.tanh(c)
        yield h


@torch.no_grad()
def test_the_paper_setting_is_the_papers_network():
    vocabulary, batch = known_vocabulary(), random_batch(5, longest=8)
    network = random_network(VARIANTS["paper"], vocabulary)
    inputs = network.embed(torch.from_numpy(vocabulary.features(batch)))
    assert inputs.shape[1] == 50 + 8 * 32
    expected = []
    for sentence in inputs.split(batch.lengths.tolist()):
        forward = [network.boundaries[0], *sentence, network.boundaries[1]]
        backward = forward[::-1]
        for layer in (0, 1):
            forward = list(read_by_the_papers_equations(network.layer(layer)[0], forward))
            backward = list(read_by_the_papers_equations(network.layer(layer)[1], backward))
        expected += [torch.cat(pair) for pair in zip(forward, backward[::-1], strict=True)][1:-1]
    words, step_sizes = pack(batch.sentence_bounds[:-1], batch.lengths)
    torch.testing.assert_close(
        network.encode(inputs[words], step_sizes.tolist()), torch.stack(expected)[words]
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_hand_written_gradients_equal_autograds(variant):
    vocabulary, batch = known_vocabulary(), random_batch(6, longest=9)
    network = random_network(replace(VARIANTS[variant], arc_size=0), vocabulary, pos_tags=0, entity_tags=0)
    words, step_sizes = pack(batch.sentence_bounds[:-1], batch.lengths)
    features = torch.from_numpy(vocabulary.features(batch)[words])
    results = []
    for recurrence in (plain_recurrence, fused_recurrence):
        logits = network.score(network.encode(network.embed(features), step_sizes.tolist(), recurrence))
        loss = torch.nn.functional.cross_entropy(logits, features[:, 0].long())
        results.append([logits, *torch.autograd.grad(loss, list(network.parameters()))])
    for plain, fused in zip(*results, strict=True):
        assert plain.numel() == 0 or (plain - fused).norm() < 1e-3 * plain.norm()

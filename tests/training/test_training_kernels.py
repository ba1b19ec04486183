"""The CPU's compiled steps of training, against plain PyTorch."""

import numpy as np
import pytest
import torch

from ccgparse.model.settings import ARC_DISTANCES, FACTS, POINTERS, NetworkSettings
from ccgparse.taggers.large.network import LargeNetwork
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.packing import pack
from ccgparse.text.batch import bounds_of
from ccgparse.text.features import SHAPE_COLUMN
from ccgparse.training.arc_loss import fused_arc_loss, plain_arc_loss
from ccgparse.training.rounded_products import affine


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assert_near(found, expected):
    for one, other in zip(found, expected, strict=True):
        assert one.shape == other.shape
        assert (one - other).norm() < 1e-3 * other.norm()


@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(1, 1, 1), (7, 19, 33), (301, 288, 48)])
@pytest.mark.parametrize("draw", [torch.randn, torch.ones])  # equal values give the largest sums
@pytest.mark.parametrize("scale", [1e-6, 1e4])
def test_rounded_products(rows, inputs, outputs, draw, scale):
    given = [draw(rows, inputs) * scale, draw(inputs, outputs), draw(outputs) * scale]
    x, weight, bias = (tensor.requires_grad_() for tensor in given)
    upstream = draw(rows, outputs) * scale
    results = affine(x, weight, bias), x @ weight + bias
    assert_near(*([result, *torch.autograd.grad(result, given, upstream)] for result in results))


@pytest.mark.parametrize("bad", [torch.nan, torch.inf])
def test_rounding_does_not_hide_divergence(bad):
    values, ones = torch.tensor([[1, bad], [1, 1]]), torch.ones(2, 2)
    assert not affine(values, ones, ones[0]).isfinite().all()
    assert not affine(ones, values, ones[0]).isfinite().all()


def test_the_arc_loss():
    lengths, random = np.array([1, 2, 9, 9, ARC_DISTANCES + 5]), np.random.default_rng(0)
    words, step_sizes = pack(bounds_of(lengths)[:-1], lengths)
    arcs = np.concatenate([random.integers(np.arange(length) + 1) for length in lengths]).astype(np.int16)
    settings = NetworkSettings(state_size=3, arc_size=11)
    network = LargeNetwork(settings, word_rows=1, affix_rows=1, categories=1, tags={})
    torch.nn.init.normal_(network.arcs.distances)
    states = torch.randn(len(words), 6, requires_grad=True)
    steps = np.repeat(np.arange(len(step_sizes)), step_sizes)[:, None]
    features = torch.from_numpy(
        random.integers(steps + 1, size=(len(words), SHAPE_COLUMN + 1 + FACTS + POINTERS))
    )
    inputs = [states, *network.arcs.parameters(), *network.trust.parameters()]
    losses = (
        loss(network, features, states, step_sizes, arcs[words]) / 3
        for loss in (fused_arc_loss, plain_arc_loss)
    )
    assert_near(*([loss, *torch.autograd.grad(loss, inputs)] for loss in losses))


def test_the_arc_loss_does_not_push_all_heads_alike():
    """Adam would follow such a push, however slight, until the logits swamped half precision."""
    words, step_sizes = pack(np.array([0]), np.array([40]))
    settings = NetworkSettings(state_size=3, arc_size=1)
    network = Supertagger(settings, word_rows=1, affix_rows=1, categories=1, tags={})
    with torch.no_grad():  # the one unit is always on, and all but the nearest head are very unlikely
        network.arcs.roles.bias.fill_(10)
        network.arcs.additive.fill_(1)
        network.arcs.distances[0] = 10
    arcs, features = np.sign(words).astype(np.int16), torch.zeros(40, SHAPE_COLUMN + 1, dtype=torch.int64)
    loss = fused_arc_loss(network, features, torch.zeros(40, 6), step_sizes, arcs)
    (push,) = torch.autograd.grad(loss, network.arcs.roles.bias)
    assert push.abs().max() < 1e-5

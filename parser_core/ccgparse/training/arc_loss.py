"""The loss of the arcs over packed rows: plain, and as one compiled pass for the CPU."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ccgparse.base.kernels import FINITE_MATH, allocating
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.network import Supertagger

_ZERO = np.float32(0)
_NEGLIGIBLE = np.float32(1e-4)  # a wrong head with less probability sends no gradient


def plain_arc_loss(
    network: Supertagger,
    features: Tensor,
    states: Tensor,
    step_sizes: NDArray[np.int64],
    arcs: NDArray[np.int16],
) -> Tensor:
    """The summed cross-entropy of the rows whose distance to their head is known, and so above 0."""
    logits, steps = network.arc_logits(features, states, step_sizes)
    distances = torch.from_numpy(arcs).to(steps)
    return functional.cross_entropy(
        logits[distances > 0], (steps - distances)[distances > 0], reduction="sum"
    )


def fused_arc_loss(
    network: Supertagger,
    features: Tensor,
    states: Tensor,
    step_sizes: NDArray[np.int64],
    arcs: NDArray[np.int16],
) -> Tensor:
    """What `plain_arc_loss` computes, with no table of all pairs in memory."""
    scorer = network.arcs
    assert scorer is not None
    pointers, bonuses = network.arc_bonuses(features, states)
    inputs = (scorer.roles(states), scorer.additive, scorer.multiplicative, scorer.distances, bonuses)
    loss: Tensor = _ArcLoss.apply((step_sizes, arcs, pointers.contiguous().numpy()), *inputs)
    return loss


class _ArcLoss(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, layout: tuple[NDArray, NDArray, NDArray], *inputs: Tensor) -> Tensor:
        arrays = tuple(tensor.detach().contiguous().numpy() for tensor in inputs)
        ctx.gradients = tuple(np.zeros_like(array) for array in arrays)
        firsts = np.cumsum(layout[0]) - layout[0]
        return torch.tensor(_loss_and_gradients(firsts, *layout, arrays, ctx.gradients))

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        return None, *(torch.from_numpy(gradient) * d_loss for gradient in ctx.gradients)


# Only this sum may be reordered. A loop that also stores is vectorised or not by where its arrays lie,
# so its last bits would differ from run to run.
@allocating(FINITE_MATH | {"reassoc"})
def _logit(additive: Floats, pair: Floats, multiplicative: Floats, d: Floats, h: Floats) -> np.float32:
    logit = _ZERO
    for k in range(len(additive)):
        logit += additive[k] * pair[k] + multiplicative[k] * d[k] * h[k]
    return logit


@allocating(FINITE_MATH)
def _loss_and_gradients(
    firsts: NDArray[np.int64],
    step_sizes: NDArray[np.int64],
    arcs: NDArray[np.int16],
    pointers: NDArray[np.int64],
    inputs: tuple[Floats, ...],
    gradients: tuple[Floats, ...],
) -> float:
    roles, additive, multiplicative, distances, bonuses = inputs
    d_roles, d_additive, d_multiplicative, d_distances, d_bonuses = gradients
    size, loss = len(additive), 0.0
    shares = np.empty(len(firsts), np.float32)
    hidden = np.empty((len(firsts), size), np.float32)
    for sentence in range(step_sizes[0]):
        for step in range(1, len(firsts)):
            if sentence >= step_sizes[step]:
                break
            row = firsts[step] + sentence
            if arcs[row] <= 0:
                continue
            for head in range(step):
                other, far = firsts[head] + sentence, min(step - head, len(distances)) - 1
                d, h, pair = roles[row], roles[other, size:], hidden[head]
                for k in range(size):
                    pair[k] = max(d[k] + h[k] + distances[far, k], _ZERO)
                shares[head] = _logit(additive, pair, multiplicative, d, h)
            for k in range(pointers.shape[1]):
                if pointers[row, k]:
                    shares[step - pointers[row, k]] += bonuses[row, k]
            right, best, total = step - arcs[row], shares[:step].max(), _ZERO
            loss += best - shares[right]
            for head in range(step):
                shares[head] = np.exp(shares[head] - best)
                total += shares[head]
            loss += np.log(total)
            wrong = _ZERO
            for head in range(step):
                counts = (head != right) & (shares[head] > _NEGLIGIBLE * total)
                shares[head] *= np.float32(counts) / total
                wrong += shares[head]
            shares[right] = -wrong  # errors that did not sum to 0 would make all the logits drift
            for k in range(pointers.shape[1]):
                if pointers[row, k]:
                    d_bonuses[row, k] = shares[step - pointers[row, k]]
            for head in range(step):
                error = shares[head]
                if error == 0:
                    continue
                other, far = firsts[head] + sentence, min(step - head, len(distances)) - 1
                d, h, pair = roles[row], roles[other, size:], hidden[head]
                d_d, d_h = d_roles[row], d_roles[other, size:]
                for k in range(size):
                    d_additive[k] += error * pair[k]
                    d_multiplicative[k] += error * d[k] * h[k]
                for k in range(size):
                    pair[k] = error * additive[k] * np.float32(pair[k] > 0)  # now the gradient of the sum
                    d_distances[far, k] += pair[k]
                for k in range(size):
                    d_d[k] += pair[k] + error * multiplicative[k] * h[k]
                for k in range(size):
                    d_h[k] += pair[k] + error * multiplicative[k] * d[k]
    return loss

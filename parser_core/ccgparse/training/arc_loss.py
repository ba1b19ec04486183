"""The loss of the arcs over packed rows: plain, and as one compiled pass for the CPU."""

from typing import Any

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ccgparse.taggers.lstm.activations import FINITE_MATH, Floats
from ccgparse.taggers.lstm.arcs import ArcScorer

_ZERO = np.float32(0)
_NEGLIGIBLE = np.float32(1e-4)  # a head whose probability is this near its target sends no gradient


def arc_scores(scorer: ArcScorer, states: Tensor, step_sizes: NDArray[np.int64]) -> tuple[Tensor, Tensor]:
    """Each packed row's log probabilities of heads, and its own step."""
    steps = torch.from_numpy(np.repeat(np.arange(len(step_sizes)), step_sizes)).to(states.device)
    sentences = torch.from_numpy(np.concatenate([np.arange(size) for size in step_sizes])).to(states.device)
    block = states.new_zeros(int(step_sizes[0]), len(step_sizes), states.shape[1])
    return scorer(block.index_put((sentences, steps), states))[sentences, steps].log_softmax(dim=1), steps


def plain_arc_loss(
    scorer: ArcScorer, states: Tensor, step_sizes: NDArray[np.int64], arcs: NDArray[np.int16]
) -> Tensor:
    """The summed cross-entropy of the rows whose distance to their head is known, and so above 0."""
    scores, steps = arc_scores(scorer, states, step_sizes)
    distances = torch.from_numpy(arcs).to(steps)
    return functional.nll_loss(scores[distances > 0], (steps - distances)[distances > 0], reduction="sum")


def fused_arc_loss(
    scorer: ArcScorer, states: Tensor, step_sizes: NDArray[np.int64], arcs: NDArray[np.int16]
) -> Tensor:
    """What `plain_arc_loss` computes, with no table of all pairs in memory."""
    weights = (scorer.additive, scorer.multiplicative, scorer.distances)
    loss: Tensor = _ArcLoss.apply(step_sizes, arcs, scorer.roles(states), *weights)
    return loss


class _ArcLoss(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, step_sizes: NDArray[np.int64], arcs: NDArray[np.int16], *inputs: Tensor) -> Tensor:
        arrays = tuple(tensor.detach().contiguous().numpy() for tensor in inputs)
        ctx.gradients = tuple(np.zeros_like(array) for array in arrays)
        firsts = np.cumsum(step_sizes) - step_sizes
        return torch.tensor(_loss_and_gradients(firsts, step_sizes, arcs, arrays, ctx.gradients))

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *(torch.from_numpy(gradient) * d_loss for gradient in ctx.gradients)


@njit(cache=True, nogil=True, fastmath=FINITE_MATH | {"reassoc"}, error_model="numpy")
def _loss_and_gradients(
    firsts: NDArray[np.int64],
    step_sizes: NDArray[np.int64],
    arcs: NDArray[np.int16],
    inputs: tuple[Floats, ...],
    gradients: tuple[Floats, ...],
) -> float:
    roles, additive, multiplicative, distances = inputs
    d_roles, d_additive, d_multiplicative, d_distances = gradients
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
                other, far, logit = firsts[head] + sentence, min(step - head, len(distances)) - 1, _ZERO
                for k in range(size):
                    d, h = roles[row, k], roles[other, size + k]
                    hidden[head, k] = max(d + h + distances[far, k], _ZERO)
                    logit += additive[k] * hidden[head, k] + multiplicative[k] * d * h
                shares[head] = logit
            right, best, total = step - arcs[row], shares[:step].max(), _ZERO
            loss += best - shares[right]
            for head in range(step):
                shares[head] = np.exp(shares[head] - best)
                total += shares[head]
            loss += np.log(total)
            for head in range(step):
                error = shares[head] / total - np.float32(head == right)
                if abs(error) < _NEGLIGIBLE:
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

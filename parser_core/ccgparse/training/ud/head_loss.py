"""The loss of the heads as one compiled pass, with no table of all the pairs' vectors in memory."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ccgparse.base.kernels import math_kernel
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.simd import WIDTH, load, store
from ccgparse.training.ud.network import UdNetwork
from ccgparse.ud.candidates import Candidates
from ccgparse.ud.network import arc_logit, pair_vector

_NEGLIGIBLE = np.float32(1e-3)  # a wrong head with less probability sends no gradient
_STEEP = np.float32(1e20)


def head_loss(
    network: UdNetwork, vectors: Tensor, candidates: Candidates, firsts: NDArray, right: NDArray
) -> Tensor:
    """The summed cross-entropy of `arc_logits`.

    For each word, `firsts` has its sentence's first word, and `right` its right candidate or NONE.
    """
    weights = torch.stack([network.additive, network.multiplicative])
    inputs = network.arc_roles(vectors).float(), network.arc_pairs, weights
    loss: Tensor = _HeadLoss.apply((candidates, firsts, right), *inputs)
    return loss


class _HeadLoss(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, layout: tuple[Candidates, NDArray, NDArray], *inputs: Tensor) -> Tensor:
        arrays = tuple(tensor.detach().numpy() for tensor in inputs)
        ctx.gradients = tuple(np.zeros_like(array) for array in arrays)
        return torch.tensor(
            _loss_and_gradients(*layout, arrays, ctx.gradients, np.empty(MAX_WORDS, np.float32))
        )

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        return None, *(torch.from_numpy(gradient).mul_(d_loss) for gradient in ctx.gradients)


@math_kernel
def _loss_and_gradients(
    candidates: Candidates,
    firsts: NDArray,
    right: NDArray,
    inputs: tuple[Floats, ...],
    gradients: tuple[Floats, ...],
    shares: Floats,
) -> float:
    (pairs, bounds), (roles, table, weights), (d_roles, d_table, d_weights) = candidates, inputs, gradients
    size, loss = weights.shape[1], 0.0
    for word in range(len(right)):
        if right[word] == NONE:
            continue
        start, count, best = bounds[word], bounds[word + 1] - bounds[word], -_STEEP
        for i in range(count):
            shares[i] = arc_logit(
                roles, word, firsts[word] + pairs[start + i, 0], table, pairs, start + i, weights
            )
            best = max(best, shares[i])
        loss += best - shares[right[word]]
        total = np.float32(0)
        for i in range(count):
            shares[i] = np.exp(shares[i] - best)
            total += shares[i]
        loss += np.log(total)
        wrong = np.float32(0)
        for i in range(count):
            shares[i] *= (i != right[word] and shares[i] > _NEGLIGIBLE * total) / total
            wrong += shares[i]
        shares[right[word]] = -wrong  # errors that did not sum to 0 would make all the logits drift
        for i in range(count):
            error = shares[i]
            pair, head = start + i, firsts[word] + pairs[start + i, 0]
            for k in range(0, size * (error != 0), WIDTH):
                own, other = load(roles, word, k), load(roles, head, size + k)
                hidden = max(own + other + pair_vector(table, pairs, pair, k), 0)
                d_sum = min(hidden * _STEEP, 1) * load(weights, 0, k) * error
                d_product = load(weights, 1, k) * error
                store(d_weights, 0, k, load(d_weights, 0, k) + hidden * error)
                store(d_weights, 1, k, load(d_weights, 1, k) + own * other * error)
                store(d_roles, word, k, load(d_roles, word, k) + d_sum + d_product * other)
                store(d_roles, head, size + k, load(d_roles, head, size + k) + d_sum + d_product * own)
                for column in range(1, 4):
                    store(d_table, pairs[pair, column], k, load(d_table, pairs[pair, column], k) + d_sum)
    return loss

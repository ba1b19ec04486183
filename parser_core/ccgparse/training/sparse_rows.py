"""The update of embeddings on the CPU, where PyTorch's sparse operations are slow."""

import numpy as np
import torch
from numpy.typing import NDArray

from ccgparse.base.kernels import allocating
from ccgparse.taggers.lstm.activations import ONE, Floats


class RowAdam(torch.optim.SparseAdam):
    """`SparseAdam`, with the same state, in one compiled pass over the rows of coalesced gradients."""

    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for table in group["params"]:
            state = self.state[table]
            if not state:
                state |= {
                    "step": 0,
                    "exp_avg": torch.zeros_like(table),
                    "exp_avg_sq": torch.zeros_like(table),
                }
            state["step"] += 1
            first, second = (1 - beta ** state["step"] for beta in group["betas"])
            numbers = np.array([group["lr"] * second**0.5 / first, *group["betas"], group["eps"]], np.float32)
            tensors = (
                table.grad.indices()[0],
                table.grad.values(),
                table,
                state["exp_avg"],
                state["exp_avg_sq"],
            )
            _update(numbers, *(tensor.detach().numpy() for tensor in tensors))


@allocating()
def _update(
    numbers: Floats, rows: NDArray[np.int64], gradients: Floats, table: Floats, means: Floats, squares: Floats
) -> None:
    rate, mean_decay, square_decay, epsilon = numbers
    for index in range(len(rows)):
        gradient, values = gradients[index], table[rows[index]]
        mean, square = means[rows[index]], squares[rows[index]]
        for j in range(len(values)):
            mean[j] += (gradient[j] - mean[j]) * (ONE - mean_decay)
            square[j] += (gradient[j] * gradient[j] - square[j]) * (ONE - square_decay)
        for j in range(len(values)):
            values[j] -= rate * mean[j] / (np.sqrt(square[j]) + epsilon)

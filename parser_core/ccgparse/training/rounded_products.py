"""Training's matrix products on the CPU, in the tagger's 16-bit integers, which beat float32's speed.

The two vectors of each dot product are scaled to a length of at most `_LENGTH` and rounded. By the
Cauchy-Schwarz inequality no sum can then overflow. A typical value keeps about eleven bits.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ccgparse.base.kernels import allocating
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.product_code import PANEL
from ccgparse.taggers.lstm.products import Matrix, multiply, padded

_LENGTH = np.float32(32_700)
_SMALLEST_STEP = np.float32(1e-18)

_kernel = allocating({"reassoc", "contract", "nsz"})


class Linear(nn.Linear):
    """An `nn.Linear` that uses these products."""

    @classmethod
    def replace_in(cls, module: nn.Module) -> None:
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                layer = cls(child.in_features, child.out_features, device="meta")
                layer.weight, layer.bias = child.weight, child.bias
                setattr(module, name, layer)
            else:
                cls.replace_in(child)

    def forward(self, inputs: Tensor) -> Tensor:
        return affine(inputs.flatten(0, -2), self.weight.T, self.bias).unflatten(0, inputs.shape[:-1])


def affine(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """`inputs @ weight + bias`, with gradients. Off the CPU it is PyTorch's own product."""
    if inputs.device.type != "cpu":
        return torch.addmm(bias, inputs, weight)
    outputs: Tensor = _Affine.apply(inputs, weight, bias)
    return outputs


class _Affine(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        matrix = rounded(weight)
        matrix.bias[: len(bias)] = _array(bias)
        return _product(inputs, matrix, len(bias))

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor, ...]:
        inputs, weight = ctx.saved_tensors
        d_inputs = _product(d_outputs, rounded(weight.T), len(weight))
        return d_inputs, transposed_product(inputs, d_outputs), d_outputs.sum(dim=0)


def rounded(right: Tensor) -> Matrix:
    """The right side of a product, with a scale for each column."""
    values = _array(right)
    steps = _column_steps(values, padded(values.shape[1]))
    panels = torch.empty(len(steps) // PANEL, (len(values) + 1) // 2, PANEL, dtype=torch.int32).numpy()
    _round_panels(values, steps, panels)
    return Matrix(panels, steps, np.zeros_like(steps))


def transposed_product(left: Tensor, right: Tensor) -> Tensor:
    """`left.T @ right`, which is a weight's gradient."""
    columns, matrix = rounded(left), rounded(right)
    rows = _unpanelled(columns.panels).view(np.int16)[: left.shape[1]]
    out = torch.empty(len(rows), len(matrix.scales))
    multiply(rows, matrix, out.numpy())
    return out[:, : right.shape[1]] * torch.from_numpy(columns.scales[: len(rows), None])


@_kernel
def product_into(left: Floats, right: Matrix, out: Floats) -> None:
    """Set the first rows and columns of `out` to `left @ right`. All rows share a scale."""
    longest = np.float32(0)
    for row in range(len(left)):
        squares = np.float32(0)
        for j in range(left.shape[1]):
            squares += left[row, j] * left[row, j]
        longest = np.maximum(longest, squares)  # keeps a NaN, so that divergence shows
    step = np.sqrt(longest) / _LENGTH + _SMALLEST_STEP
    scale = np.float32(1) / step
    rows = np.empty((len(left), 2 * right.panels.shape[1]), np.int16)  # a spare column meets zeros
    for row in range(len(left)):
        for j in range(left.shape[1]):
            rows[row, j] = np.int32(np.rint(left[row, j] * scale))
    multiply(rows, Matrix(right.panels, right.scales * step, right.bias), out)


def _product(left: Tensor, right: Matrix, columns: int) -> Tensor:
    out = torch.empty(len(left), len(right.scales))
    product_into(_array(left), right, out.numpy())
    return out[:, :columns].contiguous()


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().contiguous().numpy()


@_kernel
def _column_steps(values: Floats, width: int) -> Floats:
    """What the integer 1 stands for in each column."""
    steps = np.zeros(width, np.float32)
    for row in range(len(values)):
        for j in range(values.shape[1]):
            steps[j] += values[row, j] * values[row, j]
    for j in range(width):
        steps[j] = np.sqrt(steps[j]) / _LENGTH + _SMALLEST_STEP
    return steps


@_kernel
def _round_panels(values: Floats, steps: Floats, panels: NDArray[np.int32]) -> None:
    """Each 32 bits of `panels` hold a column's integers from two rows."""
    scales, pairs = np.float32(1) / steps, np.zeros(len(steps), np.int32)
    nothing = np.zeros(values.shape[1], np.float32)
    for pair in range(panels.shape[1]):
        first, second = values[2 * pair], values[2 * pair + 1] if 2 * pair + 1 < len(values) else nothing
        for j in range(len(first)):
            low, high = np.int32(np.rint(first[j] * scales[j])), np.int32(np.rint(second[j] * scales[j]))
            pairs[j] = (low & 0xFFFF) | (high << 16)
        for panel in range(len(panels)):
            for j in range(PANEL):
                panels[panel, pair, j] = pairs[panel * PANEL + j]


@_kernel
def _unpanelled(panels: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each column of the panels as a row."""
    rows = np.empty((len(panels) * PANEL, panels.shape[1]), np.int32)
    for panel in range(len(panels)):
        for j in range(PANEL):
            for pair in range(panels.shape[1]):
                rows[panel * PANEL + j, pair] = panels[panel, pair, j]
    return rows

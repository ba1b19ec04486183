"""The LSTM's time loop with a hand-written backward pass, for training on the CPU.

Only the products with the previous state stay in the loop. The gates are one compiled pass a
step, and each weight's gradient is one large product after the loop.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from ccgparse.base.kernels import FINITE_MATH, allocating
from ccgparse.taggers.lstm.activations import ONE, Floats, sigmoid, tanh
from ccgparse.taggers.lstm.network import Cell, State
from ccgparse.taggers.lstm.products import padded
from ccgparse.training.rounded_products import affine, product_into, rounded, transposed_product


def fused_recurrence(cell: Cell, inputs: Tensor, start: State, step_sizes: Sequence[int]) -> Tensor:
    """What `plain_recurrence` computes, and its gradients, several times faster."""
    steps = list(zip(accumulate(step_sizes, initial=0), step_sizes, strict=False))
    peepholes = cell.peepholes
    outputs: Tensor = _Recurrence.apply(
        affine(inputs, cell.input_weight, cell.bias),
        *start,
        cell.state_weight,
        torch.zeros(2, len(cell.state_weight)) if peepholes is None else peepholes,
        steps[::-1] if cell.reverse else steps,
    )
    return outputs


class _Recurrence(torch.autograd.Function):
    """Each sentence keeps one row of the state, and a step touches the rows that are running."""

    @staticmethod
    def forward(
        ctx: Any,
        projected: Tensor,
        start_h: Tensor,
        start_c: Tensor,
        weight: Tensor,
        peepholes: Tensor,
        steps: list[tuple[int, int]],
    ) -> Tensor:
        size, sentences = len(weight), max(running for _, running in steps)
        full = peepholes.dim() == 3
        h, c = start_h.repeat(sentences, 1), start_c.repeat(sentences, 1)
        sums = torch.empty(sentences, padded(3 * size))
        outputs = torch.empty(len(projected), size)
        kept = torch.empty(6, len(projected), size)  # i, g, o, tanh(c), and the h and c before
        diagonal = torch.zeros(2, size) if full else peepholes
        arrays = _arrays(projected, sums, diagonal, h, c, kept, outputs)
        matrix, h_array, sums_array = rounded(weight), h.numpy(), sums.numpy()
        for first, running in steps:
            product_into(h_array[:running], matrix, sums_array)
            if full:
                i, g, o = sums[:running, : 3 * size].chunk(3, dim=1)
                g = (g + projected[first : first + running, size : 2 * size]).tanh_()
                i.addmm_(c[:running], peepholes[0])
                o.addmm_(g, peepholes[1])
            _step_forward(first, running, *arrays)
        ctx.save_for_backward(weight, peepholes, diagonal, kept)
        ctx.steps, ctx.sentences = steps, sentences
        return outputs

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        weight, peepholes, diagonal, kept = ctx.saved_tensors
        size, full = len(weight), peepholes.dim() == 3
        _, g, o, tanh_c, h_before, c_before = kept
        d_outputs = d_outputs.contiguous()
        d_h, (d_c, d_g) = torch.zeros(ctx.sentences, padded(size)), torch.zeros(2, ctx.sentences, size)
        d_sums, d_diagonal = torch.empty(len(g), 3 * size), torch.zeros(2, size)
        transposed, d_h_array, d_sums_array = rounded(weight.T), d_h.numpy(), d_sums.numpy()
        arrays = _arrays(d_outputs, kept, diagonal, d_h, d_c, d_g, d_sums, d_diagonal)
        for first, running in reversed(ctx.steps):
            rows = slice(first, first + running)
            if full:
                d_o = (d_outputs[rows] + d_h[:running, :size]) * tanh_c[rows] * o[rows] * (1 - o[rows])
                torch.mm(d_o, peepholes[1].T, out=d_g[:running])
            _step_backward(first, running, *arrays)
            product_into(d_sums_array[rows], transposed, d_h_array)
            if full:
                d_c[:running].addmm_(d_sums[rows, :size], peepholes[0].T)
        d_peepholes = d_diagonal
        if full:
            d_peepholes = torch.stack([c_before.T @ d_sums[:, :size], g.T @ d_sums[:, 2 * size :]])
        d_start = d_h[:, :size].sum(0, keepdim=True), d_c.sum(0, keepdim=True)
        return d_sums, *d_start, transposed_product(h_before, d_sums), d_peepholes, None


def _arrays(*tensors: Tensor) -> list[Any]:
    return [tensor.detach().numpy() for tensor in tensors]


# The compiler vectorises a loop only if it can tell cheaply that its arrays are apart. So each loop
# writes one or two, and none reads one part of a row while it writes another.
@allocating(FINITE_MATH)
def _step_forward(
    first: int,
    running: int,
    projected: Floats,
    sums: Floats,
    peepholes: Floats,
    states: Floats,
    cells: Floats,
    kept: Floats,
    outputs: Floats,
) -> None:
    size = states.shape[1]
    for sentence in range(running):
        row = first + sentence
        h, c = states[sentence], cells[sentence]
        i, g, o, tanh_c = kept[0, row], kept[1, row], kept[2, row], kept[3, row]
        for j in range(size):
            kept[4, row, j] = h[j]
            kept[5, row, j] = c[j]
        x, s = projected[row], sums[sentence]
        for j in range(size):
            i[j] = sigmoid(x[j] + s[j] + peepholes[0, j] * c[j])
        x, s = x[size:], s[size:]
        for j in range(size):
            g[j] = tanh(x[j] + s[j])
        x, s = x[size:], s[size:]
        for j in range(size):
            o[j] = sigmoid(x[j] + s[j] + peepholes[1, j] * g[j])
        for j in range(size):
            c[j] += i[j] * (g[j] - c[j])
            tanh_c[j] = tanh(c[j])
        for j in range(size):
            h[j] = outputs[row, j] = o[j] * tanh_c[j]


@allocating(FINITE_MATH)
def _step_backward(
    first: int,
    running: int,
    d_outputs: Floats,
    kept: Floats,
    peepholes: Floats,
    d_states: Floats,
    d_cells: Floats,
    d_g_through_matrix: Floats,
    d_sums: Floats,
    d_peepholes: Floats,
) -> None:
    """Fill a step's rows of `d_sums`, and move `d_cells` back to the step before."""
    size = d_cells.shape[1]
    for sentence in range(running):
        row = first + sentence
        dh, dc = d_states[sentence], d_cells[sentence]
        i, g, o, tanh_c, c_before = kept[0, row], kept[1, row], kept[2, row], kept[3, row], kept[5, row]
        di, dg, do = d_sums[row], d_sums[row, size:], d_sums[row, 2 * size :]
        for j in range(size):
            dh[j] += d_outputs[row, j]
            dc[j] += dh[j] * o[j] * (ONE - tanh_c[j] * tanh_c[j])
        for j in range(size):
            do[j] = dh[j] = dh[j] * tanh_c[j] * o[j] * (ONE - o[j])  # dh is spent: it now holds do
        for j in range(size):
            through_o = dh[j] * peepholes[1, j] + d_g_through_matrix[sentence, j]
            dg[j] = (dc[j] * i[j] + through_o) * (ONE - g[j] * g[j])
        for j in range(size):
            di[j] = dc[j] * (g[j] - c_before[j]) * i[j] * (ONE - i[j])
        for j in range(size):
            dc[j] = dc[j] * (ONE - i[j]) + di[j] * peepholes[0, j]
        for j in range(size):
            d_peepholes[0, j] += di[j] * c_before[j]
        for j in range(size):
            d_peepholes[1, j] += do[j] * g[j]

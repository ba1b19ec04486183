"""The network over a padded block of sentences: fixed shapes and few, large operations, for a GPU.

Nothing here waits for the device, so a CUDA graph can record it.
"""

import copy
from typing import NamedTuple, Self

import torch
from torch import Tensor

from ccgparse.taggers.device_lists import by_distance
from ccgparse.taggers.lstm.arc_scorer import ArcScorer
from ccgparse.taggers.lstm.network import Cell, State, Supertagger

# The arcs hold a vector for about this many pairs of words at once.
_PAIRS = 1 << 20


class Layout(NamedTuple):
    """Where a block's words lie. There are as many words as cells, and the spare ones mean nothing.

    The right-to-left direction reads each sentence mirrored, so in both directions the padding
    comes last, where it cannot reach a word and needs no mask.
    """

    words: Tensor  # [direction, step, row]; padding repeats the first word
    rows: Tensor  # [word]
    steps: Tensor  # [direction, word]

    @classmethod
    def of(cls, lengths: Tensor, steps: int) -> Self:
        ends = lengths.cumsum(0)
        firsts, lasts = ends - lengths, ends - 1
        word = torch.arange(steps * len(lengths), device=lengths.device)
        step = word[:steps, None]
        rows = torch.searchsorted(ends, word, right=True).clamp_(max=len(lengths) - 1)
        return cls(
            torch.stack([firsts + step, lasts - step]) * (step < lengths),
            rows,
            torch.stack([word - firsts[rows], lasts[rows] - word]).clamp_(0, steps - 1),
        )


class PaddedEncoder:
    """Computes `Supertagger.encode`, with both directions in each operation of the time loop."""

    @torch.no_grad()
    def __init__(self, network: Supertagger, dtype: torch.dtype) -> None:
        self._embed = copy.deepcopy(network).to(dtype).embed
        self._cross_feed = network.settings.cross_feed
        self._layers = []
        for index, starts in enumerate(zip(network.start_states(0), network.start_states(1), strict=True)):
            cells = [*map(_weights, network.layer(index), starts)]
            self._layers.append({name: torch.stack([c[name] for c in cells]).to(dtype) for name in cells[0]})

    def __call__(self, features: Tensor, layout: Layout) -> Tensor:
        """From [word, feature] to [word, state]."""
        _, steps, rows = layout.words.shape
        words = layout.words.flatten(1)
        direction = torch.arange(2, device=words.device)[:, None]
        # Which rows of `_run_layer`'s result hold each word's h, and which the next layer reads at each cell.
        own = 2 * ((direction * (steps + 1) + layout.steps + 1) * rows + layout.rows)
        below = (own.T[words] if self._cross_feed else own.gather(1, words)).flatten()
        inputs = self._embed(features[words.flatten()])
        for layer in self._layers:
            states = _run_layer(layer, inputs.view(2, steps * rows, -1), rows)
            inputs = states.index_select(0, own.T.flatten() if layer is self._layers[-1] else below)
        return inputs.view(steps * rows, -1)


def _weights(cell: Cell, start: State) -> dict[str, Tensor]:
    """The input gate's peephole joins the state's weights, so that one product reads both h and c."""
    from_c = torch.zeros_like(cell.state_weight)
    weights = {"input": cell.input_weight, "bias": cell.bias, "start": torch.cat(start, dim=1)}
    if cell.peepholes is not None:
        into_i, weights["peephole"] = cell.peepholes
        from_c[:, : len(from_c)] = into_i if into_i.dim() == 2 else into_i.diag()
    return weights | {"state": torch.cat([cell.state_weight, from_c])}


def _run_layer(layer: dict[str, Tensor], inputs: Tensor, rows: int) -> Tensor:
    """From [direction, cell, input] to [direction * (1 + step) * row * (h and c), state]."""
    steps, size, peephole = inputs.shape[1] // rows, layer["bias"].shape[1] // 3, layer.get("peephole")
    projected, states = (
        inputs.new_empty(2, steps, rows, 3 * size),
        inputs.new_empty(2, 1 + steps, rows, 2 * size),
    )
    for bias, own, weight, out in zip(layer["bias"], inputs, layer["input"], projected, strict=True):
        torch.addmm(bias, own, weight, out=out.flatten(0, 1))
    states[:, 0] = layer["start"]
    for step in range(steps):
        gates = projected[:, step].baddbmm_(states[:, step], layer["state"]).unflatten(2, (3, size))
        (i, g, o), (h, c) = gates.unbind(2), states[:, step + 1].chunk(2, dim=2)
        g.tanh_()
        if peephole is not None and peephole.dim() == 3:
            o.baddbmm_(g, peephole)
        elif peephole is not None:
            o.addcmul_(g, peephole[:, None])
        gates[:, :, ::2].sigmoid_()  # i and o
        torch.lerp(states[:, step, :, size:], g, i, out=c)
        torch.mul(o, c.tanh(), out=h)
    return states.view(-1, size)


def arc_logits(scorer: ArcScorer, states: Tensor, layout: Layout, dtype: torch.dtype) -> Tensor:
    """Computes `ArcScorer`, from [word, state] to [word, distance back].

    The vectors of pairs are most of the memory traffic. So they are held in `dtype`, a band of words
    leaves out the heads after it, and relu(pair + far) is taken in one pass, as max(pair, -far) + far.
    """
    roles = scorer.roles(states)[layout.words[0].T]
    (rows, steps, _), (dependents, heads) = roles.shape, roles.chunk(2, dim=2)
    far = scorer.distance_vectors(steps)
    logits = torch.baddbmm(far @ scorer.additive, dependents * scorer.multiplicative, heads.mT)
    dependents, heads, floor, additive = (
        part.to(dtype) for part in (dependents, heads, -far, scorer.additive)
    )
    band = max(_PAIRS // (rows * steps), 1)
    for start in range(0, steps, band):
        words, earlier = slice(start, start + band), slice(start + band)
        pairs = (dependents[:, words, None] + heads[:, None, earlier]).clamp_min_(floor[words, earlier])
        logits[:, words, earlier].add_((pairs @ additive).float())
    logits.diagonal(dim1=1, dim2=2)[:, 1:].fill_(-torch.inf)  # only a first word is its own head
    return by_distance(logits[layout.rows, layout.steps[0]], layout.steps[0])

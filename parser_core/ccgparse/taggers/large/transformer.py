"""RoBERTa over flat rows of pieces, so that on a CPU no product is spent on padding.

spaCy's own loader holds five copies of the weights at once, which is why the file is read here.
"""

from collections.abc import Sequence
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import srsly
import torch
from curated_tokenizers import ByteBPEProcessor
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from ccgparse.taggers.large.linear_layers import FloatProduct, IntegerProduct, Product
from ccgparse.taggers.runs import BUCKET_WIDTH

WIDTH = 768
KEPT_LAYERS = (8, 12)  # the last serves spaCy's own tasks, and a middle one still knows what they ignore
_HEADS, _LAYERS = 12, 12
_PADDING, _FIRST_POSITION = 1, 2
_PRODUCTS = ("mha.input", "mha.output", "ffn.intermediate", "ffn.output")
# Not cuDNN's, which PyTorch prefers on recent cards. It plans anew for each shape, and ours seldom repeat.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

Pieces = NDArray[np.int64]


class _Group(NamedTuple):
    """Neighbouring windows of one padded length."""

    rows: slice
    length: int
    mask: Tensor | None


def read_transformer(pipeline: Path) -> tuple[ByteBPEProcessor, dict[str, Tensor]]:
    """Its splitter of words into pieces, and its weights."""
    model = srsly.read_msgpack(pipeline / "transformer" / "model")
    pieces = srsly.msgpack_loads(next(filter(None, (a.get("byte_bpe_processor") for a in model["attrs"]))))
    state = BytesIO(srsly.msgpack_loads(model["shims"][-1].pop())["state"])
    weights = torch.load(state, "cpu", weights_only=True)
    named = {name.removeprefix("curated_encoder."): weight for name, weight in weights.items()}
    return ByteBPEProcessor(pieces["vocab"], pieces["merges"]), named


class Transformer:
    """It takes the weights out of the dictionary that it is given."""

    def __init__(self, weights: dict[str, Tensor], device: torch.device, dtype: torch.dtype) -> None:
        self._device = device
        self._weights = own = {name: weights.pop(name).to(device, dtype) for name in list(weights)}
        names = [f"layers.{layer}.{name}" for layer in range(_LAYERS) for name in _PRODUCTS]
        self._products: dict[str, Product] = {
            name: FloatProduct(own.pop(f"{name}.weight"), own.pop(f"{name}.bias")) for name in names
        }
        # Few large attention calls suit a GPU.
        self._bucket = 1 if (device.type, dtype) == ("cpu", torch.float32) else BUCKET_WIDTH
        self.padding = 0  # rows so far that held no piece

    def quantise(self, sample: Sequence[Pieces]) -> None:
        """Change to 8-bit products, by the ranges that their inputs reach on the sample."""
        watched = {name: own for name, own in self._products.items() if isinstance(own, FloatProduct)}
        for name in watched:
            watched[name].is_watching = True
        self(sample)
        for name in list(watched):
            self._products[name] = IntegerProduct(watched.pop(name))

    @torch.inference_mode()
    def __call__(self, windows: Sequence[Pieces]) -> Tensor:
        """The kept layers side by side, for the windows' pieces end to end. Give them in order of length."""
        sizes = [len(window) + -len(window) % self._bucket for window in windows]
        steps = np.concatenate([np.arange(size) for size in sizes])
        is_real = steps < np.repeat([len(window) for window in windows], sizes)
        pieces = np.full(len(steps), _PADDING)
        pieces[is_real] = np.concatenate(windows)
        self.padding += int((~is_real).sum())
        real = torch.from_numpy(is_real).to(self._device)
        groups, row = [], 0
        for size, alike in groupby(sizes):
            rows = slice(row, row := row + size * len(list(alike)))
            groups.append(
                _Group(rows, size, None if is_real[rows].all() else real[rows].view(-1, 1, 1, size))
            )
        states, kept = self._embed(pieces, steps), []
        with sdpa_kernel(_ATTENTION):
            for layer in range(_LAYERS):
                states = self._layer(f"layers.{layer}", states, groups)
                if layer + 1 in KEPT_LAYERS:
                    kept.append(states)
        return torch.cat(kept, dim=1)[real]

    def _embed(self, pieces: Pieces, steps: NDArray[np.int64]) -> Tensor:
        rows = {"word": pieces, "token_type": 0 * steps, "position": steps + _FIRST_POSITION}
        word, kind, position = (
            self._weights[f"embeddings.inner.{name}_embeddings.weight"][
                torch.from_numpy(ids).to(self._device)
            ]
            for name, ids in rows.items()
        )
        return self._normalise("embeddings.inner.layer_norm", word + kind + position)

    def _layer(self, layer: str, states: Tensor, groups: Sequence[_Group]) -> Tensor:
        project, mix, widen, narrow = (self._products[f"{layer}.{name}"] for name in _PRODUCTS)
        projected, attended = project(states), torch.empty_like(states)
        for rows, length, mask in groups:
            query, key, value = (
                projected[rows].view(-1, length, 3, _HEADS, WIDTH // _HEADS).permute(2, 0, 3, 1, 4)
            )
            found = functional.scaled_dot_product_attention(query, key, value, mask)
            attended[rows] = found.transpose(1, 2).reshape(-1, WIDTH)
        states = self._normalise(f"{layer}.attn_output_layernorm", mix(attended).add_(states))
        changes = narrow(functional.gelu(widen(states)))
        return self._normalise(f"{layer}.ffn_output_layernorm", changes.add_(states))

    def _normalise(self, name: str, states: Tensor) -> Tensor:
        return functional.layer_norm(
            states, (WIDTH,), self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        )

"""A model's weights, turned once into the forms that the CPU kernels read.

States are padded to whole panels. A padding unit has no weights, so it stays at zero.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.folder import Weights
from ccgparse.model.settings import NetworkSettings
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.cpu_arcs import ArcWeights
from ccgparse.taggers.lstm.cpu_kernels import CellWeights
from ccgparse.taggers.lstm.products import SHORTS, Integers, Levels, Matrix, padded, quantise
from ccgparse.text.features import AFFIX_KINDS


class HiddenLayer(NamedTuple):
    """A ReLU layer over the states, and the layer of logits above it.

    That one is always in 16 bits: in 8 it would change three times as many categories as all the others.
    """

    hidden: Matrix
    output: Matrix  # with no bias, since its input rows have scales of their own
    output_bias: Floats


class CpuWeights(NamedTuple):
    """Lists hold each layer's left-to-right cell and then its right-to-left one."""

    words: Integers  # in 16 bits always, as the first layer's input products are
    affixes: Integers
    shape_products: list[Floats]  # for the first layer's two cells
    input_weights: list[Matrix]
    cells: list[CellWeights]
    categories: HiddenLayer
    pos: Matrix | None
    entities: HiddenLayer | None
    arcs: ArcWeights | None


def prepare(weights: Weights, settings: NetworkSettings, levels: Levels) -> CpuWeights:
    size = settings.state_size
    words, word_peaks = _integer_table(weights["words.weight"])
    affixes, affix_peaks = _integer_table(weights["affixes.weight"])
    peaks = np.concatenate([word_peaks, np.tile(affix_peaks, AFFIX_KINDS)])
    shape_products, input_weights, cells = [], [], []
    for index, start in enumerate(_start_states(weights, settings)):
        weight = _pad_blocks(weights[f"cells.{index}.input_weight"], size)
        if index < 2:
            shape_products.append(weights["shapes"] @ weight[len(peaks) :])
            weight = weight[: len(peaks)] * peaks[:, None]
        else:
            weight = _pad_blocks(weight.T, size).T
        bias = _pad_blocks(weights[f"cells.{index}.bias"], size)
        input_weights.append(quantise(weight, bias, SHORTS if index < 2 else levels))
        cells.append(_cell(weights, index, settings, start, levels))

    def on_states(name: str) -> Matrix:
        return quantise(_pad_blocks(weights[f"{name}.weight"], size).T, weights[f"{name}.bias"], levels)

    def hidden_layer(prefix: str) -> HiddenLayer:
        output = quantise(weights[f"{prefix}output.weight"].T, None, SHORTS)
        return HiddenLayer(on_states(f"{prefix}hidden"), output, weights[f"{prefix}output.bias"])

    arcs = None
    if settings.arc_size:
        arcs = ArcWeights(
            on_states("arcs.roles"), *(weights[f"arcs.{name}"] for name in ArcWeights._fields[1:])
        )
    return CpuWeights(
        words,
        affixes,
        shape_products,
        input_weights,
        cells,
        hidden_layer(""),
        on_states("pos") if "pos.weight" in weights else None,
        hidden_layer("entities.") if "entities.output.bias" in weights else None,
        arcs,
    )


def _cell(
    weights: Weights, index: int, settings: NetworkSettings, start: Floats, levels: Levels
) -> CellWeights:
    size = settings.state_size
    peepholes = weights.get(f"cells.{index}.peepholes", np.zeros((2, size), np.float32))
    full = settings.peepholes == "full"
    return CellWeights(
        quantise(_pad_blocks(weights[f"cells.{index}.state_weight"], size), None, levels),
        _pad_blocks(np.zeros((2, size), np.float32) if full else peepholes, size),
        (quantise(peepholes[0], None, levels), quantise(peepholes[1], None, levels)) if full else None,
        _pad_blocks(start, size),
        np.float32(levels.unit),
        np.float32(levels.zero),
    )


def _start_states(weights: Weights, settings: NetworkSettings) -> list[Floats]:
    """Each cell's h and c after its boundary token, as in `Supertagger.start_states`."""
    starts: list[Floats] = []
    for index in range(2 * settings.layers):
        inputs = weights["boundaries"][index] if index < 2 else starts[index - 2][0]
        weight = weights[f"cells.{index}.input_weight"]
        weight = weight[-len(inputs) :] if index % 2 else weight[: len(inputs)]  # its own direction's rows
        i, g, o = np.split(inputs @ weight + weights[f"cells.{index}.bias"], 3)
        g = np.tanh(g)
        if settings.peepholes != "none":
            peephole = weights[f"cells.{index}.peepholes"][1]
            o = o + (g @ peephole if settings.peepholes == "full" else g * peephole)
        c = _sigmoid(i) * g
        starts.append(np.stack([_sigmoid(o) * np.tanh(c), c]))
    return starts


def _sigmoid(values: Floats) -> Floats:
    return (1 + np.tanh(values / 2)) / 2


def _integer_table(table: Floats) -> tuple[Integers, Floats]:
    """Embeddings as 16-bit inputs, and the value that 1 stands for in each column."""
    peaks = np.abs(table).max(axis=0, initial=1e-6)
    scaled = table * (SHORTS.unit / peaks)
    return np.rint(scaled, out=scaled).astype(np.int16), peaks


def _pad_blocks(array: NDArray[np.float32], size: int) -> Floats:
    """Pad each run of `size` values along the last axis to whole panels."""
    blocks = array.reshape(*array.shape[:-1], -1, size)
    result = np.zeros((*blocks.shape[:-1], padded(size)), np.float32)
    result[..., :size] = blocks
    return result.reshape(*array.shape[:-1], -1)

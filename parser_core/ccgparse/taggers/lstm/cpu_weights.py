"""A model's weights, turned once into the forms that the CPU kernels read.

States are padded to whole panels. A padding unit has no weights, so it stays at zero.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.model.folder import ModelFolder
from ccgparse.model.heads import HEADS, Head
from ccgparse.model.settings import NetworkSettings
from ccgparse.model.stored_weights import Weights
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.cpu_arcs import ArcWeights
from ccgparse.taggers.lstm.cpu_cell import CellWeights
from ccgparse.taggers.lstm.cpu_heads import CategoryWeights, LabelWeights
from ccgparse.taggers.lstm.cpu_inputs import InputWeights
from ccgparse.taggers.lstm.cpu_pruning import NO_LOGIT
from ccgparse.taggers.lstm.products import SHORTS, Integers, Levels, Matrix, padded, quantise
from ccgparse.text.features import AFFIX_KINDS


class CpuWeights(NamedTuple):
    inputs: InputWeights
    layers: list[list[CellWeights]]
    categories: CategoryWeights
    labels: dict[str, LabelWeights]
    arcs: ArcWeights | None


def prepare(folder: ModelFolder, levels: Levels) -> CpuWeights:
    weights, settings = folder.read_weights(), folder.settings
    size, starts = settings.state_size, _start_states(weights, settings)
    cells = [_cell(weights, index, settings, start, levels) for index, start in enumerate(starts)]
    return CpuWeights(
        _inputs(weights, size),
        [cells[index : index + 2] for index in range(0, len(cells), 2)],
        _categories(weights, size, levels),
        {label: _label(weights, HEADS[label], size, levels) for label in folder.labels},
        _arcs(weights, settings, levels) if settings.arc_size else None,
    )


def prepare_reduction(folder: ModelFolder, levels: Levels) -> Matrix:
    weight, bias = folder.reduction
    return quantise(_pad_blocks(weight, folder.settings.state_size).T, bias, levels)


def _inputs(weights: Weights, size: int) -> InputWeights:
    """In 16 bits always: embeddings have no natural range."""
    words, word_peaks = _integer_table(weights["words.weight"])
    affixes, affix_peaks = _integer_table(weights["affixes.weight"])
    peaks = np.concatenate([word_peaks, np.tile(affix_peaks, AFFIX_KINDS)])
    weight = np.hstack([_gates(weights[f"cells.{index}.input_weight"], size) for index in (0, 1)])
    shape_products = _pad_blocks(weights["shapes"] @ weight[len(peaks) :], weight.shape[1])
    spelling = quantise(weight[: len(peaks)] * peaks[:, None], None, SHORTS)
    return InputWeights(words, affixes, spelling, shape_products)


def _cell(
    weights: Weights, index: int, settings: NetworkSettings, start: Floats, levels: Levels
) -> CellWeights:
    size, name, direction = settings.state_size, f"cells.{index}", index % 2
    weight = weights[f"{name}.state_weight"]
    if index >= 2:
        weight = np.vstack([weights[f"{name}.input_weight"], weight])
    weight = _pad_blocks(_gates(weight, size).T, size).T
    peepholes = weights.get(f"{name}.peepholes", np.zeros((2, size), np.float32)) / 2
    full = settings.peepholes == "full"
    return CellWeights(
        quantise(weight, _gates(weights[f"{name}.bias"], size), levels),
        0 if settings.cross_feed else direction * padded(size),
        direction,
        _pad_blocks(np.zeros((2, size), np.float32) if full else peepholes, size),
        (quantise(peepholes[0], None, levels), quantise(peepholes[1], None, levels)) if full else None,
        _pad_blocks(start, size),
        np.float32(levels.unit),
        np.float32(levels.zero),
    )


def _categories(weights: Weights, size: int, levels: Levels) -> CategoryWeights:
    hidden = quantise(_pad_blocks(weights["hidden.weight"], size).T, weights["hidden.bias"], levels)
    output, bias = weights["output.weight"], weights["output.bias"]
    unsigned = Levels(levels.dtype, levels.unit + levels.zero)  # a ReLU needs no room below zero
    return CategoryWeights(
        hidden,
        quantise(output.T, None, unsigned),
        np.float32(unsigned.unit),
        _pad_blocks(bias[None], len(bias), NO_LOGIT),
        _pad_blocks(output, output.shape[1]),
    )


def _label(weights: Weights, head: Head, size: int, levels: Levels) -> LabelWeights:
    output, bias = weights[f"{head.output}.weight"], weights[f"{head.output}.bias"]
    if not head.hidden:
        return LabelWeights(None, quantise(_pad_blocks(output, size).T, None, levels), bias)
    hidden = _pad_blocks(weights[f"{head.hidden}.weight"], size).T
    return LabelWeights(
        quantise(hidden, weights[f"{head.hidden}.bias"], levels), quantise(output.T, None, SHORTS), bias
    )


def _arcs(weights: Weights, settings: NetworkSettings, levels: Levels) -> ArcWeights:
    roles, size = _pad_blocks(weights["arcs.roles.weight"], settings.state_size).T, settings.arc_size
    return ArcWeights(
        quantise(_pad_blocks(roles, size), _pad_blocks(weights["arcs.roles.bias"], size), levels),
        _pad_blocks(np.stack([weights["arcs.additive"], weights["arcs.multiplicative"]]), size),
        _pad_blocks(weights["arcs.distances"], size),
    )


def _gates(columns: Floats, size: int) -> Floats:
    """Columns for i, g and o, as `CellWeights` has them."""
    return _pad_blocks(columns * np.repeat(np.array([0.5, 1, 0.5], np.float32), size), size)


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


def _pad_blocks(array: NDArray[np.floating], size: int, filler: float | np.float32 = 0) -> Floats:
    """Pad each run of `size` values along the last axis to whole panels."""
    blocks = array.reshape(*array.shape[:-1], -1, size)
    result = aligned_empty((*blocks.shape[:-1], padded(size)), np.float32)
    result[..., :size], result[..., size:] = blocks, filler
    return result.reshape(*array.shape[:-1], -1)

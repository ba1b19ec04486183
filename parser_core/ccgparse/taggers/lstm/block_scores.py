"""All that a device does for one block. Shapes are fixed and nothing waits, so a CUDA graph can record it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ccgparse.model.scores import ARC_BEAM, ARCS, CATEGORIES
from ccgparse.taggers.assembly import beam_width
from ccgparse.taggers.device_lists import Beam, DeviceLists
from ccgparse.taggers.lstm.blocks import Block, Shape
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.lstm.padded import Layout, PaddedEncoder, arc_logits
from ccgparse.text.features import SHAPE_COLUMN

COLUMNS = SHAPE_COLUMN + 1
_ARC_WIDTH = beam_width(ARC_BEAM)


class BlockScores(NamedTuple):
    """In word order. Past the block's words it holds rubbish."""

    lists: dict[str, DeviceLists]
    states: Tensor  # from which labels are read, if they are asked for

    def tensors(self) -> list[Tensor]:
        return [*(column for lists in self.lists.values() for column in lists), self.states]


def input_size(rows: int, words: int) -> int:
    return 2 * rows + COLUMNS * words


def write_input(block: Block, given: NDArray[np.int32]) -> None:
    """One array, so one copy: each row's length, each row's beam width, and then the words' features."""
    rows, row = block.shape.rows, 0
    given[: 2 * rows] = 0
    widths = given[rows : 2 * rows].view(np.float32)
    for run in block.runs:
        own = slice(row, row := row + len(run.lengths))
        given[own], widths[own] = run.lengths, run.width
    np.concatenate([run.features for run in block.runs], out=given[2 * rows :].reshape(-1, COLUMNS))


def read_input(given: Tensor, shape: Shape) -> tuple[Tensor, Tensor, Tensor]:
    rows = shape.rows
    lengths, widths, features = given[: input_size(rows, shape.cells)].split(
        [rows, rows, COLUMNS * shape.cells]
    )
    return lengths.long(), widths.view(torch.float32), features.view(-1, COLUMNS)


class BlockScorer:
    """Runs the LSTMs and the arcs' pairs in `dtype`, and the rest in float32."""

    def __init__(self, network: Supertagger, dtype: torch.dtype) -> None:
        self._network, self._dtype = network, dtype
        self._encoder = PaddedEncoder(network, dtype)
        self.list_names = (CATEGORIES, ARCS) if network.arcs else (CATEGORIES,)

    def __call__(self, given: Tensor, shape: Shape, capacities: Mapping[str, int]) -> BlockScores:
        lengths, widths, features = read_input(given, shape)
        layout = Layout.of(lengths, shape.steps)
        encoded = self._encoder(features, layout)
        states = encoded.float()
        beams = {CATEGORIES: Beam.of(self._network.score(states), widths[layout.rows, None])}
        if self._network.arcs:
            beams[ARCS] = Beam.of(arc_logits(self._network.arcs, states, layout, self._dtype), _ARC_WIDTH)
        return BlockScores({name: beam.lists(capacities[name]) for name, beam in beams.items()}, encoded)

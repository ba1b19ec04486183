"""All that a device does for one block. Shapes are fixed and nothing waits, so a CUDA graph can record it."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ccgparse.model.scores import ARC_BEAM, ARCS, CATEGORIES
from ccgparse.taggers.assembly import beam_width
from ccgparse.taggers.lstm.blocks import Block, Shape
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.lstm.padded import PaddedEncoder
from ccgparse.text.features import SHAPE_COLUMN

COLUMNS = SHAPE_COLUMN + 1
_ARC_WIDTH = beam_width(ARC_BEAM)
_PAIRS = 1 << 21


class DeviceLists(NamedTuple):
    """`ShortLists` with a fixed capacity. Past the block's words it holds rubbish."""

    numbers: Tensor
    scores: Tensor
    bounds: Tensor  # those past the capacity say how much was needed


class BlockScores(NamedTuple):
    """In word order."""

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
    """Runs the LSTMs in `dtype`, and the softmax in float32."""

    def __init__(self, network: Supertagger, dtype: torch.dtype) -> None:
        self._network = network
        self._encoder = PaddedEncoder(network, dtype)

    def __call__(self, given: Tensor, shape: Shape, capacity: int) -> BlockScores:
        lengths, widths, features = read_input(given, shape)
        ends = lengths.cumsum(0)
        starts = ends - lengths
        step = torch.arange(shape.steps, device=given.device)[:, None]
        padded = features[torch.where(step < lengths, starts + step, 0)]  # padding repeats the first word
        states = self._encoder(padded.long(), lengths)
        states = states.view(shape.steps, shape.rows, -1)
        row, place = _owners(starts, ends, shape.cells, shape.steps)
        words = states[place, row]
        lists = {CATEGORIES: _prune(self._network.score(words.float()), widths[row, None], capacity)}
        if self._network.arcs:
            lists[ARCS] = _prune(by_distance(self._arcs(states)[row, place], place), _ARC_WIDTH, capacity)
        return BlockScores(lists, words)

    def labels(self, name: str, states: Tensor) -> Tensor:
        return self._network.label_logits(name, states.float()).argmax(dim=1).to(torch.uint8)

    def _arcs(self, states: Tensor) -> Tensor:
        """[row, word, head], a few rows at a time: the scorer holds a vector for each pair of words."""
        assert self._network.arcs
        parts = states.transpose(0, 1).float().split(max(_PAIRS // len(states) ** 2, 1))
        return torch.cat([*map(self._network.arcs, parts)])


def by_distance(logits: Tensor, place: Tensor) -> Tensor:
    """From [word, head] to [word, distance back], for words at these places in their sentences."""
    heads = place[:, None] - torch.arange(logits.shape[1], device=logits.device)
    return logits.gather(1, heads.clamp(min=0)).masked_fill(heads < 0, -torch.inf)


def _prune(logits: Tensor, width: Tensor | float, capacity: int) -> DeviceLists:
    """The entries within `width` of each word's best, end to end and best first."""
    scores, numbers = logits.log_softmax(dim=1).sort(dim=1, descending=True, stable=True)
    sizes = (scores >= scores[:, :1] - width).sum(dim=1).clamp(min=1)  # NaN is within no width
    ends = sizes.cumsum(0)
    entries = _owners(ends - sizes, ends, capacity, scores.shape[1])
    return DeviceLists(numbers[entries].short(), scores[entries], torch.cat([ends.new_zeros(1), ends]).int())


def _owners(starts: Tensor, ends: Tensor, count: int, longest: int) -> tuple[Tensor, Tensor]:
    """For runs laid end to end, the run of each of the first `count` positions, and its place in that run.

    Positions past the last run get indices that are valid and mean nothing.
    """
    positions = torch.arange(count, device=ends.device)
    owners = torch.searchsorted(ends, positions, right=True).clamp(max=len(ends) - 1)
    return owners, (positions - starts[owners]).clamp(max=longest - 1)

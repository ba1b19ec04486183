"""The networks that the LSTM is compared with. Only the encoder differs: embeddings and heads are its own."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, Scores, ShortLists
from ccgparse.model.settings import NetworkSettings
from ccgparse.taggers.assembly import Part, assemble, beam_width, empty_scores
from ccgparse.taggers.lstm.network import Cell, Recurrence, State, Supertagger, plain_recurrence
from ccgparse.taggers.packing import Packing, tiles_of
from ccgparse.text.batch import TokenBatch, bounds_of

REACH = 3  # of a window, to either side
_WINDOW = 2 * REACH + 1
_TILE_WORDS = 2000

Dropout = Callable[[Tensor], Tensor]


class _ElmanCell(Cell):
    """A plain recurrent unit, h = tanh(W [h', x] + b): the LSTM's candidate, without gates or a cell."""

    def __init__(self, *, input_size: int, state_size: int, reverse: bool) -> None:
        super().__init__(input_size=input_size, state_size=state_size, peepholes="none", reverse=reverse)
        self.input_weight = nn.Parameter(torch.randn(input_size, state_size) / input_size**0.5)
        self.state_weight = nn.Parameter(self.state_weight.detach()[:, :state_size].clone())
        self.bias = nn.Parameter(torch.zeros(state_size))

    def step(self, projected: Tensor, state: State) -> State:
        h, unused = state
        return torch.addmm(projected, h, self.state_weight).tanh(), unused


class BidirectionalRnn(Supertagger):
    """Plain recurrent units in the place of the LSTMs."""

    def __init__(self, settings: NetworkSettings, **sizes: Any) -> None:
        super().__init__(settings, **sizes)
        self.cells = nn.ModuleList(
            _ElmanCell(input_size=settings.input_size(layer), state_size=settings.state_size, reverse=reverse)
            for layer in range(settings.layers)
            for reverse in (False, True)
        )

    def encode(
        self,
        inputs: Tensor,
        step_sizes: Sequence[int],
        recurrence: Recurrence = plain_recurrence,
        dropout: Dropout = torch.positive,
    ) -> Tensor:
        return super().encode(inputs, step_sizes, plain_recurrence, dropout)  # faster ones are LSTMs


class ForwardLstm(Supertagger):
    """The left-to-right stack alone. The other's states are zero."""

    reverse = False

    def encode(
        self,
        inputs: Tensor,
        step_sizes: Sequence[int],
        recurrence: Recurrence = plain_recurrence,
        dropout: Dropout = torch.positive,
    ) -> Tensor:
        def one_way(cell: Cell, below: Tensor, *rest: Any) -> Tensor:
            if cell.reverse == self.reverse:
                return recurrence(cell, below, *rest)
            return below.new_zeros(len(below), self.settings.state_size)

        return super().encode(inputs, step_sizes, one_way, dropout)


class BackwardLstm(ForwardLstm):
    """The right-to-left stack alone."""

    reverse = True


class WindowNetwork(Supertagger):
    """One feed-forward layer over a window of words, as wide as the LSTM's two directions together."""

    def __init__(self, settings: NetworkSettings, **sizes: Any) -> None:
        super().__init__(settings, **sizes)
        self.cells = nn.ModuleList()
        self.unit = _ElmanCell(
            input_size=_WINDOW * settings.input_size(), state_size=2 * settings.state_size, reverse=False
        )

    def encode(
        self,
        inputs: Tensor,
        step_sizes: Sequence[int],
        recurrence: Recurrence = plain_recurrence,
        dropout: Dropout = torch.positive,
    ) -> Tensor:
        rows = torch.from_numpy(_window_rows(step_sizes)).to(inputs.device)
        # A window is scaled to the length of one word, so that the LSTM's learning rate suits it.
        padded = torch.cat([inputs, self.boundaries]) / _WINDOW**0.5
        return dropout(self._read(padded.index_select(0, rows.flatten()).view(len(rows), -1), step_sizes))

    def _read(self, windows: Tensor, step_sizes: Sequence[int]) -> Tensor:
        return self.unit.project(windows).relu()


class WindowRnn(WindowNetwork):
    """That layer made recurrent, from left to right."""

    def _read(self, windows: Tensor, step_sizes: Sequence[int]) -> Tensor:
        start = windows.new_zeros(1, len(self.unit.bias))
        return plain_recurrence(self.unit, windows, (start, start), step_sizes)


def _window_rows(step_sizes: Sequence[int]) -> NDArray[np.int64]:
    """Each packed row's neighbours. The two rows after the last stand for a sentence's start and end."""
    total = sum(step_sizes)
    steps = np.repeat(np.arange(len(step_sizes)), step_sizes)
    sentences = np.concatenate([np.arange(size) for size in step_sizes])
    grid = np.full((len(step_sizes) + 2 * REACH, step_sizes[0]), total + 1)
    grid[:REACH] = total
    grid[steps + REACH, sentences] = np.arange(total)
    return grid[steps[:, None] + np.arange(_WINDOW), sentences[:, None]]


class NetworkTagger:
    """Tags with any of these networks, which the compiled tagger cannot run."""

    def __init__(self, folder: ModelFolder, architecture: type[Supertagger]) -> None:
        self._folder = folder
        self._vocabulary = folder.read_vocabulary()
        self._network = architecture.load(folder)

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        empty = empty_scores(self._folder, labels)
        if not batch.n_words:
            return empty
        features, tiles = self._vocabulary.features(batch), tiles_of(batch, _TILE_WORDS)
        return assemble([self._tag_tile(features, tile, beam_width(beam), labels) for tile in tiles], labels)

    @torch.no_grad()
    def _tag_tile(
        self, features: NDArray[np.int32], tile: Packing, width: float, labels: Collection[str]
    ) -> Part:
        network = self._network
        inputs = network.embed(torch.from_numpy(features[tile.words]).long())
        states = network.encode(inputs, tile.step_sizes.tolist())
        scores = network.score(states).log_softmax(dim=1).numpy()
        kept = scores >= scores.max(axis=1, keepdims=True) - width
        words, tags = np.nonzero(kept)
        order = np.lexsort((-scores[kept], words))
        categories = ShortLists(
            tags[order].astype(np.int16), scores[kept][order], bounds_of(kept.sum(axis=1))
        )
        best = {name: network.label_logits(name, states).argmax(dim=1).byte().numpy() for name in labels}
        return Part(tile.words, Scores.of(categories, **best))

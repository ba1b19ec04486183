"""The supertagger in plain PyTorch: the definition that every faster path is tested against."""

from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ccgparse.model.folder import LARGE, ModelFolder
from ccgparse.model.heads import LABEL_HEADS, Head
from ccgparse.model.scores import ARCS
from ccgparse.model.settings import NetworkSettings
from ccgparse.taggers.lstm.arc_scorer import ArcScorer
from ccgparse.text.features import SHAPE_COLUMN, SHAPES, WORD_COLUMN

State = tuple[Tensor, Tensor]  # h and c

# Two half-open gates shrink what a new cell passes on. Without this gain, learning starts slowly.
_GAIN = 2.5


class Cell(nn.Module):
    """One direction of one layer: an LSTM with coupled gates and peepholes.

        i = sigmoid(W_i [c', h', x] + b_i)
        g = tanh(W_g [h', x] + b_g)
        o = sigmoid(W_o [g, h', x] + b_o)
        c = i * g + (1 - i) * c'
        h = o * tanh(c)

    Primes mark the step before. Weights hold the gates in the order i, g, o. The peepholes (the
    weights of c' in i and of g in o) are matrices, vectors, or absent.
    """

    def __init__(self, *, input_size: int, state_size: int, peepholes: str, reverse: bool) -> None:
        super().__init__()
        self.reverse = reverse
        self.input_weight = nn.Parameter(torch.randn(input_size, 3 * state_size) * _GAIN / input_size**0.5)
        blocks = [nn.init.orthogonal_(torch.empty(state_size, state_size)) for _ in range(3)]
        self.state_weight = nn.Parameter(torch.cat(blocks, dim=1) / 2)
        self.bias = nn.Parameter(torch.zeros(3 * state_size))
        shape = {"full": (2, state_size, state_size), "diagonal": (2, state_size)}.get(peepholes)
        self.peepholes = nn.Parameter(torch.zeros(shape)) if shape else None

    def project(self, inputs: Tensor) -> Tensor:
        """The inputs' share of the gates, which does not wait for the step before."""
        return torch.addmm(self.bias, inputs, self.input_weight)

    def step(self, projected: Tensor, state: State) -> State:
        h, c = state
        i, g, o = torch.addmm(projected, h, self.state_weight).chunk(3, dim=1)
        g = g.tanh()
        if self.peepholes is not None:
            apply = torch.mm if self.peepholes.dim() == 3 else torch.mul
            i = i + apply(c, self.peepholes[0])
            o = o + apply(g, self.peepholes[1])
        c = torch.lerp(c, g, i.sigmoid())
        return o.sigmoid() * c.tanh(), c


Recurrence = Callable[[Cell, Tensor, State, Sequence[int]], Tensor]


def plain_recurrence(cell: Cell, inputs: Tensor, start: State, step_sizes: Sequence[int]) -> Tensor:
    """Run a cell over packed rows (see `Packing`), and return each row's h."""
    order = -1 if cell.reverse else 1
    h, c = (part.expand(step_sizes[0], -1) for part in start)
    outputs = []
    for projected in cell.project(inputs).split(list(step_sizes))[::order]:
        running = len(projected)
        new_h, new_c = cell.step(projected, (h[:running], c[:running]))
        h, c = torch.cat([new_h, h[running:]]), torch.cat([new_c, c[running:]])
        outputs.append(new_h)
    return torch.cat(outputs[::order])


def _unchanged(values: Tensor) -> Tensor:
    return values


class Supertagger(nn.Module):
    """Embeddings, stacked LSTMs in each direction, a ReLU layer, and a score for each category.

    The LSTMs' states also give POS tags, entity tags and arcs, where the model has them.
    """

    def __init__(
        self,
        settings: NetworkSettings,
        *,
        word_rows: int,
        affix_rows: int,
        categories: int,
        tags: Mapping[str, Sequence[str]],
    ) -> None:
        super().__init__()
        self.settings = settings
        self.words = nn.Embedding(word_rows, settings.word_size)
        self.affixes = nn.Embedding(affix_rows, settings.affix_size)
        self.shapes = nn.Parameter(torch.randn(SHAPES, settings.shape_size) / 3)
        self.boundaries = nn.Parameter(torch.randn(2, settings.input_size()) / 3)  # start, end
        nn.init.normal_(self.affixes.weight, std=0.2)
        self.cells = nn.ModuleList(
            Cell(
                input_size=settings.input_size(layer),
                state_size=settings.state_size,
                peepholes=settings.peepholes,
                reverse=reverse,
            )
            for layer in range(settings.layers)
            for reverse in (False, True)
        )
        self.hidden = nn.Linear(2 * settings.state_size, settings.hidden_size)
        nn.init.kaiming_normal_(self.hidden.weight)
        self.output = nn.Linear(settings.hidden_size, categories)
        labels = [label for label in LABEL_HEADS if tags.get(label)]
        for label in labels:
            self.add_module(label, _label_scorer(LABEL_HEADS[label], settings, len(tags[label])))
        size = settings.arc_size
        self.arcs = ArcScorer(input_size=2 * settings.state_size, size=size) if size else None
        self.heads = [*labels, ARCS] if size else labels

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        # An experiment's subclass has other shapes than the manifest describes, and PyTorch checks those.
        is_described = cls is Supertagger or folder.tagger == LARGE
        arrays = folder.read_weights() if is_described else folder.read_unchecked_weights()
        weights = {name: torch.from_numpy(array) for name, array in arrays.items()}
        network = cls(
            folder.settings,
            word_rows=len(weights["words.weight"]),
            affix_rows=len(weights["affixes.weight"]),
            categories=len(folder.categories),
            tags=folder.tags,
        )
        network.load_state_dict(weights)
        return network

    def layer(self, index: int) -> tuple[Cell, Cell]:
        """A layer's left-to-right and right-to-left cells."""
        forward, backward = self.cells[2 * index], self.cells[2 * index + 1]
        assert isinstance(forward, Cell)
        assert isinstance(backward, Cell)
        return forward, backward

    def embed(self, features: Tensor, vectors: Tensor | None = None) -> Tensor:
        """`vectors` are for a subclass that reads a transformer."""
        words = self.words(features[:, WORD_COLUMN])
        affixes = self.affixes(features[:, WORD_COLUMN + 1 : SHAPE_COLUMN]).flatten(1)
        return torch.cat([words, affixes, self.shapes.index_select(0, features[:, SHAPE_COLUMN])], dim=1)

    def start_states(self, direction: int) -> list[State]:
        """Each layer's state once it has read the start token (0) or the end token (1).

        A token goes up its own direction's stack alone, so these states are the same for all
        sentences and the tokens cost nothing when parsing.
        """
        inputs = self.boundaries[direction : direction + 1]
        zeros = inputs.new_zeros(1, self.settings.state_size)
        states = []
        for index in range(self.settings.layers):
            cell = self.layer(index)[direction]
            states.append(cell.step(cell.project(inputs), (zeros, zeros)))
            inputs = states[-1][0]
            if self.settings.cross_feed:
                inputs = torch.cat([zeros, inputs] if direction else [inputs, zeros], dim=1)
        return states

    def encode(
        self,
        inputs: Tensor,
        step_sizes: Sequence[int],
        recurrence: Recurrence = plain_recurrence,
        dropout: Callable[[Tensor], Tensor] = _unchanged,
    ) -> Tensor:
        """Turn packed embeddings into the top layer's states, both directions side by side."""
        starts = [self.start_states(direction) for direction in (0, 1)]
        for index in range(self.settings.layers):
            shared = index == 0 or self.settings.cross_feed
            below = (inputs, inputs) if shared else inputs.chunk(2, dim=1)
            outputs = [
                recurrence(cell, below[direction], starts[direction][index], step_sizes)
                for direction, cell in enumerate(self.layer(index))
            ]
            inputs = dropout(torch.cat(outputs, dim=1))
        return inputs

    def score(self, states: Tensor) -> Tensor:
        """Each category's logit."""
        logits: Tensor = self.output(self.hidden(states).relu())
        return logits

    def arc_logits(
        self, features: Tensor, states: Tensor, step_sizes: NDArray[np.int64]
    ) -> tuple[Tensor, Tensor]:
        """Each packed row's logits of heads, and its own step."""
        assert self.arcs is not None
        steps = torch.from_numpy(np.repeat(np.arange(len(step_sizes)), step_sizes)).to(states.device)
        sentences = torch.from_numpy(np.concatenate([np.arange(size) for size in step_sizes])).to(steps)
        block = states.new_zeros(int(step_sizes[0]), len(step_sizes), states.shape[1])
        logits = self.arcs(block.index_put((sentences, steps), states))[sentences, steps]
        distances, bonuses = self.arc_bonuses(features, states)
        return logits.scatter_add(1, steps[:, None] - distances, bonuses), steps

    def arc_bonuses(self, features: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """For each row, distances back to heads whose logits are raised, and by how much. It has none."""
        return features[:, :0], states[:, :0]

    def label_logits(self, label: str, states: Tensor) -> Tensor:
        """Each tag's logit, for one of the model's one-a-word labels."""
        logits: Tensor = self.get_submodule(label)(states)
        return logits


def _label_scorer(head: Head, settings: NetworkSettings, tags: int) -> nn.Module:
    if not head.hidden:
        return nn.Linear(2 * settings.state_size, tags)
    hidden = nn.Linear(2 * settings.state_size, settings.hidden_size)
    nn.init.kaiming_normal_(hidden.weight)
    return nn.Sequential(
        OrderedDict(hidden=hidden, relu=nn.ReLU(), output=nn.Linear(settings.hidden_size, tags))
    )

"""The network as training starts: new, or with an earlier model's weights for all that both know."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ccgparse.model.folder import ModelFolder
from ccgparse.model.heads import HEADS
from ccgparse.model.settings import NetworkSettings
from ccgparse.model.stored_weights import Weights
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.text.features import AFFIX_KINDS, UNKNOWN_WORD
from ccgparse.training.inventory import Inventory
from ccgparse.training.rounded_products import Linear
from ccgparse.training.vectors import WordVectors

_NEW_TAG_HANDICAP = 5.0  # in logits: a new tag starts with under 1% of its look-alike's probability


class AnchoredWords(nn.Embedding):
    """Word embeddings that keep words usable which training seldom or never sees.

        row = anchor @ projection + residual

    The anchors (pretrained vectors, or a base model's rows) are frozen. The projection moves all
    words together, and only frequent words learn a residual.
    """

    anchors: Tensor
    is_frequent: Tensor

    def __init__(self, anchors: Tensor, is_frequent: Tensor, size: int) -> None:
        super().__init__(len(anchors), size, _weight=torch.zeros(len(anchors), size))
        self.register_buffer("anchors", anchors)
        self.register_buffer("is_frequent", is_frequent[:, None].float())
        self.projection = nn.Parameter(torch.eye(anchors.shape[1], size))

    def forward(self, rows: Tensor) -> Tensor:
        residuals = super().forward(rows) * self.is_frequent[rows]
        return torch.addmm(residuals, functional.embedding(rows, self.anchors), self.projection)


def initial_network(
    settings: NetworkSettings,
    inventory: Inventory,
    vectors: WordVectors | None,
    earlier: ModelFolder | None,
    architecture: type[Supertagger] = Supertagger,
) -> Supertagger:
    vocabulary = inventory.vocabulary
    network = architecture(
        settings,
        word_rows=vocabulary.word_rows,
        affix_rows=vocabulary.affix_rows,
        categories=len(inventory.categories),
        tags=inventory.tags,
    )
    anchors = torch.zeros(vocabulary.word_rows, 1)
    if vectors:
        reduced = vectors.reduced(vocabulary.words, 2 * settings.word_size)
        anchors = functional.pad(torch.from_numpy(reduced), (0, 0, 1, 0))
    if earlier:
        weights = {name: torch.from_numpy(array) for name, array in earlier.read_weights().items()}
        known = earlier.read_vocabulary()
        rows = torch.cat([torch.tensor([UNKNOWN_WORD]), _places(vocabulary.words, known.words, first=1)])
        anchors = _inherited_words(weights.pop("words.weight"), rows, anchors)
        _inherit(network, weights, inventory, earlier, known.affixes)
    network.words = AnchoredWords(anchors, torch.from_numpy(inventory.is_frequent), settings.word_size)
    Linear.replace_in(network)
    return network


@torch.no_grad()
def final_weights(network: Supertagger) -> Weights:
    """The weights of a plain network that computes the same: the words become one table."""
    weights = {name: value for name, value in network.state_dict().items() if not name.startswith("words.")}
    rows = torch.arange(network.words.num_embeddings, device=network.shapes.device)
    weights["words.weight"] = network.words(rows)
    return {name: np.array(value.cpu().numpy()) for name, value in weights.items()}


def _places(names: Sequence[str], known: Sequence[str], first: int = 0) -> Tensor:
    """Each name's row among the known ones, or -1."""
    rows = {name: row for row, name in enumerate(known, first)}
    return torch.tensor([rows.get(name, -1) for name in names], dtype=torch.int64)


@torch.no_grad()
def _inherit(
    network: Supertagger,
    weights: dict[str, Tensor],
    inventory: Inventory,
    earlier: ModelFolder,
    known_affixes: Sequence[str],
) -> None:
    """Copy an earlier model in. New affixes start as unknown ones, and new tags as rare look-alikes.

    A tag that started unlikely everywhere would be raised fastest by silencing the hidden layer.
    """
    affixes = inventory.vocabulary.affixes
    rows = _places(affixes, known_affixes, first=AFFIX_KINDS)
    kinds = torch.tensor([int(name[0]) - 1 for name in affixes], dtype=torch.int64)
    rows = torch.cat([torch.arange(AFFIX_KINDS), rows.where(rows >= 0, kinds)])
    weights["affixes.weight"] = weights["affixes.weight"][rows]
    heads = [(HEADS[label].output, tags, earlier.tags_of(label)) for label, tags in inventory.tags.items()]
    for layer, tags, known in [("output", inventory.categories, earlier.categories), *heads]:
        if known:
            rows = _places([_most_alike(tag, known) for tag in tags], known)
            handicaps = _NEW_TAG_HANDICAP * (_places(tags, known) < 0)
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"][rows]
            weights[f"{layer}.bias"] = weights[f"{layer}.bias"][rows] - handicaps
    for name, parameter in network.named_parameters():
        if name in weights:
            parameter.copy_(weights[name])


def _most_alike(tag: str, known: Sequence[str]) -> str:
    return tag if tag in known else get_close_matches(tag, known, n=1, cutoff=0)[0]


def _inherited_words(known: Tensor, rows: Tensor, pretrained: Tensor) -> Tensor:
    """A new word's row comes from a linear fit to its pretrained vector, or else is the unknown row."""
    is_new, has_vector = rows < 0, pretrained.any(dim=1)
    table = known[rows.masked_fill(is_new, UNKNOWN_WORD)]
    if (shared := has_vector & ~is_new).any():
        inputs = functional.pad(pretrained, (0, 1), value=1.0)
        seen = inputs[shared]
        fit = torch.linalg.solve(seen.T @ seen + torch.eye(inputs.shape[1]), seen.T @ table[shared])
        table[has_vector & is_new] = inputs[has_vector & is_new] @ fit
    return table

"""The network as training starts: new, or a base model with room for what is new."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ccgparse.model.folder import ModelFolder, Weights
from ccgparse.model.settings import NetworkSettings
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.text.features import UNKNOWN_WORD, Vocabulary
from ccgparse.training.inventory import Inventory
from ccgparse.training.vectors import WordVectors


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
    base: ModelFolder | None,
    architecture: type[Supertagger] = Supertagger,
) -> Supertagger:
    vocabulary = inventory.vocabulary
    network = architecture(
        settings,
        word_rows=vocabulary.word_rows,
        affix_rows=vocabulary.affix_rows,
        categories=len(inventory.categories),
        pos_tags=len(inventory.pos_tags),
    )
    anchors = torch.zeros(vocabulary.word_rows, 1)
    if vectors:
        reduced = vectors.reduced(vocabulary.words, 2 * settings.word_size)
        anchors = functional.pad(torch.from_numpy(reduced), (0, 0, 1, 0))
    if base:
        weights = {name: torch.from_numpy(array) for name, array in base.read_weights().items()}
        _inherit(network, weights, vocabulary)
        anchors = _extended_words(weights["words.weight"], anchors)
    network.words = AnchoredWords(anchors, torch.from_numpy(inventory.is_frequent), settings.word_size)
    return network


@torch.no_grad()
def final_weights(network: Supertagger) -> Weights:
    """The weights of a plain network that computes the same: the words become one table."""
    weights = {name: value for name, value in network.state_dict().items() if not name.startswith("words.")}
    rows = torch.arange(network.words.num_embeddings, device=network.shapes.device)
    weights["words.weight"] = network.words(rows)
    return {name: np.array(value.cpu().numpy()) for name, value in weights.items()}


@torch.no_grad()
def _inherit(network: Supertagger, weights: dict[str, Tensor], vocabulary: Vocabulary) -> None:
    """Copy a base model in. New affixes start as unknown ones, and new categories as unlikely."""
    known_rows = len(weights["affixes.weight"])
    new_affixes = vocabulary.affixes[len(vocabulary.affixes) - (vocabulary.affix_rows - known_rows) :]
    kinds = [int(name[0]) - 1 for name in new_affixes]
    network.affixes.weight[known_rows:] = weights["affixes.weight"][kinds]
    known_categories = len(weights["output.bias"])
    rarest = weights["output.bias"].argmin()
    network.output.weight[known_categories:] = weights["output.weight"].mean(dim=0)
    network.output.bias[known_categories:] = weights["output.bias"][rarest]
    for name, parameter in network.named_parameters():
        if name in weights:
            parameter[: len(weights[name])] = weights[name]


def _extended_words(known: Tensor, pretrained: Tensor) -> Tensor:
    """Add rows for new words: from a linear fit to their pretrained vectors, else the unknown row."""
    table = torch.cat([known, known[UNKNOWN_WORD].expand(len(pretrained) - len(known), -1)])
    has_vector = pretrained.any(dim=1)
    shared = has_vector[: len(known)]
    if shared.any():
        inputs = functional.pad(pretrained, (0, 1), value=1.0)
        seen = inputs[: len(known)][shared]
        fit = torch.linalg.solve(seen.T @ seen + torch.eye(inputs.shape[1]), seen.T @ known[shared])
        has_vector[: len(known)] = False
        table[has_vector] = inputs[has_vector] @ fit
    return table

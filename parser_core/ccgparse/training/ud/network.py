"""The UD scorer in plain PyTorch. `ud/network.py` computes the same in integers."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ccgparse.ud.scorer import CEILING, NEIGHBOURS, PAIR_ROWS, Labels, Sizes

Dropout = Callable[[Tensor], Tensor]


class Words(NamedTuple):
    """Of some sentences, end to end."""

    states: Tensor  # the tagger's
    features: Tensor  # [word, kind]
    governors: Tensor  # the top of a tree is its own


class UdNetwork(nn.Module):
    """A word's vector is refined along the given tree, and then scores heads and labels.

        v = clip(reduce(state) + sum(features))
        v = clip(v + layer(v, v of the governor, clip(sum of the children before), clip(sum of those after)))
        arc logit = additive . relu(d + h + sum(arc_pairs)) + multiplicative . (d * h)
        z = clip(label(v, v of the head) + sum(label_pairs)), from which come relations and tags

    d and h are the halves of `arc_roles(v)`, for the word and for the candidate. Clipping is to [0, CEILING].
    """

    def __init__(self, *, labels: Labels, sizes: Sizes, state_size: int) -> None:
        super().__init__()
        word, layers, arc, label = sizes
        self.reduce = nn.Linear(state_size, word)
        nn.init.kaiming_normal_(self.reduce.weight)
        self.features = nn.EmbeddingBag(labels.first_rows()[-1], word, mode="sum")
        nn.init.zeros_(self.features.weight)  # so a row that training never sees says nothing
        self.unknown_rows = labels.first_rows()[:-1]
        self.layers = nn.ModuleList(nn.Linear(NEIGHBOURS * word, word) for _ in range(layers))
        self.arc_roles = nn.Linear(word, 2 * arc)
        self.arc_pairs = nn.Parameter(torch.zeros(PAIR_ROWS, arc))
        self.additive = nn.Parameter(torch.randn(arc) / arc**0.5)
        self.multiplicative = nn.Parameter(torch.full((arc,), 1 / arc**0.5))
        self.label = nn.Linear(2 * word, label)
        self.label_pairs = nn.Parameter(torch.zeros(PAIR_ROWS, label))
        self.relations = nn.Linear(label, len(labels.relations))
        self.tags = nn.Linear(label, len(labels.tags))

    def encode(self, words: Words, drop: Dropout = lambda values: values) -> Tensor:
        states, features, governors = words
        reduced, places = self.reduce(drop(states)), torch.arange(len(states))
        vectors = _clipped(reduced + self.features(features).to(reduced.dtype))
        # Each word has a row for its children on either side. The tops of trees go to a spare last row.
        rows = torch.where(governors == places, 2 * len(states), 2 * governors + (places > governors))
        for layer in self.layers:
            heard = drop(vectors)
            sums = heard.new_zeros(2 * len(states) + 1, heard.shape[1]).index_add_(0, rows, heard)
            around = [heard, heard.index_select(0, governors), _clipped(sums[:-1]).view(len(states), -1)]
            vectors = _clipped(vectors + layer(torch.cat(around, dim=1)))
        return drop(vectors)

    def arc_logits(self, vectors: Tensor, words: Tensor, heads: Tensor, pair_rows: Tensor) -> Tensor:
        """One for each pair of a word and a candidate."""
        own, other = self.arc_roles(vectors).chunk(2, dim=1)
        hidden = (own[words] + other[heads] + self.arc_pairs[pair_rows].sum(dim=1)).relu()
        logits: Tensor = hidden @ self.additive + (own[words] * other[heads]) @ self.multiplicative
        return logits

    def label_logits(self, vectors: Tensor, heads: Tensor, pair_rows: Tensor) -> tuple[Tensor, Tensor]:
        """Of each word's relation to this head, and of its tag."""
        hidden = self.label(torch.cat([vectors, vectors.index_select(0, heads)], dim=1))
        pairs = functional.embedding_bag(pair_rows, self.label_pairs, mode="sum")
        hidden = _clipped(hidden + pairs.to(hidden.dtype))
        return self.relations(hidden), self.tags(hidden)


def _clipped(values: Tensor) -> Tensor:
    return functional.hardtanh(values, 0, CEILING)

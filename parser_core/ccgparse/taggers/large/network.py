"""The large tagger's own network: the supertagger, with the transformer's readings added to its input."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ccgparse.model.settings import FACT_ROWS, FACT_SIZE, FACTS, POINTERS, VECTOR_WIDTH, NetworkSettings
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.text.features import SHAPE_COLUMN

_FIRST_FACT = SHAPE_COLUMN + 1


class LargeNetwork(Supertagger):
    """Its features are the usual ones and then `tree_columns`.

    input = embeddings + A vectors + B sum(facts)

    Each pointer also adds to the logit of the head that it suggests, by as much as the word's state says.
    """

    def __init__(self, settings: NetworkSettings, **sizes: Any) -> None:
        super().__init__(settings, **sizes)
        self.from_vectors = nn.Linear(VECTOR_WIDTH, settings.input_size())
        self.facts = nn.Parameter(torch.randn(FACT_ROWS, FACT_SIZE) / 4)
        self.from_facts = nn.Linear(FACT_SIZE, settings.input_size())
        self.trust = nn.Linear(2 * settings.state_size, POINTERS)

    def embed(self, features: Tensor, vectors: Tensor | None = None) -> Tensor:
        facts = features[:, _FIRST_FACT : _FIRST_FACT + FACTS]
        tree = functional.embedding_bag(facts, self.facts, mode="sum", padding_idx=0)
        inputs: Tensor = super().embed(features) + self.from_vectors(vectors) + self.from_facts(tree)
        return inputs

    def arc_bonuses(self, features: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        distances = features[:, _FIRST_FACT + FACTS :]
        return distances, self.trust(states) * (distances > 0)

"""The network's scores for head-first arcs, in plain PyTorch."""

import torch
from torch import Tensor, nn

from ccgparse.model.settings import ARC_DISTANCES


class ArcScorer(nn.Module):
    """Scores each earlier word j as the head of word i.

        logit = additive . relu(d_i + h_j + distances[i - j - 1]) + multiplicative . (d_i * h_j)

    d and h are the two halves of a linear map of the word's state. The longest distances share a row.
    """

    def __init__(self, *, input_size: int, size: int) -> None:
        super().__init__()
        self.roles = nn.Linear(input_size, 2 * size)
        nn.init.kaiming_normal_(self.roles.weight)
        self.additive = nn.Parameter(torch.randn(size) / size**0.5)
        self.multiplicative = nn.Parameter(torch.full((size,), 1 / size**0.5))
        self.distances = nn.Parameter(torch.zeros(ARC_DISTANCES, size))

    def forward(self, states: Tensor) -> Tensor:
        """From [sentence, step, state] to [sentence, word, head]. A first word is its own head."""
        dependents, heads = self.roles(states).chunk(2, dim=2)
        steps = torch.arange(states.shape[1], device=states.device)
        pairs = (dependents[:, :, None] + heads[:, None]).add_(self.distance_vectors(len(steps))).relu_()
        logits: Tensor = pairs @ self.additive + (dependents * self.multiplicative) @ heads.transpose(1, 2)
        return logits.masked_fill((steps[:, None] <= steps) & (steps > 0), -torch.inf)

    def distance_vectors(self, length: int) -> Tensor:
        """[word, head, size]"""
        steps = torch.arange(length, device=self.distances.device)
        return self.distances[(steps[:, None] - steps - 1).clamp(0, ARC_DISTANCES - 1)]

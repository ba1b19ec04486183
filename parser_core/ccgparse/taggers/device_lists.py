"""From logits to short lists on a PyTorch device. Only the entries within the beam are sorted."""

from typing import NamedTuple, Self

import torch
from torch import Tensor


class DeviceLists(NamedTuple):
    """`ShortLists` with a fixed capacity. They are whole as far as a bound is below that capacity."""

    numbers: Tensor
    scores: Tensor
    bounds: Tensor


class Beam(NamedTuple):
    """Both are [word, number]."""

    scores: Tensor  # log probabilities
    kept: Tensor

    @classmethod
    def of(cls, logits: Tensor, width: Tensor | float) -> Self:
        scores = logits.log_softmax(dim=1)
        # Negated, so that a word whose scores are NaN still has entries.
        return cls(scores, (scores < scores.amax(dim=1, keepdim=True) - width).logical_not_())

    def lists(self, capacity: int) -> DeviceLists:
        """The words share the capacity, so one word may list every number. Nothing waits for the device."""
        words, numbers = self.scores.shape
        end = words * numbers
        places = torch.nonzero_static(self.kept.flatten(), size=capacity, fill_value=end).flatten()
        owners, scores = places // numbers, self.scores.take(places.clamp(max=end - 1))
        # Read as integers, the bits of floats that are not negative keep the floats' order.
        keys = scores.abs().view(torch.int32).add(owners, alpha=1 << 32)
        order = keys.argsort(stable=True)
        bounds = torch.searchsorted(owners, torch.arange(words + 1, device=owners.device), out_int32=True)
        return DeviceLists((places % numbers).short()[order], scores[order], bounds)


def by_distance(logits: Tensor, place: Tensor) -> Tensor:
    """From [word, head] to [word, distance back], for words at these places in their sentences."""
    heads = place[:, None] - torch.arange(logits.shape[1], device=logits.device)
    return logits.gather(1, heads.clamp(min=0)).masked_fill_(heads < 0, -torch.inf)

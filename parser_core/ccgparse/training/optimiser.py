"""The update rule: AdamW with lazy embeddings, or the paper's SGD with momentum."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ccgparse.base.errors import CcgError
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.training.settings import TrainingSettings

_SQUARE_DECAY = 0.98
_EMBEDDING_SQUARE_DECAY = 0.999  # so slow that a row's first few updates are its largest


class Optimiser:
    """Clips gradients, follows the schedule of the learning rate, and updates the network."""

    def __init__(self, network: Supertagger, settings: TrainingSettings) -> None:
        self._settings = settings
        self.parameters = [p for p in network.parameters() if p.numel() and p.requires_grad]
        self._parts: list[torch.optim.Optimizer] = []
        if not self.parameters:
            return
        rate, momentum, decay = settings.learning_rate, settings.momentum, settings.weight_decay
        if settings.optimiser == "sgd":
            self._parts = [torch.optim.SGD(self.parameters, rate, momentum, weight_decay=decay, fused=True)]
            return
        network.words.sparse = network.affixes.sparse = True
        tables = [network.words.weight, network.affixes.weight]
        dense = [p for p in self.parameters if not any(p is table for table in tables)]
        self._parts = [
            torch.optim.AdamW(dense, rate, (momentum, _SQUARE_DECAY), weight_decay=decay, fused=True),
            torch.optim.SparseAdam(tables, rate, (momentum, _EMBEDDING_SQUARE_DECAY)),
        ]

    def step(self, gradients: Sequence[Tensor], progress: float) -> None:
        """Apply one gradient for each of `parameters`, at a share `progress` of the whole run."""
        gradients = [g.coalesce() if g.is_sparse else g.contiguous() for g in gradients]
        values = [g.values() if g.is_sparse else g for g in gradients]
        norm = float(torch.nn.utils.get_total_norm(values))
        if not norm < float("inf"):
            raise CcgError("training diverged: lower the learning rate")
        for parameter, gradient, value in zip(self.parameters, gradients, values, strict=True):
            if norm > self._settings.clip_norm:
                value.mul_(self._settings.clip_norm / norm)
            parameter.grad = gradient
        for part in self._parts:
            part.param_groups[0]["lr"] = self._rate(progress)
            part.step()

    def state(self) -> dict[str, Tensor]:
        return {
            f"{number}.{index}.{key}": torch.as_tensor(value)
            for number, part in enumerate(self._parts)
            for index, entries in part.state_dict()["state"].items()
            for key, value in entries.items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        saved = [{**part.state_dict(), "state": {}} for part in self._parts]
        for name, value in state.items():
            number, index, key = name.split(".")
            is_count = not value.is_floating_point()
            saved[int(number)]["state"].setdefault(int(index), {})[key] = int(value) if is_count else value
        for part, entries in zip(self._parts, saved, strict=True):
            part.load_state_dict(entries)

    def _rate(self, progress: float) -> float:
        """SGD keeps its rate. Adam's rises from zero and then falls back, both in straight lines."""
        rate, warm_up = self._settings.learning_rate, self._settings.warm_up
        if self._settings.optimiser == "sgd":
            return rate
        return rate * (progress / warm_up if progress < warm_up else (1 - progress) / (1 - warm_up))

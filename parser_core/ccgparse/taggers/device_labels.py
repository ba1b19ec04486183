"""From the top states to the labels that were asked for, on a PyTorch device."""

from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import STATES, VECTORS
from ccgparse.taggers.lstm.network import Supertagger


class DeviceLabeller:
    """Vectors come in half precision, since they are most of what crosses to a worker."""

    def __init__(self, folder: ModelFolder, network: Supertagger) -> None:
        self._folder, self._network = folder, network

    def __call__(self, label: str, states: Tensor) -> Tensor:
        if label == STATES:
            return states.half()
        if label == VECTORS:
            return functional.linear(states.float(), *self._reduction).half()
        return self._network.label_logits(label, states.float()).argmax(dim=1).byte()

    @cached_property
    def _reduction(self) -> list[Tensor]:
        return [
            torch.from_numpy(array).to(self._network.boundaries.device) for array in self._folder.reduction
        ]

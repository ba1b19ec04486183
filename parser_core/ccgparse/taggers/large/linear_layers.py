"""The transformer's linear layers, in floating point or in 8 bits."""

import warnings
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

Product = Callable[[Tensor], Tensor]

_LEVELS = 127  # without VNNI, pairs of products are summed in 16 bits, and an eighth bit could overflow


def has_quick_integers() -> bool:
    return "fbgemm" in torch.backends.quantized.supported_engines


class FloatProduct:
    """It remembers how large each input channel was in its last call, if asked to."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.weight, self.bias = weight, bias
        self.is_watching = False
        self.ranges = torch.empty(0)

    def __call__(self, inputs: Tensor) -> Tensor:
        if self.is_watching:
            self.ranges = inputs.abs().amax(dim=0)
        return functional.linear(inputs, self.weight, self.bias)


class IntegerProduct:
    """Survives a transformer's outlier channels, and gives a row the same result in any batch.

    Half of each input channel's range, in the log domain, moves into the weights. Each row is then
    spread over all the levels by itself. One scale for the whole input changes an arc in twelve.
    """

    def __init__(self, watched: FloatProduct) -> None:
        smoothing = (watched.ranges.clamp(min=0.5) / watched.weight.abs().amax(dim=0)).sqrt()
        smoothed = nn.Linear(1, 1, bias=False)
        smoothed.weight.data = watched.weight * smoothing
        smoothed.out_features, smoothed.in_features = watched.weight.shape
        with warnings.catch_warnings(action="ignore"):  # PyTorch would rather this came from another package
            scheme = {nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
            self._multiply = torch.ao.quantization.quantize_dynamic(
                nn.Sequential(smoothed), scheme, inplace=True
            )[0]
        self._inverse_smoothing, self._bias = 1 / smoothing, watched.bias.clone()
        self._column_sums = self._multiply(torch.full((1, len(smoothing)), float(_LEVELS))) / _LEVELS

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs * self._inverse_smoothing
        least = rows.amin(dim=1, keepdim=True)
        step = rows.sub_(least).amax(dim=1, keepdim=True).div_(_LEVELS).clamp_(min=1e-12)
        sums: Tensor = self._multiply(rows.div_(step).round_())
        return sums.mul_(step).addcmul_(least, self._column_sums).add_(self._bias)

"""8-bit products for a frozen transformer, which about halve the time of labelling on a CPU."""

import warnings
from collections.abc import Callable

import torch
from torch import Tensor, nn


class SmoothedLinear(nn.Module):
    """A linear layer in 8 bits that survives a transformer's outlier channels.

    Half of each input channel's range, in the log domain, moves into the weights, and every row is
    scaled on its own. One scale for the whole input changes about one dependency arc in twelve.
    """

    def __init__(self, linear: nn.Linear, channel_ranges: Tensor) -> None:
        super().__init__()
        weight = linear.weight.detach()
        smoothing = (channel_ranges.clamp(min=0.5) / weight.abs().amax(0)).sqrt()
        smoothed = nn.Linear(linear.in_features, linear.out_features, bias=False)
        smoothed.weight.data = weight * smoothing
        self.inverse_smoothing = 1 / smoothing
        self.bias = linear.bias.detach()
        with warnings.catch_warnings(action="ignore"):  # torch would rather this came from another package
            scheme = {nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
            self.product = torch.ao.quantization.quantize_dynamic(nn.Sequential(smoothed), scheme)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs * self.inverse_smoothing
        scale = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=1e-6)
        return self.product(rows.div_(scale)).mul_(scale).add_(self.bias)


def quantise(model: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace the model's linear layers, by the ranges that their inputs reach during `run_sample`."""
    ranges: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        ranges[layer] = inputs[0].abs().flatten(0, -2).amax(0)

    hooks = [m.register_forward_pre_hook(record) for m in model.modules() if isinstance(m, nn.Linear)]
    run_sample()
    for hook in hooks:
        hook.remove()
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear):
                setattr(parent, name, SmoothedLinear(layer, ranges[layer]))

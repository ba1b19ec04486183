"""The encoder over a padded block of sentences: fixed shapes and few, large operations, for a GPU."""

import torch
from torch import Tensor

from ccgparse.taggers.lstm.network import Supertagger


class PaddedEncoder:
    """Computes `Supertagger.encode`, with both directions in each operation.

    The right-to-left direction reads each sentence mirrored, so in both directions the padding
    comes last, where it cannot reach a word and needs no mask. Nothing here waits for the device,
    so a CUDA graph can record it.
    """

    @torch.no_grad()
    def __init__(self, network: Supertagger, dtype: torch.dtype) -> None:
        self._network = network
        self._dtype = dtype
        starts = [network.start_states(direction) for direction in (0, 1)]
        self._layers = []
        for index in range(network.settings.layers):
            cells = [
                {**cell.state_dict(), "start": torch.stack(starts[direction][index])}
                for direction, cell in enumerate(network.layer(index))
            ]
            self._layers.append({name: torch.stack([c[name] for c in cells]).to(dtype) for name in cells[0]})

    def __call__(self, features: Tensor, lengths: Tensor) -> Tensor:
        """From [step, sentence, feature] to states [step * sentence, state]."""
        steps, sentences, _ = features.shape
        step = torch.arange(steps, device=features.device)[:, None]
        mirrored_step = torch.where(step < lengths, lengths - 1 - step, step)
        mirror = (mirrored_step * sentences + torch.arange(sentences, device=features.device)).flatten()
        inputs = self._network.embed(features.flatten(0, 1)).to(self._dtype)
        for index, layer in enumerate(self._layers):
            shared = index == 0 or self._network.settings.cross_feed
            forward, backward = (inputs, inputs) if shared else inputs.chunk(2, dim=1)
            both = torch.stack([forward, backward.index_select(0, mirror)])
            projected = torch.baddbmm(layer["bias"][:, None], both, layer["input_weight"])
            forward, backward = _run_layer(layer, projected.unflatten(1, (steps, sentences))).flatten(1, 2)
            inputs = torch.cat([forward, backward.index_select(0, mirror)], dim=1)
        return inputs


def _run_layer(layer: dict[str, Tensor], projected: Tensor) -> Tensor:
    """The time loop, over [direction, step, sentence, gate]."""
    h, c = layer["start"].expand(-1, -1, projected.shape[2], -1).contiguous().unbind(1)
    peepholes = layer.get("peepholes")
    outputs = projected.new_empty(*projected.shape[:3], h.shape[2])
    for step in range(projected.shape[1]):
        i, g, o = torch.baddbmm(projected[:, step], h, layer["state_weight"]).chunk(3, dim=2)
        g = g.tanh()
        if peepholes is not None and peepholes.dim() == 4:
            i, o = torch.baddbmm(i, c, peepholes[:, 0]), torch.baddbmm(o, g, peepholes[:, 1])
        elif peepholes is not None:
            i, o = torch.addcmul(i, c, peepholes[:, :1]), torch.addcmul(o, g, peepholes[:, 1:])
        c = torch.lerp(c, g, i.sigmoid())
        h = torch.mul(o.sigmoid(), c.tanh(), out=outputs[:, step])
    return outputs

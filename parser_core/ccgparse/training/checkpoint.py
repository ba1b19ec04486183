"""Checkpoints: all that a run needs to go on, in one safetensors file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors
import safetensors.torch

from ccgparse.base.errors import ModelError
from ccgparse.base.writing import write_whole
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.training.optimiser import Optimiser

FORMAT_VERSION = "1"


@dataclass
class Position:
    """How far a run has come. Its random choices follow from the seed and this position."""

    epoch: int = 0
    batch: int = 0
    best_accuracy: float = -1.0


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    fingerprint: str  # of the run's data and settings
    network: Supertagger
    optimiser: Optimiser

    def save(self, position: Position) -> None:
        parts = {"network": self.network.state_dict(), "optimiser": self.optimiser.state()}
        tensors = {
            f"{part}/{name}": value.cpu().contiguous()
            for part, state in parts.items()
            for name, value in state.items()
        }
        metadata = {
            "format_version": FORMAT_VERSION,
            "fingerprint": self.fingerprint,
            "position": json.dumps(asdict(position)),
        }
        write_whole(self.path, safetensors.torch.save(tensors, metadata))

    def restore(self) -> Position:
        try:
            with safetensors.safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
            tensors = safetensors.torch.load(self.path.read_bytes())
        except safetensors.SafetensorError as error:
            raise ModelError(f"{self.path} is not a checkpoint: {error}") from error
        if metadata.get("format_version") != FORMAT_VERSION:
            raise ModelError(f"{self.path} is not a checkpoint of format version {FORMAT_VERSION}")
        if metadata["fingerprint"] != self.fingerprint:
            raise ModelError(
                f"{self.path} belongs to a run with other data or settings: "
                "give the same ones, or start again with --overwrite"
            )
        network, optimiser = (
            {
                name.removeprefix(part): value.clone()
                for name, value in tensors.items()
                if name.startswith(part)
            }
            for part in ("network/", "optimiser/")
        )
        self.network.load_state_dict(network)
        self.optimiser.restore(optimiser)
        return Position(**json.loads(metadata["position"]))

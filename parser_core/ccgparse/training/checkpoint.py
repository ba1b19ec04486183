"""Checkpoints: all that a run needs to go on, in one safetensors file."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors
import safetensors.torch

from ccgparse.base.errors import ModelError, check_format
from ccgparse.base.writing import write_whole
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.training.examples import Examples
from ccgparse.training.optimiser import Optimiser

FORMAT_VERSION = 2
WITHOUT_ARCS = 1  # the version that knew neither arcs nor entities; its runs finish as they began
_SETTINGS_SINCE_VERSION_2 = re.compile(r"\b(arc_size|arc_weight|entity_weight)=[^,]*, ")


@dataclass
class Position:
    """How far a run has come. Its random choices follow from the seed and this position."""

    epoch: int = 0
    batch: int = 0
    best_accuracy: float = -1.0


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    version: int
    fingerprint: str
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
            "format_version": str(self.version),
            "fingerprint": self.fingerprint,
            "position": json.dumps(asdict(position)),
        }
        write_whole(self.path, safetensors.torch.save(tensors, metadata))

    def restore(self) -> Position:
        metadata = _metadata(self.path)
        if metadata["fingerprint"] != self.fingerprint:
            raise ModelError(
                f"{self.path} belongs to a run with other data or settings, or another base model: "
                "give the same ones, or start again with --overwrite"
            )
        tensors = safetensors.torch.load(self.path.read_bytes())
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


def version_of(path: Path) -> int:
    version = _metadata(path).get("format_version", "")
    if not version.isdecimal():
        raise ModelError(f"{path} is not a checkpoint: it has no format version")
    check_format(f"the checkpoint {path}", int(version), FORMAT_VERSION)
    return int(version)


def fingerprint(version: int, origin: object, *data: Examples) -> str:
    """Of a run's settings and data, as far as that version knew them."""
    text, fields = repr(origin), Examples._fields.index("vectors")
    if version == WITHOUT_ARCS:
        text, fields = _SETTINGS_SINCE_VERSION_2.sub("", text), Examples._fields.index("entities")
    digest = hashlib.sha256(text.encode())
    for examples in data:
        for array in examples[:fields]:
            digest.update(array.tobytes())
    return digest.hexdigest()


def _metadata(path: Path) -> dict[str, str]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            return file.metadata() or {}
    except safetensors.SafetensorError as error:
        raise ModelError(f"{path} is not a checkpoint: {error}") from error

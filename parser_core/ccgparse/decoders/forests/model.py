"""A parse model's weights, and their file in a model folder. See docs/model-format.md."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from ccgparse.base.errors import ModelError, check_format
from ccgparse.base.writing import write_whole

FORMAT_VERSION = 1
MAX_TAGGER_WEIGHT = 100.0


@dataclass(frozen=True, kw_only=True, eq=False)
class ParseModel:
    """A parse scores the weights of its features, plus `tagger_weight` times its score by the tagger."""

    decoder: str  # the one that it was trained for: "cky" or "combined"
    keys: NDArray[np.uint32]  # the features' hashes: ascending, and never 0
    weights: NDArray[np.float32]
    tagger_weight: float
    training: Mapping[str, Any] = field(default_factory=dict)  # how it was trained, for people to read


def parse_model_path(folder_path: Path | str, decoder: str) -> Path:
    return Path(folder_path) / "parse-models" / f"{decoder}.safetensors"


def save_parse_model(model: ParseModel, folder_path: Path | str) -> None:
    path = parse_model_path(folder_path, model.decoder)
    header = {
        "format_version": FORMAT_VERSION,
        "tagger_weight": model.tagger_weight,
        "training": dict(model.training),
    }
    arrays: dict[str, NDArray[Any]] = {"keys": model.keys, "weights": model.weights.astype(np.float16)}
    write_whole(path, safetensors.numpy.save(arrays, {"header": json.dumps(header)}))


def load_parse_model(folder_path: Path | str, decoder: str) -> ParseModel | None:
    """The folder's parse model for a decoder, if it has one. It is checked: compiled code trusts it."""
    path = parse_model_path(folder_path, decoder)
    if not path.is_file():
        return None
    try:
        with safetensors.safe_open(path, "np") as file:
            header = json.loads(file.metadata()["header"])
            check_format(f"the parse model {path}", header["format_version"], FORMAT_VERSION)
            keys, weights = file.get_tensor("keys"), file.get_tensor("weights").astype(np.float32)
        if keys.dtype != np.uint32 or keys.ndim != 1 or keys.shape != weights.shape:
            raise ValueError("it needs one 32-bit key for each weight")
        if not (keys.all() and (keys[1:] > keys[:-1]).all()):
            raise ValueError("its keys are out of order")
        tagger_weight = float(header["tagger_weight"])
        if not (math.isfinite(weights.sum()) and 0 <= tagger_weight <= MAX_TAGGER_WEIGHT):
            raise ValueError("a weight is out of range")
        return ParseModel(
            decoder=decoder,
            keys=keys,
            weights=weights,
            tagger_weight=tagger_weight,
            training=header["training"],
        )
    except (OSError, ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        raise ModelError(f"the parse model {path} is damaged: {error}") from None

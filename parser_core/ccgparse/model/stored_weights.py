"""Weights as files hold them: float16, or for a large table, int8 with a float32 scale a row."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = dict[str, NDArray[np.float32]]


def packed(weights: Weights, tables: Iterable[str]) -> dict[str, NDArray[Any]]:
    """Each of `tables` that is there is stored in 8 bits, as `NAME.weight` and `NAME.scale`."""
    stored: dict[str, NDArray[Any]] = {
        name: np.ascontiguousarray(array, np.float16) for name, array in weights.items()
    }
    for name in tables:
        if (table := weights.get(f"{name}.weight")) is not None:
            scale = np.maximum(np.abs(table).max(axis=1, initial=0), np.float32(1e-12)) / np.float32(127)
            stored[f"{name}.weight"] = np.rint(table / scale[:, None]).astype(np.int8)
            stored[f"{name}.scale"] = scale
    return stored


def unpacked(stored: Mapping[str, NDArray[Any]]) -> Weights:
    weights = {name: array.astype(np.float32) for name, array in stored.items()}
    for name, array in stored.items():
        if array.dtype == np.int8:
            weights[name] *= weights.pop(name.removesuffix("weight") + "scale")[:, None]
    return weights

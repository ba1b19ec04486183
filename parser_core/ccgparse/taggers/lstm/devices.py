"""From a device's name to a PyTorch device."""

import re

import torch

from ccgparse.base.errors import InputError


def torch_device(name: str) -> torch.device:
    """Resolve auto, cpu, cuda or cuda:N, and check that the device is there."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cpu":
        return torch.device("cpu")
    if not (match := re.fullmatch(r"cuda(?::([0-9]+))?", name)):
        raise InputError(f"the device must be auto, cpu, cuda or cuda:N, not {name!r}")
    index, count = int(match[1] or 0), torch.cuda.device_count()
    if index >= count:
        raise InputError(f"there is no device {name}: PyTorch sees {count} CUDA devices")
    return torch.device("cuda", index)

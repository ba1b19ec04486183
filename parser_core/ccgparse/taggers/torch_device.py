"""From a device's name to a PyTorch device."""

import torch

from ccgparse.base.errors import InputError
from ccgparse.base.hardware import gpu_number


def torch_device(name: str) -> torch.device:
    """For a `--device` value. A GPU that is asked for must be there."""
    if (number := gpu_number(name)) is None or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if number >= (count := torch.cuda.device_count()):
        raise InputError(f"there is no device {name}: PyTorch sees {count} CUDA devices")
    return torch.device("cuda", number)

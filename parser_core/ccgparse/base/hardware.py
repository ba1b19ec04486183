"""Which cores and devices this process may use."""

import ctypes
import math
import os
import re
from importlib.util import find_spec
from pathlib import Path

from ccgparse.base.errors import CcgError, InputError
from ccgparse.base.extras import TORCH_ADVICE


class DeviceError(CcgError):
    """Made from a device's name, and why it cannot be used."""

    def __init__(self, device: str, cause: str) -> None:
        super().__init__(device, cause)
        self.device, self.cause = device, cause

    def __str__(self) -> str:
        return (
            f"cannot use {self.device}: {self.cause}. Check with nvidia-smi that the card has free memory "
            "and a driver new enough for PyTorch's CUDA, or use --device cpu"
        )


def usable_cores(
    cgroup_root: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")
) -> int:
    """The cores that both the affinity mask and a container's CPU quota allow."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [_fields(cgroup_root / "cpu/cpu.cfs_quota_us") + _fields(cgroup_root / "cpu/cpu.cfs_period_us")]
    # In cgroups v2 the limit may be set on any ancestor of this process's group.
    group = Path(next((line[4:] for line in _fields(membership) if line.startswith("0::/")), ""))
    quotas += [_fields(cgroup_root / folder / "cpu.max") for folder in (group, *group.parents)]
    limits = [int(quota[0]) / int(quota[1]) for quota in quotas if len(quota) == 2 and quota[0].isdigit()]
    return max(1, math.ceil(min([cores, *limits])))


def _fields(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []


def gpu_number(requested: str) -> int | None:
    """Which GPU a `--device` value asks for, or with `auto` would like. None for the CPU."""
    if not (match := re.fullmatch(r"auto|cpu|cuda(?::([0-9]+))?", requested)):
        raise InputError(f"unknown device {requested!r}: use auto, cpu, cuda or cuda:N")
    return None if requested == "cpu" else int(match[1] or 0)


def cuda_device(requested: str) -> str | None:
    """The CUDA device to try for a `--device` value, or None for the CPU. Never imports torch."""
    if gpu_number(requested) is None:
        return None
    if requested != "auto" and find_spec("torch") is None:
        raise CcgError(f"--device {requested} {TORCH_ADVICE}")
    if _has_nvidia_driver():
        return "cuda" if requested == "auto" else requested
    if requested == "auto":
        return None
    raise DeviceError(requested, "this machine has no NVIDIA driver")


def _has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True

"""The hardware and software that a run's figures belong to."""

import os
import platform
import re
import subprocess
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

from benchmarks.bench import Bench

_PACKAGES = "ccgparse numba numpy torch fastapi uvicorn uvloop spacy thinc en_core_web_sm depccg"


def describe(bench: Bench) -> dict:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return {
        "cpu": _cpu_name(),
        "cores": bench.cores,
        "memory_gb": psutil.virtual_memory().total / 1e9,
        "gpu": _first_line("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"),
        "system": platform.platform(),
        "load_average_at_start": os.getloadavg()[0],
        "versions": versions,
        "commit": _first_line("git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"),
    }


def _cpu_name() -> str:
    with suppress(OSError):
        if match := re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return match[1]
    return platform.processor() or platform.machine()


def _first_line(*command: str) -> str | None:
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.partition("\n")[0]
    return None

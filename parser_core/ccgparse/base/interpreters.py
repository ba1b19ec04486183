"""Starts another Python that imports the same code as this one."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any


def start_module(
    command: Sequence[str], variables: Mapping[str, str] | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    """`command` is a module and its arguments, and `options` are `Popen`'s."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        env={**os.environ, **(variables or {}), "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        **options,
    )

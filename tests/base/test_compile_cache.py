"""Kernels whose cache is empty, damaged or full, each time in a new process."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
from ccgparse.base.compiling import compiling
from ccgparse.base.kernels import kernel, routine

@routine
def double(value):
    return 2 * value

@kernel
def answer(value):
    return double(value) + double(1)

with compiling():
    print(answer(20))
"""
FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))
"""


@pytest.fixture
def start(tmp_path):
    def start(program=PROGRAM):
        if not (path := tmp_path / "program.py").exists():
            path.write_text(program)
        environment = os.environ | {
            "NUMBA_CACHE_DIR": str(tmp_path / "cache"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        pipe = subprocess.PIPE
        return subprocess.Popen([sys.executable, path], env=environment, stdout=pipe, stderr=pipe, text=True)

    return start


def said(process):
    out, err = process.communicate()
    assert (process.returncode, out) == (0, "42\n"), err
    return err


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_compiled_again(start, tmp_path, pattern):
    assert "compiling" in said(start())
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(b"")
    assert "compiling" in said(start())
    assert said(start()) == ""


def test_a_full_disk_is_named_and_stops_nothing(start, tmp_path):
    assert f"free space for {tmp_path / 'cache'}" in said(start(FULL_DISK + PROGRAM))


def test_of_processes_that_start_together_one_compiles(start):
    assert sorted("compiling" in said(process) for process in [start() for _ in range(3)]) == [
        False,
        False,
        True,
    ]

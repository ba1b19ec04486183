"""Kernels whose cache is empty, stale, damaged or full, each time in a new process."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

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
SCALING = """
from ccgparse.base.kernels import routine
from parts import (
    factors,
)

@routine
def scaled(value):
    return factors.FACTOR * value
"""
SPLIT_PROGRAM = "from parts.scaling import scaled\n" + PROGRAM.replace("2 * value", "scaled(value)")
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


def said(process, answer=42):
    out, err = process.communicate()
    assert (process.returncode, out) == (0, f"{answer}\n"), err
    return err


def test_an_edit_to_anything_that_a_kernel_imports_compiles_it_again(start, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/factors.py").write_text("FACTOR = 2")
    (tmp_path / "parts/unused.py").write_text("FACTOR = 2")
    (tmp_path / "parts/scaling.py").write_text(SCALING)
    assert "compiling" in said(start(SPLIT_PROGRAM))
    (tmp_path / "parts/unused.py").write_text("FACTOR = 3")
    os.utime(tmp_path / "program.py", (0, 0))
    assert said(start()) == ""
    (tmp_path / "parts/factors.py").write_text("FACTOR = 3")
    assert "compiling" in said(start(), 63)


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

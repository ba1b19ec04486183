"""Numba does not check indices, so the kernels' property tests run once more with checks on."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PROPERTY_TESTS = [
    "tests/text/test_scanner_reference.py",
    "tests/text/test_splitter.py",
    "tests/text/test_tokeniser.py",
    "tests/text/test_ud_words.py",
    "tests/text/test_word_features.py",
    "tests/taggers/lstm/test_cpu_tagger.py",
    "tests/formats/test_word_cache.py",
    "tests/formats/test_writers.py",
    "tests/semantics/test_any_derivation.py",
    "tests/ud/test_tree_search.py",
]
# These start other processes, or are slow in unoptimised code and reach no other index.
LEFT_OUT = "not megabyte and not import_torch"
CANARY = """
import numba, numpy, pytest

def test_checks_are_on():
    with pytest.raises(IndexError):
        numba.njit(lambda array: array[1])(numpy.zeros(2)[:1])
"""


def test_text_tagger_and_writer_kernels_stay_within_their_arrays(tmp_path):
    (canary := tmp_path / "test_canary.py").write_text(CANARY)
    # Numba's cache does not know the setting, so the checked kernels need a cache of their own.
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "NUMBA_CACHE_DIR": str(tmp_path)}
    options = ["-qx", "-c", "pyproject.toml", "-p", "no:cacheprovider", "-W", "ignore:Cannot cache"]
    command = [sys.executable, "-m", "pytest", *options, "-k", LEFT_OUT, *PROPERTY_TESTS, canary]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr

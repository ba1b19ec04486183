import os
import subprocess
import sys

import numpy as np
import pytest

from ccgparse.taggers.lstm.products import UNIT, multiply, padded, quantise


def product(inputs, weight, bias=None):
    wide = np.zeros((len(inputs), padded(len(weight), 2)), np.int16)
    wide[:, : len(weight)] = inputs
    out = np.empty((len(inputs), padded(weight.shape[1])), np.float32)
    multiply(wide, quantise(weight, bias), out)
    return out[:, : weight.shape[1]]


@pytest.mark.parametrize("rows", [0, 1, 2, 5, 6, 9, 48, 107])
@pytest.mark.parametrize("shape", [(1, 1), (33, 17), (160, 48)])
def test_products_equal_floating_point_ones(rows, shape):
    random = np.random.default_rng(0)
    inputs = random.integers(-UNIT, UNIT + 1, (rows, shape[0]))
    weight, bias = random.normal(0, 0.1, shape), random.normal(size=shape[1])
    np.testing.assert_allclose(product(inputs, weight, bias), inputs / UNIT @ weight + bias, atol=1e-3)


def test_the_worst_inputs_do_not_overflow():
    weight = np.random.default_rng(0).normal(0, 50, (1000, 16))
    weight[:, 0], weight[:, 1] = 3, 0
    inputs = np.concatenate([np.sign(weight.T), -np.sign(weight.T)]) * UNIT
    np.testing.assert_allclose(product(inputs, weight), inputs / UNIT @ weight, atol=5)


def test_arrays_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="do not fit"):
        multiply(np.zeros((3, 4), np.int16), quantise(np.ones((4, 16))), np.empty((2, 16), np.float32))


def test_products_are_right_without_modern_vector_instructions(tmp_path):
    code = (
        f"import runpy; runpy.run_path({__file__!r})['test_products_equal_floating_point_ones'](9, (33, 17))"
    )
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", code], env=os.environ | generic, check=True)

"""Vectors and the functions of them, against NumPy."""

import numpy as np
import pytest
from numba import njit

from ccgparse.taggers.lstm.activations import exp, sigmoid, small_tanh, tanh
from ccgparse.taggers.lstm.products import scale_rows
from ccgparse.taggers.lstm.simd import WIDTH, at_least, greatest, load, store, total


@pytest.mark.parametrize(
    ("function", "plain", "span", "tolerance"),
    [
        (tanh, np.tanh, (-30, 30), 5e-5),
        (small_tanh, np.tanh, (-1, 1), 4e-5),
        (sigmoid, lambda x: 1 / (1 + np.exp(-x)), (-30, 30), 3e-5),
        (exp, np.exp, (-60, 0), 6e-6),
    ],
    ids=["tanh", "small_tanh", "sigmoid", "exp"],
)
def test_a_function_is_within_its_tolerance(function, plain, span, tolerance):
    @njit
    def apply(values, out):
        for row in range(len(values)):
            store(out, row, 0, function(load(values, row, 0)))

    values = np.linspace(*span, 1000 * WIDTH, dtype=np.float32).reshape(-1, WIDTH)
    apply(values, out := np.empty_like(values))
    np.testing.assert_allclose(out, plain(values.astype(np.float64)), rtol=0, atol=tolerance)
    assert np.abs(out).max() <= 1


def test_reductions():
    values = np.random.default_rng(0).integers(-99, 99, (1, WIDTH)).astype(np.int16)
    reduced = njit(
        lambda a: (total(load(a, 0, 0)), greatest(load(a, 0, 0)), at_least(load(a, 0, 0), a[0, 3]))
    )
    bits = sum(1 << place for place in np.flatnonzero(values >= values[0, 3]).tolist())
    assert reduced(values) == (values.sum(), values.max(), bits)


@pytest.mark.parametrize(("dtype", "floor"), [(np.int16, -1e30), (np.int8, 0), (np.uint8, 0)])
def test_scaled_rows_use_their_whole_range(dtype, floor):
    values = np.random.default_rng(0).normal(0, 9, (20, 3 * WIDTH)).astype(np.float32)
    values[0] = 0
    out, scales, unit = np.empty(values.shape, dtype), np.empty(len(values), np.float32), np.iinfo(dtype).max
    scale_rows(values, np.float32(floor), np.float32(unit), out, scales)
    assert (np.abs(out - np.maximum(values, floor) / scales[:, None]) <= 0.51).all()
    assert np.abs(out).max(axis=1).tolist() == [0] + [unit] * 19

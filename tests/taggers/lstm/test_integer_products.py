import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from llvmlite import binding, ir
from numba import njit

from ccgparse.taggers.lstm.product_code import SHAPES, Operands, shapes_for, write_product
from ccgparse.taggers.lstm.products import (
    LEVELS,
    SHORTS,
    multiply,
    padded,
    product,
    product_of_shape,
    quantise,
    usable_shapes,
)


def operands(levels, rows, inputs, outputs):
    """Integer inputs, a matrix, and their product by plain arithmetic on the matrix's own integers."""
    random = np.random.default_rng(0)
    weight, bias = random.normal(0, 0.1, (inputs, outputs)), random.normal(size=outputs)
    values = random.integers(-levels.unit, levels.unit + 1, (rows, padded(inputs, levels.per_step)))
    given, matrix = (values + levels.zero).astype(levels.dtype), quantise(weight, bias, levels)
    panels = matrix.panels[..., None].view(f"int{8 * given.itemsize}")
    sums = given.astype(np.int64) @ panels.transpose(1, 3, 0, 2).reshape(given.shape[1], -1)
    expected = sums.astype(np.float32) * matrix.scales + matrix.bias
    tolerance = 1e-3 if levels == SHORTS else 0.03
    np.testing.assert_allclose(
        expected[:, :outputs], values[:, :inputs] / levels.unit @ weight + bias, atol=tolerance
    )
    return given, matrix, expected


def assert_exact(shape):
    intrinsic = product_of_shape(shape)
    run = njit(lambda inputs, panels, scales, bias, out: intrinsic(inputs, panels, scales, bias, out))
    for rows in [*range(14), 95, 96, 97, 203]:
        for size in (1, 1), (33, 17), (160, 48), (20, 150):
            given, matrix, expected = operands(LEVELS[shape.inputs], rows, *size)
            out = np.full((rows + 1, expected.shape[1] + 1), np.nan, np.float32)
            run(given, *matrix, out)
            np.testing.assert_array_equal(out[:-1, :-1], expected)
            assert np.isnan(out[-1]).all() and np.isnan(out[:, -1]).all()


@pytest.mark.parametrize("shape", usable_shapes(), ids=lambda shape: shape.needs or "portable")
def test_every_shape_that_this_processor_runs_is_exact(shape):
    assert_exact(shape)


@pytest.mark.parametrize(
    ("features", "best"),
    [
        ("avx2 avx512bw avx512vnni avxvnni", ("uint8", 16)),
        ("avx2 avxvnni", ("uint8", 8)),
        ("avx2 avx512bw", ("int16", 16)),
        ("avx2", ("int16", 8)),
        ("neon dotprod", ("int8", 4)),
    ],
)
def test_features_choose_the_shape(features, best):
    assert shapes_for(features.split())[0][1:3] == best


def test_the_worst_inputs_do_not_overflow():
    weight = np.random.default_rng(0).normal(0, 50, (1000, 16))
    weight[:, 0], weight[:, 1] = 3, 0
    signs = np.concatenate([np.sign(weight.T), -np.sign(weight.T)])
    inputs = np.ascontiguousarray(signs * SHORTS.unit, np.int16)
    np.testing.assert_allclose(product(inputs, quantise(weight, None, SHORTS)), signs @ weight, atol=5)


def test_arrays_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="do not fit"):
        multiply(
            np.zeros((3, 4), np.int16),
            quantise(np.ones((4, 16)), None, SHORTS),
            np.empty((2, 16), np.float32),
        )


@pytest.mark.slow
def test_products_are_right_without_modern_vector_instructions(tmp_path):
    code = f"import runpy; t = runpy.run_path({__file__!r}); t['assert_exact'](*t['usable_shapes']())"
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", code], env=os.environ | generic, check=True)


# Calls the product, writes its result to standard output, and exits.
ARM_START = """
.text
.globl _start
_start: bl run
    mov x0, 1; adrp x1, out; add x1, x1, :lo12:out; mov x2, {size}; mov x8, 64; svc 0
    mov x0, 0; mov x8, 93; svc 0
"""


@pytest.mark.skipif(
    not shutil.which("qemu-aarch64") or not shutil.which("aarch64-linux-gnu-ld"), reason="needs qemu"
)
def test_the_arm_shape_under_emulation(tmp_path):
    (shape,) = (one for one in SHAPES if one.needs == "dotprod")
    given, matrix, expected = operands(LEVELS[shape.inputs], 17, 144, 48)
    module, pointers = ir.Module(), []
    for name, array in zip(Operands._fields, (given, *matrix, 0 * expected), strict=False):
        kind = ir.ArrayType(ir.IntType(8), array.nbytes)
        pointers.append(variable := ir.GlobalVariable(module, kind, name))
        variable.initializer, variable.align = kind(bytearray(array.tobytes())), 16
    builder = ir.IRBuilder(
        ir.Function(module, ir.FunctionType(ir.VoidType(), []), "run").append_basic_block()
    )
    write_product(builder, shape, Operands(*pointers, *map(ir.IntType(64), (17, 36, 3, 36, 48))))
    builder.ret_void()
    binding.initialize_all_targets(), binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple("aarch64-linux-gnu").create_target_machine(
        features="+dotprod", codemodel="small"
    )
    optimised, passes = (
        binding.parse_assembly(str(module)),
        binding.create_pipeline_tuning_options(speed_level=2),
    )
    pass_builder = binding.create_pass_builder(machine, passes)
    pass_builder.getModulePassManager().run(optimised, pass_builder)
    (tmp_path / "product.s").write_text(assembly := machine.emit_assembly(optimised))
    assert "sdot" in assembly and "smull" not in assembly
    (tmp_path / "product.o").write_bytes(machine.emit_object(optimised))
    (tmp_path / "start.s").write_text(ARM_START.format(size=expected.nbytes))
    for command in "aarch64-linux-gnu-as start.s -o start.o", "aarch64-linux-gnu-ld start.o product.o":
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    written = subprocess.run(
        ["qemu-aarch64", "-cpu", "max", "a.out"], cwd=tmp_path, capture_output=True, check=True
    ).stdout
    np.testing.assert_array_equal(np.frombuffer(written, np.float32), expected.ravel())

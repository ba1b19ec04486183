"""What the source assumes of libraries beyond their stable interfaces. Nothing here starts Ray."""

import inspect
import os
import re
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from numba import njit
from numba.core.errors import NumbaError

from ccgparse import CcgError
from ccgparse.base.kernels import inlined, routine, unordered
from ccgparse.corpus import ray_start
from ccgserve.uvicorn_overrides import BoundedProtocol, SignalFreeServer

ROOT = Path(__file__).parents[2]
OWNERS = {
    r"ray\._": "ray_start.py",
    r"\b_nrt\b|no_cpython_wrapper|no_cfunc_wrapper|numba\.core\.(caching|compiler)": "kernels.py",
    r"uvicorn\.protocols|capture_signals": "uvicorn_overrides.py",
    r"torch\.ao\b": "linear_layers.py",
}


@pytest.mark.parametrize(("pattern", "owner"), OWNERS.items(), ids=OWNERS.values())
def test_each_use_stays_in_one_module(pattern, owner):
    sources = [*ROOT.glob("parser_core/**/*.py"), *ROOT.glob("service/**/*.py")]
    assert [path.name for path in sources if re.search(pattern, path.read_text("utf-8"))] == [owner]


@pytest.mark.parametrize("decorator", [routine, inlined, unordered], ids=["routine", "inlined", "unordered"])
def test_numba_still_compiles_without_reference_counts(decorator):
    first, allocating = decorator(lambda values: values[0]), decorator(lambda: np.empty(1)[0])
    assert njit(lambda values: first(values))(np.ones(1)) == 1
    with pytest.raises((NumbaError, RuntimeError), match="NRT required but not enabled"):
        njit(lambda: allocating())()


@pytest.mark.parametrize("subclass", [BoundedProtocol, SignalFreeServer])
def test_uvicorn_still_has_the_methods_that_we_override(subclass):
    overridden = {name for name, member in vars(subclass).items() if inspect.isfunction(member)}
    assert overridden
    assert overridden <= set(dir(subclass.__base__))


def test_pytorch_still_has_dynamic_quantisation():
    assert callable(resolve_name("torch.ao.quantization:quantize_dynamic"))
    assert resolve_name("torch.ao.quantization:per_channel_dynamic_qconfig")


def replaced_in_ray():
    return {(place, name): getattr(resolve_name(place), name) for place, name in ray_start.REPLACEMENTS}


def test_rays_probes_are_off_in_the_block_and_back_after_it():
    before = replaced_in_ray(), dict(os.environ)
    with ray_start.private_nodes():
        assert replaced_in_ray() == ray_start.REPLACEMENTS
        assert os.environ.items() >= ray_start.LOOPBACK_ENVIRONMENT.items()
    assert (replaced_in_ray(), dict(os.environ)) == before


@pytest.mark.parametrize("gone", [("ray._private.node:Node", "gone"), ("ray._private.gone", "name")])
def test_a_ray_that_cannot_be_kept_on_loopback_is_refused(monkeypatch, gone):
    monkeypatch.setitem(ray_start.REPLACEMENTS, gone, None)
    with pytest.raises(CcgError, match="cannot keep this release of Ray"), ray_start.private_nodes():
        pytest.fail("the block ran")


@pytest.mark.parametrize(
    ("caller", "use"),
    [
        ("services:get_node_ip_address", "if not ray_constants.ENABLE_RAY_CLUSTER:"),
        ("node:Node.start_head_processes", "self.start_api_server("),
        ("resource_and_label_spec", "in accelerators.get_all_accelerator_resource_names()"),
    ],
)
def test_ray_still_goes_through_what_we_replace(caller, use):
    assert use in inspect.getsource(resolve_name(f"ray._private.{caller}"))


def test_ray_has_no_new_probes_of_cloud_metadata():
    root = Path(inspect.getfile(resolve_name("ray"))).parent
    started = [*root.glob("_private/**/*.py"), *root.glob("_common/**/*.py"), *root.glob("dashboard/**/*.py")]
    probe = re.compile(rb"169\.254\.169\.254|metadata\.google|get_cluster_config_to_report\(")
    found = {path.relative_to(root).as_posix() for path in started if probe.search(path.read_bytes())}
    assert found == {
        "_common/usage/usage_lib.py",
        "dashboard/modules/usage_stats/usage_stats_head.py",  # runs in the API server
        "_private/accelerators/tpu.py",
        "_private/test_utils.py",
    }

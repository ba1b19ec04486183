"""Joins a Ray cluster, or starts one for this job that talks to nothing but loopback."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pkgutil import resolve_name

from ccgparse.base.errors import CcgError
from ccgparse.base.extras import require
from ccgparse.base.hardware import DeviceError, cuda_device, usable_cores
from ccgparse.taggers import log_fallback
from ccgparse.taggers.checking import explaining_device_errors

OWN_CLUSTER = "local"
# Despite its name, the first keeps Ray on loopback on Linux too.
LOOPBACK_ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
# Ray has no setting for its probes. Its API server asks cloud metadata addresses where it is, even with the
# dashboard and usage statistics off, and so does its search for TPUs. A job needs neither.
REPLACEMENTS: dict[tuple[str, str], object] = {
    # Ray reads this from the environment only once, and may have been imported already.
    ("ray._private.ray_constants", "ENABLE_RAY_CLUSTER"): False,
    ("ray._private.node:Node", "start_api_server"): lambda *args, **kwargs: None,
    ("ray._private.accelerators", "get_all_accelerator_resource_names"): lambda: set(),
}


@contextmanager
def private_nodes() -> Iterator[None]:
    """Ray nodes started in this block listen on loopback, and report and probe nothing."""
    with ExitStack() as undo:
        undo.callback(_set_environment, dict(os.environ))
        os.environ.update(LOOPBACK_ENVIRONMENT)
        for (place, name), replacement in REPLACEMENTS.items():
            try:
                owner = resolve_name(place)
                undo.callback(setattr, owner, name, getattr(owner, name))
            except (ImportError, AttributeError) as error:
                raise CcgError(
                    f"cannot keep this release of Ray on loopback ({error}): "
                    "install Ray 2.61, or start a cluster yourself and give --ray auto"
                ) from None
            setattr(owner, name, replacement)
        yield


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables:
        del os.environ[name]
    os.environ.update(variables)


@contextmanager
def connected(address: str, device: str) -> Iterator[None]:
    for module in ("ray", "pyarrow", "pandas"):
        require(module, "ray", "--ray")
    if address.startswith("ray://"):
        raise CcgError("Ray Data does not run through ray://: start the job on a node, with --ray auto")
    is_own = address == OWN_CLUSTER
    with private_nodes() if is_own else nullcontext():
        import ray

        own = {"num_cpus": usable_cores(), "num_gpus": _count_gpus(device)} if is_own else {}
        try:
            ray.init(address, include_dashboard=False, logging_level=logging.ERROR, **own)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise CcgError(f"cannot use the Ray cluster {address}: {error}".splitlines()[0]) from None
        try:
            yield
        finally:
            ray.shutdown()


def _count_gpus(device: str) -> int:
    if cuda_device(device) is None:
        return 0
    try:
        with explaining_device_errors("cuda"):
            import torch

            return torch.cuda.device_count()
    except DeviceError as error:
        if device != "auto":
            raise
        log_fallback(error)
        return 0

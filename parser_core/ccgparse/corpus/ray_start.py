"""Joins a Ray cluster, or starts one for this job that talks to nothing but loopback."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from unittest.mock import patch

from ccgparse.base.errors import CcgError
from ccgparse.base.extras import require
from ccgparse.base.hardware import cuda_device, usable_cores

OWN_CLUSTER = "local"
# Despite its name, the first keeps Ray on loopback on Linux too.
LOOPBACK_ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@contextmanager
def private_nodes() -> Iterator[None]:
    """Ray nodes started in this block listen on loopback, and report and probe nothing.

    Ray has no setting for the probes. Its API server asks cloud metadata addresses where it is, even with
    the dashboard and usage statistics off, and so does its search for TPUs. A job needs neither.
    """
    with (
        patch.dict(os.environ, LOOPBACK_ENVIRONMENT),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server"),
        patch("ray._private.accelerators.get_all_accelerator_resource_names", return_value=set()),
    ):
        yield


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
    import torch

    return torch.cuda.device_count()

import httpx
import pytest

from benchmarks.server import Server


@pytest.fixture(scope="session")
def launch(shipped_model, parser):
    """Start a real server; `with` waits until it is ready."""
    return lambda *args, **kwargs: Server(
        "--model", str(shipped_model.path), "--device", "cpu", *args, **kwargs
    )


@pytest.fixture(scope="session")
def connect():
    return lambda server: httpx.Client(base_url=server.url, trust_env=False, timeout=120)


@pytest.fixture(scope="session")
def client(launch, connect):
    limits = {"CCGSERVE_MAX_BODY_BYTES": "200000", "CCGSERVE_MAX_SENTENCES": "1000", "CCGSERVE_WORKERS": "7"}
    with launch("--workers", "2", env=limits) as server, connect(server) as connected:
        yield connected

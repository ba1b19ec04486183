import httpx
import pytest

from benchmarks.server import Server

KEY = "a key for tests"


@pytest.fixture(scope="session")
def launch(shipped_model, parser):
    """Start a real server; `with` waits until it is ready."""
    return lambda *args, **kwargs: Server(
        "--model", str(shipped_model.path), "--device", "cpu", *args, **kwargs
    )


@pytest.fixture(scope="session")
def connect():
    def client_of(server):
        url = server.wait_for(r'starting on ([^\s"]+)')[1]  # the log may be JSON
        return httpx.Client(base_url=url, trust_env=False, timeout=120)

    return client_of


@pytest.fixture(scope="session")
def client(launch, connect):
    limits = {"CCGSERVE_MAX_BODY_BYTES": "200000", "CCGSERVE_MAX_SENTENCES": "1000", "CCGSERVE_WORKERS": "7"}
    with launch("--workers", "2", env=limits) as server, connect(server) as connected:
        yield connected


@pytest.fixture(scope="session")
def production_server(launch):
    """One worker, a key, a JSON log of every request, and the usual limits on a request."""
    options = ["--workers", "1", "--log-format", "json", "--log-requests", "all", "--max-open-requests", "4"]
    with launch(*options, env={"CCGSERVE_API_KEY": KEY}) as server:
        yield server


@pytest.fixture(scope="session")
def keyed_client(production_server, connect):
    with connect(production_server) as connected:
        connected.headers["Authorization"] = f"Bearer {KEY}"
        yield connected

import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
import pytest
from serving import SMALL, wait_until

from benchmarks.server import Server

pytestmark = pytest.mark.slow


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def held_request(server, client, body):
    """A request that stays unanswered, since the only worker is stopped. Yields the worker and the reply."""
    (worker,) = server.children()
    worker.suspend()
    with ThreadPoolExecutor(1) as thread:
        reply = thread.submit(client.post, "/v1/parse", json=body)
        try:
            wait_until(lambda: "ccg_queued_words 0.0" not in client.get("/metrics").text)
            yield worker, reply
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.resume()


def test_a_starting_server_is_live_but_not_ready(launch, connect, tmp_path):
    # An empty compile cache keeps it starting, and it must say why.
    server = launch("--workers", "2", env={"NUMBA_CACHE_DIR": str(tmp_path)})
    try:
        server.wait_for("compiling the parser")
        with connect(server) as client:
            assert client.get("/health/live").status_code == 200
            for reply in (client.get("/health/ready"), client.post("/v1/parse", json=SMALL)):
                assert (reply.status_code, reply.json()["error"]["code"]) == (503, "starting")
        children, log = server.children(), "".join(server.log)
    finally:
        server.process.kill()
        server.stop()
    wait_until(lambda: all(map(is_gone, children)))
    assert len(children) == 2 and log.count("compiling") == 1


def test_a_worker_that_compiled_makes_way_for_one_that_starts_from_the_cache(launch, connect, tmp_path):
    server = launch("--workers", "2", env={"NUMBA_CACHE_DIR": str(tmp_path)})
    server.wait_for("compiling the parser")
    first_workers = server.children("worker")
    with server, connect(server) as client:
        assert sorted(map(is_gone, first_workers)) == [False, True] and len(server.children("worker")) == 2
        assert client.post("/v1/parse", json=SMALL).status_code == 200
        assert 'ccg_process_restarts_total{role="worker"} 1.0' not in client.get("/metrics").text
    assert "".join(server.log).count("compiling") == 1


def test_a_full_queue_refuses_and_a_killed_worker_loses_nothing(launch, connect, parser, varied_sentences):
    with launch("--workers", "1", "--max-queued-words", "1") as server, connect(server) as client:
        with held_request(server, client, {"sentences": varied_sentences}) as (worker, reply):
            refused = client.post("/v1/parse", json=SMALL)
            worker.kill()
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        assert refused.json()["error"]["code"] == "overloaded"
        assert reply.result().json()["sentences"] == [
            s.to_dict() for s in parser.parse(sentences=varied_sentences)
        ]
        assert client.post("/v1/parse", json=SMALL).status_code == 200
        assert 'ccg_process_restarts_total{role="worker"} 1.0' in client.get("/metrics").text


def test_a_hung_worker_is_replaced_and_readiness_fails_meanwhile(launch, connect):
    with launch("--workers", "1", "--task-timeout-seconds", "3") as server, connect(server) as client:
        with held_request(server, client, SMALL) as (worker, reply):
            server.wait_for("hung and was killed")
            assert client.get("/health/ready").status_code == 503
        assert reply.result().json()["sentences"][0]["words"] == ["Owls", "hunt", "."]
        assert is_gone(worker) and client.get("/health/ready").status_code == 200
        (replacement,) = server.children()
        server.process.kill()
        wait_until(lambda: is_gone(replacement))


def test_sigterm_finishes_open_requests_and_refuses_new_ones(launch, connect):
    with launch("--workers", "1") as server, connect(server) as client:
        with held_request(server, client, SMALL) as (worker, reply):
            server.process.terminate()
            server.wait_for("draining")
            for refused in (client.get("/health/ready"), client.post("/v1/parse", json=SMALL)):
                assert (refused.status_code, refused.json()["error"]["code"]) == (503, "draining")
        assert reply.result().status_code == 200
        assert server.process.wait() == 0
    assert is_gone(worker)
    assert [line.split()[1] for line in server.log] == ["starting", "ready", "draining", "request"]


def test_a_drain_is_bounded(launch, connect):
    with launch("--workers", "1", "--drain-seconds", "0.1") as server, connect(server) as client:
        with held_request(server, client, SMALL) as (worker, reply):
            server.process.terminate()
            assert (reply.result().status_code, server.process.wait()) == (503, 0)
        assert is_gone(worker)


def failure_of(server):
    server.process.wait()
    assert server.stop() == 1
    (line,) = [line for line in server.log if "starting on" not in line]
    return line


def test_a_busy_port_gets_one_line(launch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = failure_of(launch("--port", str(port)))
    assert line == f"ccgserve: cannot listen on 127.0.0.1:{port}: Address already in use\n"


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"CCGSERVE_MODEL": "nowhere"}, "no model folder at nowhere"),
        ({"CCGSERVE_WORKERS": "0"}, "CCGSERVE_WORKERS"),
        ({"CCGSERVE_APIKEY": "secret"}, "CCGSERVE_APIKEY is not a setting; the nearest is CCGSERVE_API_KEY"),
        ({"ccgserve_key": "secret"}, "the nearest is CCGSERVE_API_KEY"),
        ({"CCGSERVE_HTTP_PORT": "80"}, "the nearest is CCGSERVE_PORT"),
    ],
)
def test_a_bad_setting_gets_one_line(env, message):
    assert message in failure_of(Server(env=env))


def test_a_read_only_install_with_nowhere_to_compile_gets_one_line(launch):
    # Permissions do not stop root, so Numba is told to look in one place only, which cannot be made.
    env = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": "/dev/null/cache"}
    assert "set NUMBA_CACHE_DIR to a writable folder" in failure_of(launch(env=env))


def test_a_damaged_model_gets_one_line(launch, shipped_model, tmp_path):
    model = shutil.copytree(shipped_model.path, tmp_path / "model")
    (model / "weights.safetensors").write_bytes(b"cut short")
    assert "weights.safetensors cannot be read" in failure_of(launch("--model", str(model)))

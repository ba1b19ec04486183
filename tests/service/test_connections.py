"""Connections that say nothing must not keep their places."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from serving import SMALL, chunk, metric, open_post, reply_on, stopped_workers, wait_until

from ccgserve.cli import read_settings
from ccgserve.probe import server_port

pytestmark = pytest.mark.slow

STREAM = "/v1/parse/stream"
CHUNKED = "Transfer-Encoding: chunked"
LINE = chunk(json.dumps(SMALL).encode() + b"\n")


@pytest.fixture(scope="module")
def server(launch):
    with launch(
        "--workers", "1", "--header-timeout-seconds", "0.5", "--idle-timeout-seconds", "1"
    ) as started:
        yield started


@pytest.fixture
def client(server, connect):
    with connect(server) as connected:
        yield connected


def silent(client):
    return socket.create_connection((client.base_url.host, client.base_url.port), timeout=30)


@pytest.mark.parametrize("sent", [b"", b"\r\n", b"GET /health/live HTTP/1.1\r\nHo"])
def test_a_head_that_does_not_come_closes_its_connection(client, sent):
    before = metric(client, "ccg_closed_connections_total", "header_timeout")
    with silent(client) as connection:
        connection.sendall(sent)
        assert connection.recv(1) == b""
    assert metric(client, "ccg_closed_connections_total", "header_timeout") == before + 1


@pytest.mark.parametrize(
    "opening", [("/v1/parse", "Content-Length: 9"), (STREAM, CHUNKED, "Expect: 100-continue")]
)
def test_a_body_that_does_not_come_gets_408(client, opening):
    with open_post(client, *opening) as connection:
        reply = reply_on(connection)
        assert (reply.status, json.loads(reply.read())["error"]["code"]) == (408, "idle_timeout")


def test_an_idle_stream_ends_but_not_while_it_is_owed_an_answer_or_sends_blank_lines(server, client):
    with open_post(client, STREAM, CHUNKED) as connection:
        with stopped_workers(server):
            connection.sendall(LINE)
            time.sleep(1.5)
        for data in [chunk(b"\n")] * 6 + [LINE]:
            time.sleep(0.25)
            connection.sendall(data)
        *served, last = map(json.loads, reply_on(connection).read().splitlines())
    assert ["sentences" in line for line in served] == [True, True]
    assert (last["line"], last["error"]["code"]) == (9, "idle_timeout")
    wait_until(lambda: not metric(client, "ccg_open_requests"))


def test_the_probes_answer_when_descriptors_run_short(launch, connect):
    limited = ["sh", "-c", 'ulimit -n 128 && exec "$@"', "sh"]
    with launch("--workers", "1", prefix=limited) as server, ExitStack() as stack:
        client = stack.enter_context(connect(server))
        for _ in range(130):
            stack.enter_context(silent(client))
        assert client.get("/health/live").status_code == 200
        for _ in range(130):
            reply_on(stack.enter_context(open_post(client, STREAM, CHUNKED)))
        with connect(server) as fresh:
            assert fresh.get("/health/ready").status_code == 200
            assert metric(fresh, "ccg_connections") <= metric(fresh, "ccg_max_connections") < 128
        server.wait_for("connections are open, which is the limit")


def test_the_variables_that_kubernetes_sets_for_a_service_are_not_ours(monkeypatch, tmp_path):
    link = "tcp://10.0.0.11:80"
    variables = {"PORT": link, "PORT_80_TCP": link, "SERVICE_HOST": "10.0.0.11", "SERVICE_PORT": "80"}
    variables |= {"SERVICE_PORT_HTTP": "80", "PORT_80_TCP_PROTO": "tcp", "PORT_80_TCP_ADDR": "10.0.0.11"}
    for name, value in variables.items():
        monkeypatch.setenv(f"CCGSERVE_{name}", value)
        monkeypatch.setenv(f"CCGSERVE_GPU_{name}", value)
    assert (read_settings([]).port, read_settings(["--port", "81"]).port) == (8000, 81)
    assert server_port(tmp_path / "missing") == 8000


@pytest.mark.parametrize(
    ("command", "port"),
    [
        ("/opt/bin/python|/opt/bin/ccgserve|--port|9000|", 9000),
        ("/sbin/docker-init|--|ccgserve|--workers|2|--port=9001|", 9001),
        ("sh|-c|ccgserve --port 9002|", 9002),
        ("/opt/bin/python|/opt/bin/ccgserve|", 7000),
        ("other --port 9003", 7000),
    ],
)
def test_the_probe_finds_the_port_as_the_server_does(monkeypatch, tmp_path, command, port):
    monkeypatch.setenv("CCGSERVE_PORT", "7000")
    (tmp_path / "cmdline").write_text(command.replace("|", "\0"))
    assert server_port(tmp_path / "cmdline") == port


def test_the_probe_takes_a_port(client):
    command = [sys.executable, "-m", "ccgserve.probe", "--port", str(client.base_url.port)]
    assert subprocess.run(command, check=False).returncode == 0

"""The clients against a scripted server on loopback, for what a real one will not do on cue."""

import json
import socket
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, islice

import httpx
import pytest

from ccgparse import InputError
from ccgparse.client import Client, ServerError
from ccgparse.client.replies import seconds_to_wait

NUMBERS = [str(number) for number in range(10)]


def echo(body):
    return 200, {}, {"sentences": [{"words": [sentence]} for sentence in body["sentences"]]}


def refusal(status, seconds):
    return status, {"Retry-After": seconds}, {"error": {"code": "busy", "message": "full", "field": None}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((time.monotonic(), self.path, body))
        status, headers, reply = self.server.answer(body)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def log_message(self, *message):
        pass


@pytest.fixture
def script():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = [], echo
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_order_is_kept_when_the_first_batch_is_answered_last(script, open_client):
    last_has_come = threading.Event()

    def answer(body):
        if "9" in body["sentences"]:
            last_has_come.set()
        assert "0" not in body["sentences"] or last_has_come.wait(60)
        return echo(body)

    script.answer = answer
    results = open_client(script.url, batch_size=3).parse(sentences=iter(NUMBERS))
    assert [result.words[0] for result in results] == NUMBERS
    assert sorted(len(body["sentences"]) for *_, body in script.requests) == [1, 3, 3, 3]


def test_options_go_with_every_batch_and_constraints_with_their_sentences(script, open_client):
    constraints = [None, {"categories": {0: "N"}}, {"spans": [(0, 1)]}]
    client = open_client(script.url + "/prefix", batch_size=2, concurrency=1)
    client.parse(sentences=NUMBERS[:3], constraints=constraints, nbest=2, roots=None)
    assert [request[1:] for request in script.requests] == [
        ("/prefix/v1/parse", {"sentences": sentences, "constraints": sent, "nbest": 2})
        for sentences, sent in [
            (["0", "1"], [None, {"categories": {"0": "N"}}]),
            (["2"], [{"spans": [[0, 1]]}]),
        ]
    ]


def test_a_stream_reads_only_its_window_ahead(script, open_client):
    endless = count()
    results = open_client(script.url, batch_size=5, concurrency=2).stream(sentences=map(str, endless))
    assert [result.words[0] for result in islice(results, 7)] == NUMBERS[:7]
    results.close()
    assert next(endless) <= 15


def test_the_deepest_tree_is_read(script, open_client):
    tree = {}
    for _ in range(250):
        tree = {"children": [tree]}
    script.answer = lambda body: (200, {}, {"sentences": [{"tree": tree}]})
    assert open_client(script.url).parse("a")[0].to_dict() == {"tree": tree}


def test_it_waits_as_long_as_the_server_asks(script, open_client):
    refusals = [refusal(503, "0"), refusal(429, "1")]
    script.answer = lambda body: refusals.pop() if refusals else echo(body)
    assert open_client(script.url).parse(sentences=["a"])[0].words == ["a"]
    first, second, _ = (request[0] for request in script.requests)
    assert second - first >= 1


def test_it_gives_up_when_the_wait_would_pass_its_limit(script, open_client):
    script.answer = lambda body: refusal(429, "3600")
    with pytest.raises(ServerError, match=r"^full$") as raised:
        open_client(script.url).parse("a")
    assert (raised.value.status, raised.value.code, len(script.requests)) == (429, "busy", 1)


def test_retry_after_can_be_a_date_or_nonsense():
    def wait(header):
        return seconds_to_wait(httpx.Response(429, headers={"Retry-After": header}), time.monotonic() + 1e6)

    assert 900 < wait(formatdate(time.time() + 1000, usegmt=True)) <= 1250
    assert 0 < wait(formatdate(0, usegmt=True)) < 1
    assert 1 <= wait("soon") <= 1.25


def test_an_error_does_not_wait_for_batches_that_are_being_retried(script, open_client):
    script.answer = lambda body: refusal(500 if body["sentences"] == ["0"] else 429, "3600")
    with pytest.raises(ServerError) as raised:
        open_client(script.url, batch_size=1, retry_seconds=1e6).parse(sentences=NUMBERS)
    assert raised.value.status == 500


@pytest.mark.parametrize(("status", "message"), [(502, "502 Bad Gateway"), (200, "holds no parses")])
def test_a_reply_from_something_else_is_explained(script, open_client, status, message):
    script.answer = lambda body: (status, {}, b"<html>")
    with pytest.raises(ServerError, match=message):
        open_client(script.url).parse("a")


def test_a_server_that_is_not_there_is_named_without_its_password(open_client):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ServerError, match=f"no answer from http://{address}") as raised:
            open_client(f"http://ada:secret@{address}").parse("a")
    assert raised.value.status is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "exactly one"),
        ({"text": ["a"]}, "use sentences="),
        ({"sentences": "a"}, "must be a list"),
        ({"sentences": ["a", "b"], "constraints": [None]}, "one entry for each"),
        ({"sentences": ["\ud800"]}, "surrogate"),
        ({"text": "a", "format": "auto"}, "use render"),
    ],
)
def test_bad_arguments_send_nothing(script, open_client, arguments, message):
    with pytest.raises(InputError, match=message):
        open_client(script.url).parse(**arguments)
    assert not script.requests


@pytest.mark.parametrize("settings", [{"url": "localhost:8000"}, {"batch_size": 0}, {"key": "a\nb"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        Client(**settings)


def test_the_client_loads_no_parser():
    code = "import sys, ccgparse.client; assert not {'numba', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

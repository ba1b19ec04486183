"""Clients that send a whole stream before they read any of its answer."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests
from serving import SMALL, chunk, metric, open_post, reply_on, wait_until

pytestmark = pytest.mark.slow

PATH = "/v1/parse/stream?fields=words"
CHUNKED = "Transfer-Encoding: chunked"
PLAIN_REPLY = {"Accept-Encoding": "identity"}
LIMIT = 32 << 20
LINES_IN_LIMIT = 300  # nearly


def line(id):
    """About 100 KB, and as much in its answer. It is too long to search, so it costs little."""
    return json.dumps({"id": id, "tokens": [["w" * 400] * 260]}).encode() + b"\n"


@pytest.fixture(scope="module")
def server(launch):
    with launch("--workers", "1", "--max-reply-bytes", str(4 * LIMIT)) as started:
        yield started


@pytest.fixture
def client(server, connect):
    with connect(server) as connected:
        connected.headers.update(PLAIN_REPLY)
        yield connected
        wait_until(lambda: not metric(connected, "ccg_open_requests"))
        assert metric(connected, "ccg_queued_words") == metric(connected, "ccg_reply_bytes") == 0


def test_httpx_and_requests_get_their_whole_answer(server, client):
    assert client.get("/v1/model").json()["limits"]["max_unread_stream_bytes"] == LIMIT
    ids = range(LINES_IN_LIMIT)
    with requests.Session() as session:
        session.trust_env = False
        reply = session.post(server.url + PATH, map(line, ids), headers=PLAIN_REPLY, timeout=120)
    assert reply.content == client.post(PATH, content=b"".join(map(line, ids))).content
    assert [(r["id"], len(r["sentences"])) for r in map(json.loads, reply.content.splitlines())] == [
        (id, 1) for id in ids
    ]


def test_past_the_limit_the_answer_ends_with_the_line_to_send_again(client):
    reply = client.post(PATH, content=map(line, range(3 * LINES_IN_LIMIT)))
    *served, last = map(json.loads, reply.content.splitlines())
    assert [answer["id"] for answer in served] == [*range(last["line"] - 1)]
    assert last["error"]["code"] == "too_large" and f"{LIMIT:,}" in last["error"]["message"]


def test_a_client_that_never_stops_sending_is_cut_off(client):
    with open_post(client, PATH, CHUNKED) as connection, pytest.raises(ConnectionError):
        connection.sendall(chunk(line(0)) * 3 * LINES_IN_LIMIT)
        for _ in range(600):
            connection.sendall(chunk(line(0)))
            time.sleep(0.1)


def test_kept_input_shares_half_of_the_budget_and_leaving_frees_it(client):
    refused = metric(client, "ccg_rejections_total", "overloaded")
    with ExitStack() as stack:
        for _ in range(4):
            stack.enter_context(open_post(client, PATH, CHUNKED)).sendall(chunk(line(0)) * LINES_IN_LIMIT)
        assert LIMIT < metric(client, "ccg_reply_bytes") < 2.2 * LIMIT
        assert metric(client, "ccg_rejections_total", "overloaded") > refused
        assert metric(client, "ccg_queued_words") < 20_000
        assert client.post("/v1/parse", json=SMALL).status_code == 200


def test_a_client_that_has_shown_that_it_reads_may_pause(client):
    lines = 5 * LINES_IN_LIMIT
    with open_post(client, PATH, CHUNKED) as connection, ThreadPoolExecutor(1) as thread:
        reply = reply_on(connection)
        thread.submit(lambda: [connection.sendall(chunk(data)) for data in [line(0)] * lines + [b""]])
        answers = [b'"sentences"' in reply.readline() for _ in range(lines // 2)]
        time.sleep(3)
        assert metric(client, "ccg_reply_bytes") < LIMIT // 2
        answers += [b'"sentences"' in answer for answer in reply]
    assert answers == [True] * lines

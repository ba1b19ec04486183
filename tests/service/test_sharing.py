"""One legal client must not shut the others out, hold the server's memory, or lose its reply."""

import gzip
import http.client
import json
import subprocess
from contextlib import ExitStack, contextmanager
from random import Random

import pytest
from serving import SMALL, error_of, metric, open_post, processed, reply_on, stopped_workers, wait_until

pytestmark = pytest.mark.slow

BUDGET = 8 << 20
# Sentences that are too long to search, and do not compress.
BULKY = {
    "tokens": [[Random(i).randbytes(20).hex() for i in range(j, j + 300)] for j in range(0, 75_000, 300)]
}
# Long words in many parses make a reply of several times the budget for little work.
AMBIGUOUS = f"I saw the {'m' * 4000} with a {'t' * 4000} in the {'p' * 4000} on the hill by the road"
RANKED = {"tokens": [AMBIGUOUS.split()] * 120, "nbest": 50, "fields": ["words", "categories"]}
COSTLY = {"tokens": [["that"] * 60] * 600}


@pytest.fixture(scope="module")
def server(launch):
    with launch("--workers", "1", "--max-reply-bytes", str(BUDGET)) as started:
        yield started


@pytest.fixture
def client(server, connect):
    with connect(server) as connected:
        yield connected
        wait_until(lambda: not metric(connected, "ccg_open_requests"))
        assert metric(connected, "ccg_queued_words") == metric(connected, "ccg_reply_bytes") == 0


@contextmanager
def unread(client, body, *headers, path="/v1/parse"):
    data = json.dumps(body).encode()
    with open_post(client, path, f"Content-Length: {len(data)}", *headers) as connection:
        connection.sendall(data)
        yield connection


def wait_until_paused(client):
    """The worker has had its choice of work several times, and has done only ours."""

    def is_paused():
        before = processed(client)
        assert [client.post("/v1/parse", json=SMALL).status_code for _ in range(8)] == [200] * 8
        assert metric(client, "ccg_reply_bytes") <= BUDGET
        return processed(client) == before + 8 and metric(client, "ccg_reply_bytes")

    wait_until(is_paused)


def test_requests_larger_than_the_queue_leave_room_and_pay_as_they_go(server, client, varied_sentences):
    huge = {"sentences": varied_sentences * (4_000 // len(varied_sentences)) * 4, "nbest": 50}
    with ExitStack() as stack:
        with stopped_workers(server):
            stack.enter_context(unread(client, huge))
            wait_until(lambda: metric(client, "ccg_queued_words") > 1_000_000)
            one = metric(client, "ccg_queued_words")
            stack.enter_context(unread(client, huge))
            wait_until(lambda: metric(client, "ccg_queued_words") == 2 * one)
            assert error_of(client.post("/v1/parse", json=huge), 429)["code"] == "overloaded"
        assert client.post("/v1/parse", json=SMALL).status_code == 200
        assert "sentences" in client.post("/v1/parse/stream", json=SMALL).json()
        wait_until(lambda: 1_000_000 < metric(client, "ccg_queued_words") < 2 * one)


def test_costly_sentences_are_handed_back_and_dropped_when_their_client_leaves(client):
    before = processed(client)
    with unread(client, COSTLY):
        wait_until(lambda: metric(client, "ccg_queued_words"))
        assert [client.post("/v1/parse", json=SMALL).status_code for _ in range(4)] == [200] * 4
    wait_until(lambda: not metric(client, "ccg_open_requests"))
    assert client.post("/v1/parse", json=SMALL).status_code == 200
    # Slices that were bounded by words alone would have had 50 of them each.
    assert processed(client) - before - 5 < 50


def test_a_small_request_overtakes_a_sentence_that_spends_its_whole_budget(client):
    before = processed(client)
    with unread(client, {"tokens": [["that"] * 250]}) as connection:
        wait_until(lambda: metric(client, "ccg_queued_words"))
        assert client.post("/v1/parse", json=SMALL).status_code == 200
        assert processed(client) == before + 1
        assert json.loads(reply_on(connection).read())["sentences"][0]["status"] == "fragments"


@pytest.mark.parametrize("path", ["/v1/parse", "/v1/parse/stream"])
def test_a_reply_past_the_budget_waits_for_its_reader_and_is_whole(client, parser, path):
    with unread(client, RANKED, path=path) as connection:
        wait_until_paused(client)
        assert metric(client, "ccg_open_requests") == 1 and metric(client, "ccg_queued_words") > 0
        assert metric(client, "ccg_reply_bytes") < BUDGET // 2  # later pieces did not run ahead
        served = metric(client, "ccg_requests_total", "200")
        data = reply_on(connection).read()
    assert len(data) > 2 * BUDGET
    expected = parser.render(**RANKED | {"tokens": RANKED["tokens"][:1]}, format="json")
    assert json.loads(data)["sentences"] == [json.loads(expected)] * len(RANKED["tokens"])
    wait_until(lambda: metric(client, "ccg_requests_total", "200") == served + 1)


def test_a_reply_in_parts_is_one_gzip_stream(launch, connect):
    with launch("--workers", "2", "--max-reply-bytes", str(1 << 20)) as server, connect(server) as client:
        with unread(client, BULKY, "Accept-Encoding: gzip") as connection:
            reply = reply_on(connection)
            assert reply.chunked
            data = gzip.decompress(reply.read())
        assert data == client.post("/v1/parse", json=BULKY, headers={"Accept-Encoding": "identity"}).content


def test_replies_that_are_never_read_stay_under_the_budget_and_are_not_counted_as_served(client):
    gone = metric(client, "ccg_requests_total", "499")
    with ExitStack() as stack:
        for _ in range(3):
            stack.enter_context(unread(client, RANKED))
        wait_until_paused(client)
        assert metric(client, "ccg_open_requests") == 3
    wait_until(lambda: metric(client, "ccg_requests_total", "499") == gone + 3)


def test_a_deadline_breaks_off_a_reply_that_has_begun_and_ends_a_line_with_its_error(server, client):
    with (
        unread(client, RANKED, "X-Request-Timeout: 6") as whole,
        unread(client, RANKED, "X-Request-Timeout: 6", path="/v1/parse/stream") as stream,
    ):
        reply, lines = reply_on(whole), reply_on(stream)
        start = lines.read(1)
        with stopped_workers(server):
            with pytest.raises((http.client.IncompleteRead, ConnectionResetError)):
                reply.read()
            line = json.loads(start + lines.read())
    assert (line["line"], line["error"]["code"]) == (1, "deadline_exceeded")
    assert 0 < len(line["sentences"]) < len(RANKED["tokens"])


def test_an_image_too_large_to_hold_is_refused_and_names_the_stream(client):
    reply = client.post("/v1/parse", json={"tokens": RANKED["tokens"], "nbest": 50, "format": "svg"})
    assert "/v1/parse/stream" in error_of(reply, 413)["message"]


def test_sigterm_waits_for_a_reply_that_is_being_read(launch, connect):
    with launch("--workers", "1") as server, connect(server) as client, unread(client, BULKY) as connection:
        reply = reply_on(connection)
        server.process.terminate()
        server.wait_for("draining")
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(5)
        assert len(json.loads(reply.read())["sentences"]) == len(BULKY["tokens"])
        assert server.process.wait() == 0


def test_a_client_that_takes_nothing_is_timed_out(launch, connect):
    with launch("--workers", "1", "--write-timeout-seconds", "0.5") as server, connect(server) as client:
        with unread(client, RANKED):
            wait_until(lambda: metric(client, "ccg_requests_total", "499") == 1)
        assert metric(client, "ccg_closed_connections_total", "write_timeout") == 1
        assert metric(client, "ccg_reply_bytes") == metric(client, "ccg_open_requests") == 0

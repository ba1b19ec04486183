import json
import os
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest
from serving import PLAIN, SMALL, error_of, metric, open_post, processed, stopped_workers, wait_until

from ccgparse.derivations.results import MAX_WORD_BYTES
from ccgparse.formats import FORMATS
from ccgserve.compression import accepts_gzip
from ccgserve.uvicorn_overrides import MAX_HEAD_BYTES

pytestmark = pytest.mark.slow


def occupy_the_stopped_worker(client):
    """What a worker has been handed cannot be called back, so it gets a text to split and none to parse."""
    reply = client.post("/v1/parse", json={"text": "Owls hunt. " * 200}, headers={"X-Request-Timeout": "0.1"})
    assert reply.status_code == 504


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer a key", "Basic a key for tests", b"Bearer \xe9"])
def test_the_key_guards_the_api_and_not_the_probes(production_server, connect, header):
    with connect(production_server) as client:
        client.headers.update({"Authorization": header} if header else {})
        for reply in (client.post("/v1/parse"), client.post("/v1/parse/stream"), client.get("/v1/model")):
            assert error_of(reply, 401)["code"] == "unauthorized"
            assert reply.headers["www-authenticate"] == "Bearer"
        assert {client.get(path).status_code for path in ("/health/ready", "/metrics")} == {200}


def test_replies_are_gzipped_only_for_those_who_ask(client, varied_sentences):
    plain, zipped = (
        client.post("/v1/parse", json={"sentences": varied_sentences[:20]}, headers={"Accept-Encoding": name})
        for name in ("identity", "br, gzip")
    )
    assert (plain.headers.get("content-encoding"), zipped.headers["content-encoding"]) == (None, "gzip")
    assert plain.content == zipped.content and zipped.num_bytes_downloaded < len(plain.content) / 4
    assert all(map(accepts_gzip, ["GZIP", "*", "gzip;q=0.01", "deflate, gzip; q=1"]))
    assert not any(map(accepts_gzip, ["", "br", "gzip;q=0", "*, gzip; q=0.0", "x-gzipped"]))


def test_work_past_its_deadline_is_dropped(production_server, keyed_client, varied_sentences):
    before = processed(keyed_client)
    with stopped_workers(production_server):
        occupy_the_stopped_worker(keyed_client)
        for body in ({"sentences": varied_sentences}, SMALL):
            reply = keyed_client.post("/v1/parse", json=body, headers={"X-Request-Timeout": "0.1"})
            assert error_of(reply, 504)["code"] == "deadline_exceeded"
        wait_until(lambda: metric(keyed_client, "ccg_bucket_sentences", "1-10") == 0)
    assert keyed_client.post("/v1/parse", json=SMALL).status_code == 200
    assert processed(keyed_client) == before + 1


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "soon"])
def test_a_senseless_deadline_is_refused(client, seconds):
    reply = client.post("/v1/parse", json=SMALL, headers={"X-Request-Timeout": seconds})
    assert error_of(reply, 422)["field"] == "X-Request-Timeout"


def test_work_for_a_departed_client_is_dropped(production_server, keyed_client, varied_sentences):
    before = processed(keyed_client), metric(keyed_client, "ccg_rejections_total", "client_gone")
    body = json.dumps({"sentences": varied_sentences}).encode()
    with stopped_workers(production_server):
        occupy_the_stopped_worker(keyed_client)
        with open_post(keyed_client, "/v1/parse", f"Content-Length: {len(body)}") as connection:
            connection.sendall(body)
            wait_until(lambda: metric(keyed_client, "ccg_queued_words"))
        wait_until(lambda: not metric(keyed_client, "ccg_queued_words"))
    assert keyed_client.post("/v1/parse", json=SMALL).status_code == 200
    assert processed(keyed_client) == before[0] + 1
    assert metric(keyed_client, "ccg_rejections_total", "client_gone") == before[1] + 1


def test_open_requests_are_limited_and_a_stalled_upload_gives_up_its_place(keyed_client):
    with ExitStack() as stack:
        for _ in range(4):
            stack.enter_context(open_post(keyed_client, "/v1/parse", "Content-Length: 9"))
        wait_until(lambda: metric(keyed_client, "ccg_open_requests") == 4)
        assert "4 requests are open" in error_of(keyed_client.post("/v1/parse", json=SMALL), 429)["message"]
    wait_until(lambda: metric(keyed_client, "ccg_open_requests") == 0)
    with open_post(keyed_client, "/v1/parse", "Content-Length: 9", "X-Request-Timeout: 0.05") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 504")


@pytest.mark.parametrize("word", [",", "and", ", and", "(", '"', "\x01", "\u202e\u0301"])
def test_the_longest_sentence_of_one_awkward_word_is_answered(keyed_client, word):
    tokens = (word.split(" ") * 250)[:250]
    (sentence,) = keyed_client.post("/v1/parse", json={"tokens": [tokens]}).json()["sentences"]
    assert sentence["status"] in ("parsed", "fragments")
    assert (sentence["words"], len(sentence["categories"])) == (tokens, 250)


@pytest.mark.parametrize("unit", ["a", "é", "a-", ",", "word ", "\x00"])
def test_a_megabyte_with_no_full_stop_gets_a_bounded_answer(keyed_client, unit):
    text = unit * (2**20 // len(unit.encode()))
    reply = keyed_client.post("/v1/parse?fields=status,reason,categories", content=text, headers=PLAIN)
    assert all(s["status"] == "too_long" and s["reason"] for s in reply.json()["sentences"])
    assert len(reply.content) < 300


def test_a_monstrous_word_costs_only_its_own_sentence(keyed_client, parser):
    fits, too_long = (["Owls", "hunt", "m" * size] for size in (MAX_WORD_BYTES, MAX_WORD_BYTES + 1))
    tokens = [too_long, fits, [], ["a"] * 300, too_long, ["Mice", "run"]]
    found = keyed_client.post("/v1/parse", json={"tokens": tokens}).json()["sentences"]
    assert [s["status"] == "too_long" for s in found] == [True, False, False, True, True, False]
    assert found == [parser.parse(tokens=[words])[0].to_dict() for words in tokens]
    for name, format in FORMATS.items():
        reply = keyed_client.post("/v1/parse", json={"tokens": tokens, "format": name})
        assert reply.status_code == 200 and reply.content.endswith(format.ending)
        assert reply.content.count(b"Mice") >= 1


def test_running_text_has_the_same_limit_on_sentences(client):
    error = error_of(client.post("/v1/parse", json={"text": "Go on. " * 1001}), 413)
    assert error["message"] == "text has 1,001 sentences, and the limit is 1,000"


def test_headers_have_a_limit(client):
    with socket.create_connection((client.base_url.host, client.base_url.port), timeout=60) as connection:
        connection.sendall(b"GET /health/live HTTP/1.1\r\nCookie: ".ljust(MAX_HEAD_BYTES + 1, b"a"))
        assert b"headers are larger than the limit" in connection.recv(1000)


def test_the_log_is_json_with_request_ids_and_no_text(production_server, keyed_client):
    given = keyed_client.post("/v1/parse", json={"text": "Quokkas hunt."}, headers={"X-Request-Id": "mine-1"})
    made = keyed_client.post("/v1/parse?Quokkas=1", json={"Quokkas": 1}, headers={"X-Request-Id": "a b"})
    assert given.headers["x-request-id"] == "mine-1"
    production_server.wait_for(f'"{made.headers["x-request-id"]}"')
    by_id = {line.get("request_id"): line for line in map(json.loads, production_server.log)}
    assert (by_id["mine-1"]["status"], by_id["mine-1"]["path"]) == (200, "/v1/parse")
    assert by_id[made.headers["x-request-id"]]["code"] == "invalid_request"
    assert not any("Quokkas" in line or "a key for tests" in line for line in production_server.log)


def test_nothing_is_kept_in_shared_memory(production_server, keyed_client):
    assert keyed_client.post("/v1/parse", json=SMALL).status_code == 200
    for pid in [production_server.process.pid, *(child.pid for child in production_server.children())]:
        if not os.path.exists(maps := f"/proc/{pid}/maps"):
            pytest.skip("needs /proc")
        assert "/dev/shm" not in Path(maps).read_text()

import asyncio
import gzip
import json
import random
import zlib

from serving import SMALL, chunk, error_of, metric, open_post, reply_on, stopped_workers, wait_until

from ccgserve.lines import read_lines

PATH = "/v1/parse/stream"
CHUNKED = "Transfer-Encoding: chunked"


def line_of(document):
    return json.dumps(document).encode() + b"\n"


def answers(client, body, **options):
    reply = client.post(PATH, content=body, **options)
    assert (reply.status_code, reply.headers["content-type"]) == (200, "application/x-ndjson")
    return [json.loads(line) for line in reply.content.split(b"\n")[:-1]]


def test_documents_come_back_in_order_with_their_ids(client, parser, varied_sentences):
    documents = [{"id": "long", "sentences": varied_sentences}, {"id": 2**70, "tokens": [["Owls", "hunt"]]}]
    documents += [{"id": i, "text": text} for i, text in enumerate(["", *varied_sentences[:50]])]
    documents += [{"text": "No id.\u2028Here.", "fields": ["words"]}]
    assert answers(client, b"".join(map(line_of, documents))) == [
        {"id": given.pop("id", None), "sentences": [s.to_dict() for s in parser.parse(**given)]}
        for given in documents
    ]


def test_a_file_as_people_save_it(client, parser):
    body = '\ufeff{"id": 1, "text": "Owls hunt."}\r\n\r\n  \n{"id": 2, "text": "Mice run."}'.encode()
    assert answers(client, (bytes([byte]) for byte in body), params={"format": "auto"}) == [
        {"id": 1, "output": parser.render("Owls hunt.", format="auto")},
        {"id": 2, "output": parser.render("Mice run.", format="auto")},
    ]
    assert answers(client, b"") == []


def test_a_bad_line_gets_its_own_error_and_spares_the_rest(client):
    lines = [
        b"Owls hunt.\n",
        line_of({"id": "a", "text": 3}),
        b'{"id": "b", "text": "\xff"}\n',
        line_of({"id": "c", "text": "a" * 500_000}),
        line_of({"id": "d", "text": "Go on. " * 1001}),
        line_of({"id": [], **SMALL}),
        line_of({"id": "e", **SMALL}),
    ]
    *refused, last = answers(client, b"".join(lines))
    assert [(r["line"], r["id"], r["error"]["code"], r["error"]["field"]) for r in refused] == [
        (1, None, "invalid_request", "body"),
        (2, "a", "invalid_request", "text"),
        (3, None, "invalid_request", "body"),
        (4, None, "too_large", "body"),
        (5, "d", "too_large", "text"),
        (6, None, "invalid_request", "id"),
    ]
    assert (last["id"], len(last["sentences"])) == ("e", 1)
    assert error_of(client.post(f"{PATH}?format=yaml", content=line_of(SMALL)), 422)["field"] == "format"


def test_a_line_may_carry_other_keys_but_not_a_misspelt_option(client):
    others = ["url", "title", "team", "bank", "file", "form", "content", "n_tokens", "sentence_id", "_id", ""]
    misspelt = {"fromat": "format", "Format": "format", "field": "fields", "feilds": "fields", "beem": "beam"}
    misspelt |= {"n_best": "nbest", "lineBreaks": "line_breaks", "abreviation": "abbreviations"}
    lines = [{key: [{}] for key in others}, *({key: 1, "id": key} for key in misspelt)]
    served, *refused = answers(client, b"".join(line_of(SMALL | line) for line in lines))
    assert [served] == answers(client, line_of(SMALL))
    for answer, (key, option) in zip(refused, misspelt.items(), strict=True):
        assert answer["id"] == answer["error"]["field"] == key and option in answer["error"]["message"]
    assert error_of(client.post("/v1/parse", json=SMALL | {"url": ""}), 422)["field"] == "url"


def test_blank_lines_are_counted_though_they_are_skipped_together(client):
    body = gzip.compress(b"\n" * 20_000_000 + b"Owls\n")
    (answer,) = answers(client, body, headers={"Content-Encoding": "gzip"})
    assert answer["line"] == 20_000_001


def test_each_answer_arrives_before_the_next_line_is_sent_even_gzipped(client):
    with open_post(client, PATH, CHUNKED, "Accept-Encoding: gzip", "Expect: 100-continue") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100 Continue")
        connection.sendall(chunk(b"\n"))
        reply, unzip = reply_on(connection), zlib.decompressobj(wbits=31)
        for id in range(3):
            connection.sendall(chunk(line_of({"id": id, **SMALL})))
            assert json.loads(unzip.decompress(reply.read1()))["id"] == id
        connection.sendall(chunk(b""))
        assert (unzip.decompress(reply.read()), unzip.eof) == (b"", True)


def test_a_deadline_applies_to_each_line(production_server, keyed_client):
    with stopped_workers(production_server):
        body = line_of({"id": 1, **SMALL}) + line_of({"id": 2, **SMALL})
        late = answers(keyed_client, body, headers={"X-Request-Timeout": "0.05"})
    assert [(r["id"], r["error"]["code"]) for r in late] == [(i, "deadline_exceeded") for i in (1, 2)]


def test_a_stream_waits_for_room_survives_a_kill_and_says_where_a_drain_stopped_it(launch, connect):
    with (
        launch("--workers", "1", "--max-queued-words", "4") as server,
        connect(server) as client,
        open_post(client, PATH, CHUNKED) as connection,
    ):
        reply = reply_on(connection)
        with stopped_workers(server) as (worker,):
            connection.sendall(chunk(b"".join(line_of({"id": id, **SMALL}) for id in range(5))))
            wait_until(lambda: metric(client, "ccg_queued_words") == 4)
            assert error_of(client.post(PATH, content=line_of(SMALL)), 429)["code"] == "overloaded"
            server.process.terminate()
            server.wait_for("draining")
            worker.kill()
        *served, last = map(json.loads, reply.read().splitlines())
        assert server.process.wait() == 0
    assert [(r["id"], r["sentences"][0]["words"]) for r in served] == [
        (id, ["Owls", "hunt", "."]) for id in (0, 1)
    ]
    assert (last["line"], last["error"]["code"]) == (3, "draining")


def test_lines_do_not_depend_on_where_chunks_end():
    async def lines_of(parts):
        async def chunks():
            for part in parts:
                yield part

        found, number = {}, 0
        async for line, span in read_lines(chunks(), 5):
            found[number], number = line, number + span
        return found

    async def check(draw):
        for _ in range(2000):
            data = bytes(draw.choices(b"abc \n\n", k=draw.randrange(40)))
            cuts = [0, *sorted(draw.choices(range(len(data) + 1), k=6)), len(data)]
            plain = [line.removesuffix(b"\n") for line in data.splitlines(keepends=True)]
            found = await lines_of(data[cuts[i] : cuts[i + 1]] for i in range(7))
            assert (
                found.items() <= {i: line if len(line) <= 5 else None for i, line in enumerate(plain)}.items()
            )
            assert all(i in found for i, line in enumerate(plain) if line.strip())
        assert await lines_of([b"a" + b" \r\n" * 9999 + b"b"]) == {0: b"a \r", 9999: b"b"}

    asyncio.run(check(random.Random(0)))

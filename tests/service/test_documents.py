"""Each of many documents gets what it would get alone."""

import json
import random

import pytest
from serving import error_of

from ccgparse.formats import FORMATS
from ccgserve.by_document import ByDocument


@pytest.mark.slow
@pytest.mark.parametrize("format", ["json", "auto", "xml", "svg"])
@pytest.mark.parametrize("path", ["/v1/parse", "/v1/parse/stream"])
def test_documents_are_answered_as_lines_of_a_stream_are(client, varied_sentences, path, format):
    long = " ".join(varied_sentences[:80])
    for documents in ([], [""], ["", "Owls hunt", " \n", "mice. Zoë ran."], ["", long, "", "Go.", long, ""]):
        lines = "".join(json.dumps({"text": text, "format": format}) + "\n" for text in documents)
        alone = map(json.loads, client.post("/v1/parse/stream", content=lines).content.splitlines())
        found = client.post(path, json={"documents": documents, "format": format}).json()["documents"]
        assert [{"id": None} | document for document in found] == [*alone]


@pytest.mark.slow
def test_the_facts_of_a_document_have_its_index(client):
    body = {"documents": ["Owls hunt.", "We ran. We hid."], "format": "facts"}
    tables = [one["output"] for one in client.post("/v1/parse", json=body, timeout=600).json()["documents"]]
    rows = [[row.split(",")[:3] for row in table.splitlines()[1:]] for table in tables]
    assert rows == [[["1", "0", "hunt"]], [["1", "1", "run"], ["2", "1", "hide"]]]


@pytest.mark.slow
def test_the_format_ud_has_its_own_words_on_every_route(client, parser):
    text = "A well-known owl can't sing. " * 40
    expected = parser.render(text, format="ud")
    assert client.post("/v1/parse", json={"text": text, "format": "ud"}, timeout=600).text == expected
    for path in "/v1/parse", "/v1/parse/stream":
        found = client.post(f"{path}?format=ud", json={"documents": [text, ""]}).json()["documents"]
        assert found == [{"output": expected}, {"output": ""}]


@pytest.mark.slow
def test_what_documents_cannot_be(client):
    for body, status, field in [
        ({"documents": ["Go.", None]}, 422, "documents[1]"),
        ({"documents": ["Go."], "text": "Go."}, 422, "body"),
        ({"documents": ["Go."], "constraints": [None]}, 422, "constraints"),
        ({"documents": [""] * 1001}, 413, "documents"),
        ({"documents": ["Go on. " * 501] * 2}, 413, "documents"),
    ]:
        assert error_of(client.post("/v1/parse", json=body), status)["field"] == field


@pytest.mark.parametrize("format", ["json", "auto"])
def test_the_reply_does_not_depend_on_where_pieces_end_and_is_json_wherever_it_is_cut(format):
    draw, record = random.Random(0), b"1\n" if format == "json" else b"\xff\n"
    for _ in range(300):
        writer = ByDocument(format, gzip=False)
        writer.counts = counts = draw.choices(range(4), k=draw.randrange(6))
        reply, left = writer.opening(b""), sum(counts)
        while left:
            left -= (size := draw.randint(0, left))
            reply += writer([record] * size, 0)
            assert json.loads(reply + writer.closing(b',"line":1'))["line"] == 1
        assert json.loads(reply + writer([], 0) + writer.closing())["documents"] == [
            {"sentences": [1] * n}
            if format == "json"
            else {"output": FORMATS[format].document([record] * n).decode()}
            for n in counts
        ]

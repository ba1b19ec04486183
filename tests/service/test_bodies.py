"""Bodies are read as their headers declare them."""

import gzip
import json

import pytest
from serving import PLAIN, SMALL, error_of

TEXT = "Zoë owns a café."
GZIP = {"Content-Encoding": "gzip"}
STREAM = "/v1/parse/stream"


def bytewise(data):
    return (data[i : i + 1] for i in range(len(data)))


@pytest.mark.parametrize("charset", ["UTF-16", "utf-16be", '"ISO-8859-1"', "windows-1252", "utf-32", "utf8"])
@pytest.mark.parametrize(
    ("path", "kind"), [("/v1/parse", "text/plain"), ("/v1/parse", "application/json"), (STREAM, "text/plain")]
)
def test_a_body_is_decoded_as_declared(client, parser, charset, path, kind):
    text = (
        TEXT
        if (path, kind) == ("/v1/parse", "text/plain")
        else json.dumps({"text": TEXT}, ensure_ascii=False)
    )
    headers = {"Content-Type": f"{kind}; Charset={charset}"}
    reply = client.post(path, content=bytewise(text.encode(charset.strip('"'))), headers=headers)
    assert reply.json()["sentences"] == [s.to_dict() for s in parser.parse(TEXT)]


@pytest.mark.parametrize("charset", ["klingon", "zlib", "rot13", "punycode", "unicode_escape"])
def test_an_unknown_charset_is_refused(client, charset):
    for path in ("/v1/parse", STREAM):
        reply = client.post(path, content=b"a", headers={"Content-Type": f"text/plain; charset={charset}"})
        assert error_of(reply, 415)["field"] == "Content-Type"


def test_bytes_that_are_not_as_declared_are_refused(client):
    reply = client.post(
        "/v1/parse", content=TEXT.encode(), headers={"Content-Type": "text/plain;charset=ascii"}
    )
    assert "not ascii" in error_of(reply, 422)["message"]


@pytest.mark.parametrize("path", ["/v1/parse", STREAM])
def test_a_gzipped_body_is_taken_even_in_several_members(client, path):
    body = json.dumps(SMALL).encode()
    zipped = gzip.compress(body[:5]) + gzip.compress(body[5:])
    for content in (zipped, bytewise(zipped)):
        assert client.post(path, content=content, headers=GZIP).json() == client.post(path, json=SMALL).json()


def test_the_limit_holds_once_a_body_is_inflated(client):
    fits, swells = (gzip.compress(b" " * size) for size in (200_000, 100_000_000))
    assert client.post("/v1/parse", content=fits, headers=GZIP | PLAIN).json()["sentences"] == []
    assert error_of(client.post("/v1/parse", content=swells, headers=GZIP), 413)["code"] == "too_large"


def test_damaged_gzip_and_other_codings_are_named(client):
    zipped = gzip.compress(json.dumps(SMALL).encode() + b"\n")
    for body in (b"plain", zipped[:-3]):
        assert "gzip" in error_of(client.post("/v1/parse", content=body, headers=GZIP), 422)["message"]
    served, last = map(json.loads, client.post(STREAM, content=zipped[:-3], headers=GZIP).text.splitlines())
    assert "sentences" in served and (last["line"], last["error"]["field"]) == (2, "body")
    refused = client.post("/v1/parse", content=zipped, headers={"Content-Encoding": "br"})
    assert error_of(refused, 415)["field"] == "Content-Encoding"
    assert refused.headers["accept-encoding"] == "gzip"


@pytest.mark.parametrize("path", ["/health/live", "/health/ready", "/v1/model", "/", "/docs"])
def test_head_is_get_without_the_body(client, path):
    head, get = client.head(path), client.get(path)
    assert (head.status_code, head.content) == (200, b"")
    assert head.headers["content-length"] == get.headers["content-length"]

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import TypeAdapter
from serving import PLAIN, error_of, scrape

from ccgparse.formats import FIELDS
from ccgserve.result_schemas import Sentence


@pytest.mark.parametrize(
    "given",
    [
        {"text": "“Owls hunt,” said Zoë 🙂. Mice don't."},
        {"text": ""},
        {"sentences": []},
        {"sentences": ["Owls hunt. Mice run.", " ", "word " * 300, 'a "\\\x00\n</script>']},
        {"tokens": [["Owls", "don't", "hunt."], []], "fields": ["words", "pos", "status"]},
    ],
)
def test_the_reply_is_what_the_library_gives(client, parser, given):
    reply = client.post("/v1/parse", json=given)
    assert reply.headers["content-type"] == "application/json"
    assert reply.json() == {
        "model": parser.model_name,
        "sentences": [s.to_dict() for s in parser.parse(**given)],
    }


def test_concurrent_requests_keep_their_own_order(client, parser, varied_sentences):
    requests = [varied_sentences[start::step] for start in range(4) for step in (1, 7, 300)]
    with ThreadPoolExecutor(8) as threads:
        replies = threads.map(
            lambda sentences: client.post("/v1/parse", json={"sentences": sentences}), requests
        )
    for sentences, reply in zip(requests, replies, strict=True):
        assert reply.json()["sentences"] == [s.to_dict() for s in parser.parse(sentences=sentences)]


@pytest.mark.parametrize("format", ["auto", "deps"])
def test_other_formats_are_plain_text(client, parser, format):
    text = "Owls hunt mice. Mice run."
    for reply in (
        client.post("/v1/parse", json={"text": text, "format": format}),
        client.post("/v1/parse", content=text, headers=PLAIN, params={"format": format}),
    ):
        assert reply.headers["content-type"].startswith("text/plain")
        assert reply.text == parser.render(text, format=format)


def test_a_byte_order_mark_is_ignored(client):
    for body, headers in (("Café", PLAIN), ('{"text": "Café"}', {})):
        reply = client.post(
            "/v1/parse?fields=words,offsets", content=body.encode("utf-8-sig"), headers=headers
        )
        assert reply.json()["sentences"] == [{"words": ["Café"], "offsets": [[0, 4]]}]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (b"", "body"),
        (b"Owls hunt.", "body"),
        (b"[]", "body"),
        (b"{}", "body"),
        (b'{"text": "a", "sentences": ["a"]}', "body"),
        (b'{"text": "\\ud800"}', "body"),
        (b'{"text": "\xff"}', "body"),
        pytest.param(b'{"tokens": ' + b"[" * 5000, "body", id="deep"),
        (b'{"text": 3}', "text"),
        (b'{"txt": "a"}', "txt"),
        (b'{"sentences": "a"}', "sentences"),
        (b'{"sentences": ["a", null]}', "sentences[1]"),
        (b'{"tokens": ["a"]}', "tokens[0]"),
        (b'{"tokens": [["a"], ["b", ""]]}', "tokens[1][1]"),
        (b'{"text": "a", "format": "yaml"}', "format"),
        (b'{"text": "a", "fields": ["colour"]}', "fields"),
        (b'{"text": "a", "fields": []}', "fields"),
        (b'{"text": "a", "format": "auto", "fields": ["words"]}', "fields"),
    ],
)
def test_a_malformed_request_names_its_field(client, body, field):
    error = error_of(client.post("/v1/parse", content=body), 422)
    assert (error["code"], error["field"]) == ("invalid_request", field)
    assert error["message"].startswith(f"{field}: ")


def test_malformed_plain_text_and_query_options(client):
    assert (
        "not UTF-8" in error_of(client.post("/v1/parse", content=b"caf\xe9", headers=PLAIN), 422)["message"]
    )
    assert error_of(client.post("/v1/parse?colour=red", json={"text": "a"}), 422)["field"] == "colour"


def test_too_large_states_the_limit(client):
    for body in (b"a" * 200_001, iter([b"a" * 100_001] * 2)):  # with a length, and chunked
        assert (
            "200,000 bytes" in error_of(client.post("/v1/parse", content=body, headers=PLAIN), 413)["message"]
        )
    assert "1,000" in error_of(client.post("/v1/parse", json={"sentences": ["a"] * 1001}), 413)["message"]
    assert client.post("/v1/parse", content=b"a" * 200_000, headers=PLAIN).status_code == 200


def test_unknown_routes_and_methods_have_the_same_shape(client):
    assert error_of(client.get("/v2/parse"), 404)["code"] == "not_found"
    reply = client.get("/v1/parse")
    assert (error_of(reply, 405)["code"], reply.headers["allow"]) == ("method_not_allowed", "POST")


def test_model_and_health(client, shipped_model):
    model = client.get("/v1/model").json()
    assert (model["model"], model["categories"]) == (shipped_model.name, shipped_model.categories)
    assert model["limits"]["max_sentences"] == 1000  # from the environment
    assert model["workers"] == 2  # the flag wins over the environment
    assert [client.get(path).status_code for path in ("/health/live", "/health/ready", "/docs")] == [200] * 3


def test_metrics_count_sentences_by_status(client):
    before = scrape(client)
    client.post("/v1/parse", json={"sentences": ["The dog ran.", "", ""]})
    client.post("/v1/parse", json={})
    grown = {key: value - before.get(key, 0) for key, value in scrape(client).items()}
    assert (grown["ccg_sentences_total", "parsed"], grown["ccg_sentences_total", "empty"]) == (1, 2)
    assert grown["ccg_words_total", "parsed"] == 4
    assert grown["ccg_requests_total", "200"] == grown["ccg_requests_total", "422"] == 1
    assert grown["ccg_stage_seconds_total", "search"] > 0


def test_the_openapi_document_describes_the_real_request_and_reply(client):
    document = client.get("/openapi.json").json()
    route = document["paths"]["/v1/parse"]["post"]
    assert route["responses"].keys() == {"200", "401", "408", "413", "415", "422", "429", "503", "504"}
    (example,) = route["requestBody"]["content"]["application/json"]["schema"]["examples"]
    assert list(document["components"]["schemas"]["Sentence"]["properties"]) == [*FIELDS, "alternatives"]
    fields = client.get("/v1/model").json()["fields"]
    first, _ = client.post("/v1/parse", json={**example, "fields": fields}).json()["sentences"]
    assert list(first) == fields
    for field, value in first.items():
        TypeAdapter(Sentence.model_fields[field].annotation).validate_json(json.dumps(value), strict=True)

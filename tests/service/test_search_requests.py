"""Search options over HTTP, and the route for lambeq."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest
from serving import error_of, metric, stopped_workers, wait_until

from ccgparse.commands.main import main
from ccgparse.formats import FORMATS

LINES = ["Ada saw the man with the telescope.", "", "Owls hunt mice.", "Bats (and <owls>) fly at dusk."]
CONSTRAINTS = [{"spans": [[2, 7]], "categories": {"0": "N"}}, None, {"spans": [[0, 2], [1, 3]]}, {}]
SEARCHES = {
    "usual": ({}, []),
    "nbest": ({"nbest": 3}, ["--nbest", "3"]),
    "combined": (
        {"decoder": "combined", "roots": ["S[dcl]"], "beam": 1e-5, "constraints": CONSTRAINTS},
        ["--decoder", "combined", "--roots", "S[dcl]", "--beam", "1e-5", "--constraints", "constraints"],
    ),
    "all": (
        {"nbest": 2, "roots": ["S[dcl]", "NP"], "beam": 1e-8, "constraints": CONSTRAINTS},
        ["--nbest", "2", "--roots", "S[dcl],NP", "--beam", "1e-8", "--constraints", "constraints"],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("search", SEARCHES)
def test_every_format_is_the_same_from_the_command_the_api_and_http(
    search, client, parser, shipped_model, tmp_path, monkeypatch, capsys
):
    options, flags = SEARCHES[search]
    command = ["parse", "lines", "--input", "lines", "--model", str(shipped_model.path), "--device", "cpu"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines").write_text("\n".join(LINES))
    (tmp_path / "constraints").write_text("\n".join(map(json.dumps, CONSTRAINTS)))
    for format in FORMATS:
        expected = parser.render(sentences=LINES, format=format, **options)
        assert main([*command, "--format", format, *flags]) == 0
        assert capsys.readouterr().out == expected
        reply = client.post("/v1/parse", json={"sentences": LINES, "format": format, **options})
        if format == "json":
            assert reply.json()["sentences"] == list(map(json.loads, expected.splitlines()))
        else:
            assert reply.text == expected
        if search == "nbest":
            has_best_alone = expected == parser.render(sentences=LINES, format=format)
            assert has_best_alone == (format in ("multitags", "facts"))


def test_options_in_the_query_and_a_sentence_counts_once(client, parser):
    before = metric(client, "ccg_sentences_total", "parsed")
    query = {"nbest": "3", "roots": "S[dcl],NP", "beam": "1e-5"}
    reply = client.post("/v1/parse", params=query, content=LINES[0], headers={"Content-Type": "text/plain"})
    (expected,) = parser.parse(LINES[0], nbest=3, roots=["S[dcl]", "NP"], beam=1e-5)
    assert reply.json()["sentences"] == [expected.to_dict()]
    assert len(expected.alternatives) == 2
    assert metric(client, "ccg_sentences_total", "parsed") == before + 1


@pytest.mark.parametrize(
    ("options", "query", "field", "message"),
    [
        ({"nbest": 51}, "", "nbest", "50"),
        ({"decoder": "beam"}, "", "decoder", "one of astar, cky, combined"),
        ({"decoder": "cky", "nbest": 2}, "", "nbest", "needs the decoder astar"),
        ({}, "nbest=0", "nbest", "from 1 to 50"),
        ({}, "nbest=two", "nbest", "whole number"),
        ({}, "beam=nan", "beam", "above 0"),
        ({"roots": []}, "", "roots", "one or more"),
        ({"roots": ["S/"]}, "", "roots", "S/"),
        ({"roots": ["PP/PP"]}, "", "roots", "this model's roots"),
        ({"constraints": {}}, "", "constraints", "array"),
        ({"constraints": [None]}, "", "constraints", "1 entries for 2 sentences"),
        ({"constraints": [None, 3]}, "", "constraints[1]", "should have keys"),
        ({"constraints": [None, {"spans": [[0, 9]]}]}, "", "constraints[1]", "spans: [0, 9]"),
        ({"constraints": [{"categories": {"x": "N"}}, None]}, "", "constraints[0]", "word index"),
        ({"constraints": [{"categories": {"0": "Q"}}, None]}, "", "constraints[0]", "categories: Q"),
        ({"constraints": [None, {"tag_scores": [{"N": 2}]}]}, "", "constraints[1]", "tag_scores[0]"),
    ],
)
def test_a_bad_option_is_named(client, options, query, field, message):
    for given in ({"text": "Owls hunt. Bats fly."}, {"sentences": ["Owls hunt.", "Bats fly."]}):
        error = error_of(client.post(f"/v1/parse?{query}", json=given | options), 422)
        assert error["field"] == field
        assert message in error["message"]


def test_a_bad_request_fails_no_other(client, parser):
    options = [{}, {"constraints": CONSTRAINTS}, {"constraints": CONSTRAINTS[::-1]}, {"nbest": 2}] * 10
    body = "".join(json.dumps({"sentences": LINES, **own}) + "\n" for own in options)
    answers = map(json.loads, client.post("/v1/parse/stream", content=body).text.splitlines())
    for number, (own, answer) in enumerate(zip(options, answers, strict=True)):
        if number % 4 == 2:
            assert answer["error"]["field"] == "constraints[1]"
        else:
            assert answer["sentences"] == [s.to_dict() for s in parser.parse(sentences=LINES, **own)]


def test_nbest_weighs_more_in_the_queue(production_server, keyed_client):
    def queued_by(nbest):
        with ThreadPoolExecutor(1) as pool, stopped_workers(production_server):
            reply = pool.submit(keyed_client.post, "/v1/parse", json={"sentences": LINES, "nbest": nbest})
            wait_until(lambda: metric(keyed_client, "ccg_queued_words"))
            words = metric(keyed_client, "ccg_queued_words")
        assert reply.result().status_code == 200
        return words

    assert queued_by(50) >= 10 * queued_by(1)
    assert metric(keyed_client, "ccg_queued_words") == 0


def test_the_lambeq_route_refuses_in_plain_text(client, keyed_client):
    replies = [
        client.get("/v1/lambeq"),
        client.get("/v1/lambeq", params={"sentence": "a " * 251}),
        keyed_client.get("/v1/lambeq?sentence=Owls+hunt", headers={"Authorization": "Bearer wrong"}),
    ]
    assert [reply.status_code for reply in replies] == [422, 422, 401]
    assert all(reply.headers["content-type"].startswith("text/plain") for reply in replies)


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("lambeq"), reason="needs lambeq, of the readers extra")
@pytest.mark.filterwarnings("ignore")  # lambeq's own
def test_the_web_parser_of_lambeq(client, monkeypatch):
    from lambeq import WebParseError, WebParser

    monkeypatch.setenv("no_proxy", client.base_url.host)
    web_parser = WebParser()
    web_parser.service_url = str(client.base_url.join("/v1/lambeq"))
    assert web_parser.sentence2tree("Zoë & Ada like owls").text == "Zoë & Ada like owls"
    assert str(web_parser.sentence2diagram("Ada likes the owls").cod) == "s"
    with pytest.raises(WebParseError):
        web_parser.sentence2tree("a " * 251)
    assert web_parser.sentences2trees(["a " * 251], suppress_exceptions=True) == [None]


def test_one_parse_by_its_rank(client):
    body = {"text": "I saw the man with the telescope.", "nbest": 3, "format": "auto"}
    every = client.post("/v1/parse", json=body).text.splitlines()[1::2]
    chosen = [
        client.post("/v1/parse", json=body | {"rank": rank}).text.splitlines()[1:] for rank in (1, 2, 3, 4)
    ]
    assert chosen == [[tree] for tree in (*every, every[-1])]


def test_the_splitters_options_in_the_body_or_the_query(client):
    text, plain = "Owls hunt\nmice use a trap. Door hinges", {"Content-Type": "text/plain"}
    in_body = client.post("/v1/parse", json={"text": text, "line_breaks": True, "abbreviations": ["trap"]})
    in_query = client.post("/v1/parse?line_breaks=true&abbreviations=trap,x", content=text, headers=plain)
    assert [len(one["words"]) for one in in_body.json()["sentences"]] == [
        2,
        6,
    ] and in_query.text == in_body.text
    for field, value in ("abbreviations", "a b"), ("line_breaks", "perhaps"):
        assert (
            client.post("/v1/parse", params={field: value}, json={"text": text}).json()["error"]["field"]
            == field
        )

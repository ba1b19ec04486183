"""Choosing a decoder over HTTP."""

import json
import shutil
import subprocess
import sys

import pytest
from serving import PLAIN, SMALL, error_of, metric

from benchmarks.server import Server
from ccgparse.client import Client
from ccgparse.decoders.forests.model import parse_model_path

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def text(parser, ambiguous_sentences):
    """A sentence on which astar and combined differ."""
    return next(s for s in ambiguous_sentences if parser.parse(s) != parser.parse(s, decoder="combined"))


def wanted(parser, text, decoder):
    return [sentence.to_dict() for sentence in parser.parse(text, decoder=decoder)]


def test_every_route_takes_a_decoder(client, parser, text):
    model = client.get("/v1/model").json()
    assert (model["decoders"], model["default_decoder"]) == (["astar", "cky", "combined"], "astar")
    assert model["nbest_decoders"] == ["astar"]
    combined = wanted(parser, text, "combined")
    assert (
        client.post("/v1/parse", json={"text": text, "decoder": "combined"}).json()["sentences"] == combined
    )
    assert (
        client.post("/v1/parse?decoder=combined", content=text, headers=PLAIN).json()["sentences"] == combined
    )

    lines = "\n".join(json.dumps({"text": text, "decoder": name}) for name in model["decoders"])
    answers = map(json.loads, client.post("/v1/parse/stream", content=lines).text.splitlines())
    assert [a["sentences"] for a in answers] == [wanted(parser, text, name) for name in model["decoders"]]
    assert (
        client.post("/v1/parse/stream?decoder=combined", json={"text": text}).json()["sentences"] == combined
    )
    assert error_of(client.post("/v1/parse/stream?decoder=cky&nbest=2"), 422)["field"] == "nbest"

    with Client(str(client.base_url), trust_env=False) as remote:
        assert remote.parse(text, decoder="combined") == parser.parse(text, decoder="combined")


def test_the_servers_default_holds_unless_a_request_names_another(launch, connect, parser, text):
    with launch("--workers", "1", env={"CCGSERVE_DECODER": "combined"}) as server, connect(server) as client:
        assert client.get("/v1/model").json()["default_decoder"] == "combined"
        for options, decoder in [({}, "combined"), ({"decoder": "astar"}, "astar")]:
            reply = client.post("/v1/parse", json={"text": text, **options})
            assert reply.json()["sentences"] == wanted(parser, text, decoder)
        tree = client.get("/v1/lambeq", params={"sentence": text}).text
        assert tree == parser.render(text, format="lambeq", decoder="combined")
        assert "astar" in error_of(client.post("/v1/parse", json={**SMALL, "nbest": 2}), 422)["message"]
        assert client.post("/v1/parse", json={**SMALL, "nbest": 2, "decoder": "astar"}).status_code == 200


def test_a_missing_or_damaged_parse_model_harms_no_worker(bare_model, connect, parser):
    combined = {**SMALL, "decoder": "combined"}
    path = parse_model_path(bare_model, "combined")
    with (
        Server("--model", str(bare_model), "--device=cpu", "--workers=1") as server,
        connect(server) as client,
    ):
        workers = server.children()
        assert client.get("/v1/model").json()["decoders"] == ["astar", "cky"]
        error = error_of(client.post("/v1/parse", json=combined), 422)
        assert error["field"] == "decoder" and "needs a parse model" in error["message"]

        path.parent.mkdir()
        path.write_bytes(b"cut short")
        for _ in range(2):
            error = error_of(client.post("/v1/parse", json=combined), 500)
            assert error["field"] == "decoder" and "is damaged" in error["message"]

        assert client.post("/v1/parse", json={**SMALL, "decoder": "cky"}).status_code == 200
        assert client.post("/v1/parse", json=SMALL).status_code == 200
        assert server.children() == workers

        # Found good at first, and damaged before the next worker reads it.
        shutil.copy(path, parse_model_path(bare_model, "cky"))
        workers[0].kill()
        reply = client.post("/v1/parse", json={**SMALL, "decoder": "cky"})
        assert "is damaged" in error_of(reply, 500)["message"]
        assert metric(client, "ccg_process_restarts_total", "worker") == 1


def test_a_default_that_the_model_cannot_run_stops_the_start(damaged_model):
    command = [sys.executable, "-m", "ccgserve", "--port=0", "--model", damaged_model, "--decoder=combined"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "is damaged" in done.stderr

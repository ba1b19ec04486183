"""JSON of very many values is read in another process, and answered as any other."""

import json

import pytest
from serving import SMALL, error_of, wait_until

pytestmark = pytest.mark.slow

# Many values, and little to parse.
MANY = {
    "tokens": [["Owls", "hunt", "mice"], ["Mice", "run"]] * 150,
    "constraints": [{"spans": [[0, 2]] * 200}, None] * 150,
}


@pytest.fixture(scope="module")
def server(launch):
    with launch("--workers", "1") as started:
        yield started


@pytest.fixture
def client(server, connect):
    with connect(server) as connected:
        yield connected


def test_only_such_requests_start_it_or_wait_for_it_and_it_is_replaced(server, client, parser):
    assert client.post("/v1/parse", json={"text": " " * 1_000_000}).json()["sentences"] == []
    assert not server.children("reader")
    expected = [*map(json.loads, parser.render(**MANY, format="json").splitlines())]
    assert client.post("/v1/parse", json=MANY).json()["sentences"] == expected

    (reader,) = server.children("reader")
    reader.suspend()
    assert client.post("/v1/parse", json=MANY, headers={"X-Request-Timeout": "0.2"}).status_code == 504
    assert client.post("/v1/parse", json=SMALL).status_code == 200
    reader.kill()
    wait_until(lambda: not reader.is_running())
    line = client.post("/v1/parse/stream", json=MANY | {"id": 7, "other": [[]]}).json()
    assert line == {"id": 7, "sentences": expected}


def test_its_faults_are_named(client):
    for fault, field in [
        ({"tokens": [*MANY["tokens"][:-1], [1]]}, "tokens[299][0]"),
        ({"constraints": [*MANY["constraints"][:-1], {"spans": [[0, 9]]}]}, "constraints[299]"),
        ({"constraints": MANY["constraints"][:-1]}, "constraints"),
        ({"format": "yaml"}, "format"),
    ]:
        assert error_of(client.post("/v1/parse", json=MANY | fault), 422)["field"] == field
        line = client.post("/v1/parse/stream", json=MANY | fault | {"id": 7}).json()
        assert (line["id"], line["error"]["field"]) == (7, field)

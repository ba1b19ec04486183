import pytest

from benchmarks.server import Server
from ccgparse.client import ServerError
from ccgparse.decoders.options import Constraints

KEY = "clé for tests"


@pytest.fixture(scope="module")
def url(shipped_model, parser):
    """Limits so low that batches are refused as too large, and as too many at once."""
    limits = ["--max-sentences", "100", "--max-open-requests", "2"]
    options = ["--model", str(shipped_model.path), "--device", "cpu", "--workers", "1", *limits]
    with Server(*options, env={"CCGSERVE_API_KEY": KEY}) as server:
        yield server.url


def readings(results):
    return [(one.status, one.words, one.offsets, one.categories, one.dependencies) for one in results]


def test_results_are_those_of_the_local_parser(url, open_client, parser, varied_sentences):
    client = open_client(url, key=KEY, batch_size=110)
    for given in (
        {"sentences": ["", *varied_sentences]},
        {"sentences": []},
        {"tokens": [("Owls", "hunt"), []]},
        {"text": "“Owls” hunt mice. Birds sing."},
    ):
        assert readings(client.parse(**given)) == readings(parser.parse(**given))


def test_documents_come_back_one_by_one_from_any_batches(url, open_client, parser, varied_sentences):
    client = open_client(url, key=KEY, batch_size=150)
    documents = ["", *["Owls hunt. Mice run."] * 70, "", " ".join(varied_sentences[:30]), ""]
    found = client.parse(documents=iter(documents))
    assert [*map(readings, found)] == [readings(parser.parse(text)) for text in documents]
    rendered = client.render(documents=documents[:3], format="auto")
    assert rendered == [parser.render(text, format="auto") for text in documents[:3]]
    with pytest.raises(ServerError, match=r"^documents\[200\]"):
        client.parse(documents=[""] * 200 + [4])


def test_search_options_pass_through(url, open_client, parser):
    given = {
        "sentences": ["I saw the man with the telescope."] * 3,
        "constraints": [None, Constraints(categories={0: "N"}, spans=[(2, 7)]), {"categories": {3: "N"}}],
        "nbest": 3,
        "roots": ["S[dcl]"],
        "beam": 1e-5,
        "fields": ["words", "categories", "dependencies", "tree", "ud"],
    }
    client = open_client(url, key=KEY, batch_size=2)
    results = client.parse(**given)
    assert results == parser.parse(**given)
    assert results[0].alternatives
    assert results[1].categories[0] == "N"
    with pytest.raises(ServerError, match=r"constraints\[2\]"):
        client.parse(sentences=["a", "b", "c"], constraints=[None, None, {"spans": [(0, 9)]}])


def test_render_numbers_the_whole_input(url, open_client, parser):
    client = open_client(url, key=KEY, batch_size=1)
    given = {"sentences": ["Owls hunt.", "Crème melts."], "format": "auto"}
    assert client.render(**given) == parser.render(**given)
    assert client.model()["model"] == parser.model_name


def test_errors_are_the_servers_and_count_in_the_whole_input(url, open_client):
    with pytest.raises(ServerError, match="needs its key") as raised:
        open_client(url).parse("Owls hunt.")
    assert (raised.value.status, raised.value.code) == (401, "unauthorized")
    client = open_client(url, key=KEY, batch_size=2)
    with pytest.raises(ServerError, match=r"^sentences\[3\]: .*string") as raised:
        client.parse(sentences=["a", "b", "c", 4])
    assert raised.value.field == "sentences[3]"
    with pytest.raises(ServerError, match="unknown field 'colour'"):
        client.parse("a", fields=["colour"])
    with pytest.raises(ServerError, match="100") as raised:
        client.parse("Owls hunt. " * 101)
    assert raised.value.status == 413

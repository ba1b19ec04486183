import pytest
from pydantic import TypeAdapter
from serving import error_of

from ccgparse import Entity
from ccgparse.client import Client
from ccgserve.result_schemas import Sentence

pytestmark = pytest.mark.slow

REQUEST = {"text": "We saw Mary Smith.", "fields": ["entities"]}


def test_a_model_with_entities(launch, connect, entity_model):
    with launch("--workers", "1", "--model", str(entity_model)) as server, connect(server) as http:
        model = http.get("/v1/model").json()
        assert "entities" in model["fields"] and model["entity_labels"] == ["CARDINAL", "PERSON"]
        (sentence,) = http.post("/v1/parse", json=REQUEST).json()["sentences"]
        assert sentence == {"entities": [{"label": "PERSON", "start": 2, "end": 4}]}
        TypeAdapter(Sentence.model_fields["entities"].annotation).validate_python(sentence["entities"])
        with Client(server.url, trust_env=False) as client:
            assert client.parse(**REQUEST)[0].entities == [Entity("PERSON", 2, 4)]


def test_a_model_without_them(launch, connect, model_without_entities):
    with launch("--workers", "1", "--model", str(model_without_entities)) as server, connect(server) as http:
        model = http.get("/v1/model").json()
        assert "entities" not in model["fields"] and model["entity_labels"] == []
        error = error_of(http.post("/v1/parse", json=REQUEST), 422)
        assert error["field"] == "fields" and "needs entity tags" in error["message"]

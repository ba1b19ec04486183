"""What is derived from the fields' descriptions agrees with what is written."""

import json
from pathlib import Path

import pyarrow as pa
import pytest
from pydantic import TypeAdapter

from ccgparse import Entity, InputError, Sentence, arrow_schema
from ccgparse.formats import FIELDS
from ccgserve import result_schemas

SENTENCES = ["Ada did not give up, and paid Tom in Kent.", "", "a " * 251]


def test_the_arrow_schema_holds_every_value(parser):
    fields = [name for name in reversed(FIELDS) if name != "tree"]
    rows = [one.to_dict() for one in parser.parse(sentences=SENTENCES, fields=fields, nbest=2)]
    table = pa.Table.from_pylist(rows, arrow_schema(fields, nbest=2))
    assert (table.column_names, table.to_pylist()) == (list(rows[0]), rows)


def test_the_usual_arrow_schema_types_an_empty_result(parser):
    (empty,) = parser.parse(sentences=[""])
    assert arrow_schema().names == list(empty.to_dict())
    assert arrow_schema().field("words").type == pa.list_(pa.string())


@pytest.mark.parametrize(("fields", "message"), [(["tree"], "tree"), (["wrods"], "wrods"), ("pos", "list")])
def test_fields_with_no_arrow_type_are_named(fields, message):
    with pytest.raises(InputError, match=message):
        arrow_schema(fields)


def test_the_openapi_models_hold_every_value(parser):
    for result in parser.parse(sentences=SENTENCES, fields=list(FIELDS)):
        for name, value in result.to_dict().items():
            adapter = TypeAdapter(result_schemas.Sentence.model_fields[name].annotation)
            model = adapter.validate_json(json.dumps(value), strict=True)
            assert adapter.dump_python(model, mode="json", exclude_unset=True) == value


def test_keys_of_a_newer_server_are_left_out():
    record = b'{"entities":[{"label":"GPE","sure":true,"start":1,"end":2}],"more":1}'
    assert Sentence(record).entities == [Entity("GPE", 1, 2)]


@pytest.mark.parametrize("nbest", [1, 3])
def test_no_word_is_taken_for_the_start_of_a_tree_or_an_alternative(parser, nbest):
    words = [",", "tree", ',"tree":', ',"alternatives":[', ',{"status":', "]}\n", "hunt"]
    (usual,) = parser.parse(tokens=[words], nbest=nbest)
    (named,) = parser.parse(tokens=[words], nbest=nbest, fields=["tree"])
    assert usual.to_dict() == json.loads(parser.render(tokens=[words], nbest=nbest, format="json"))
    assert [one.tree for one in (usual, *usual.alternatives)] == [
        one.tree for one in (named, *named.alternatives)
    ]
    assert len(usual.alternatives) == nbest - 1


def test_the_formats_page_lists_every_field():
    page = (Path(__file__).parents[2] / "docs/formats.md").read_text("utf-8")
    keys = " ".join(line.split("|")[1] for line in page.splitlines() if line.startswith("| `"))
    assert [name for name in FIELDS if f"`{name}`" not in keys] == []

import re

import pytest

from ccgparse import Entity, ModelError, Parser

TEXT = "Yesterday, Mary Smith sold 12 owls to John."
ENTITIES = [Entity("PERSON", 2, 4), Entity("CARDINAL", 5, 6), Entity("PERSON", 8, 9)]


@pytest.fixture(scope="module")
def finder(entity_model):
    with Parser.load(entity_model, device="cpu") as loaded:
        yield loaded


def test_entities_come_only_when_they_are_asked_for(finder):
    sentences = [TEXT, "", "Mary " * 251, "The owls hunt.", "Mary saw " + "X" * 5000, TEXT]
    results = finder.parse(sentences=sentences, fields=["entities"])
    assert [result.entities for result in results] == [ENTITIES, [], [], [], [], ENTITIES]
    with pytest.raises(AttributeError, match="entities was not asked for"):
        _ = finder.parse(TEXT)[0].entities


@pytest.mark.parametrize(
    "options",
    [{"nbest": 3}, {"decoder": "cky"}, {"beam": 1e-7}, {"constraints": [{"spans": [[2, 4], [3, 5]]}]}],
    ids=["nbest", "cky", "beam", "fragments"],
)
def test_every_parse_of_every_search_has_them(finder, options):
    (best,) = finder.parse(TEXT, fields=["entities", "tree"], **options)
    assert all(parse.entities == ENTITIES for parse in (best, *best.alternatives))


def test_xml_has_them_if_the_model_does(finder, model_without_entities):
    filled = finder.render(TEXT, format="xml")
    assert re.findall(r'word="(\w+)"[^>]* entity="I-PER"', filled) == ["Mary", "Smith", "John"]
    with Parser.load(model_without_entities, device="cpu") as plain:
        assert plain.render(TEXT, format="xml") == filled.replace("I-PER", "O")
        with pytest.raises(ModelError, match="needs entity tags"):
            plain.parse(TEXT, fields=["entities"])

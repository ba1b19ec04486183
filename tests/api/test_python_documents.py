"""Many documents in one call, and parsers in other processes."""

import itertools
import multiprocessing
import pickle
import random

import pytest

from ccgparse import InputError, Parser

# What could run on into the next document, or shift its offsets.
EDGES = ["", " ", "\r", "\n", "\0", "\ufeff", '"', "(", "Dr.", "1.", "a)", "-", "é😀", "and", "Go.", "U.S."]


@pytest.mark.parametrize("options", [{}, {"line_breaks": True, "abbreviations": ["go"]}])
def test_each_document_gets_what_it_would_get_alone(parser, varied_sentences, options):
    draw = random.Random(0)
    parts = [*EDGES * 4, *varied_sentences[:20]]
    documents = [draw.choice(["", " "]).join(draw.choices(parts, k=draw.randrange(4))) for _ in range(700)]
    found = parser.parse(documents=documents, **options)
    assert found == [parser.parse(text, **options) for text in documents]
    assert [] in found and max(map(len, found)) > 1


def test_documents_are_read_lazily_and_rendered_apart(parser):
    assert len(next(parser.stream(documents=itertools.repeat("Owls hunt. Mice run.")))) == 2
    documents = ["Owls hunt.", "", "Go. Run."]
    assert parser.render(documents=documents, format="xml") == [
        parser.render(text, format="xml") for text in documents
    ]
    assert parser.parse(documents=[]) == []


@pytest.mark.parametrize(
    "given", [{"documents": "Go."}, {"documents": [None]}, {"documents": [], "constraints": []}]
)
def test_what_documents_cannot_be(parser, given):
    with pytest.raises(InputError, match="documents"):
        parser.parse(**given)


@pytest.mark.slow
def test_a_parser_is_pickled_as_its_settings(parser, shipped_model, monkeypatch, tmp_path):
    documents = ["", "Owls hunt. " * 600, "Go."]
    monkeypatch.chdir(shipped_model.path.parent)
    with Parser.load(shipped_model.path.name, device="cpu", workers=1) as pooled:
        data = pickle.dumps(pooled)
    monkeypatch.chdir(tmp_path)
    with pickle.loads(data) as copy:
        assert len(data) < 1000 and pickle.dumps(copy) == data
        assert copy.parse(documents=documents) == parser.parse(documents=documents)
    with multiprocessing.get_context("spawn").Pool(1) as processes:
        assert processes.map(parser.parse, ["Owls hunt."]) == [parser.parse("Owls hunt.")]

"""Sets spaCy's own attributes on a document that lacks them."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from ccgparse.results.sentence import Sentence


class _Row(NamedTuple):
    """A token's attributes, by spaCy's names."""

    TAG: str
    LEMMA: str
    POS: str
    MORPH: str
    DEP: str
    HEAD: int  # an index into the document


def find_sentences(doc: Doc) -> None:
    """Break where our splitter does, unless that is inside one of spaCy's tokens."""
    from ccgparse.text.splitter import split_text

    batch = split_text(doc.text)
    firsts = batch.sentence_bounds[1:-1]
    token_starts = doc.to_array("IDX").astype(np.int64)
    tokens = np.searchsorted(token_starts, batch.offsets[firsts, 0], "right") - 1
    is_start = np.full(len(doc), -1, np.int64)
    is_start[0] = is_start[tokens[token_starts[tokens] >= batch.offsets[firsts - 1, 1]]] = 1
    doc.from_array(["SENT_START"], is_start.view(np.uint64))


def fill_tokens(doc: Doc, sentences: Sequence[tuple[Span, "Sentence"]], has_ud: bool) -> None:
    """All at once, since setting one token's head makes spaCy walk its tree again."""
    names = _Row._fields if has_ud else ("TAG", "LEMMA")
    if not (lacking := [name for name in names if not doc.has_annotation(name)]):
        return
    rows = [row for span, result in sentences for row in _rows(span, result, has_ud)]
    columns = dict(zip(_Row._fields, zip(*rows, strict=True), strict=True))
    array = np.empty((len(lacking), len(doc)), np.uint64)
    for values, name in zip(array, lacking, strict=True):
        if name == "HEAD":
            values.view(np.int64)[:] = columns[name] - np.arange(len(doc))
        else:
            store = doc.vocab.morphology if name == "MORPH" else doc.vocab.strings
            values[:] = [*map(store.add, columns[name])]
    doc.from_array(lacking, array.T)


def _rows(span: Span, result: "Sentence", has_ud: bool) -> Iterator[_Row]:
    """spaCy reads sentence breaks off the trees, so a sentence with no parse gets a flat one."""
    places = [token.i for token in span if not token.is_space]
    last = places[0] if places else span.start
    flat = [("X", "", 0 if i else None, "dep") for i in range(len(places))]
    tree = [word[:4] for word in result.ud] if has_ud and result.ud else flat
    words = zip(result.pos or repeat(""), result.lemmas or repeat(""), tree, strict=False)
    for token in span:
        if token.is_space:  # as spaCy's own pipelines label it
            row = _Row("_SP", token.text, "SPACE", "", "dep", last)
        else:
            tag, lemma, (upos, features, head, relation) = next(words)
            last = token.i
            row = _Row(tag, lemma, upos, features, relation, last if head is None else places[head])
        yield row._replace(DEP="ROOT") if token.i == row.HEAD else row

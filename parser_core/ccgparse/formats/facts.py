"""A table of CSV with a row for each verb, for a spreadsheet, pandas or DuckDB."""

from collections.abc import Iterator, Sequence

from ccgparse.derivations.analysis import PREDICATES
from ccgparse.english.circumstances import Kind
from ccgparse.formats.parts.columns import Columns, by_columns
from ccgparse.formats.parts.escaping import csv_cell
from ccgparse.formats.parts.predicate_json import STANCES, lemmas_and_modals
from ccgparse.formats.writer import CSV, NUMBER, Format, encoded
from ccgparse.model.scores import POS
from ccgparse.results.sentence import spaced
from ccgparse.semantics.predicates.tables import DeepRole, Part, Predicates

_HEADER = b"sentence,id,lemma,subject,object,other,negated,modal,stance,source\n"
_SUBJECT, _OBJECT, _OTHER, _SOURCE = range(4)
_CELLS = {DeepRole.SUBJECT: _SUBJECT, DeepRole.OBJECT: _OBJECT}


def _records(columns: Columns) -> Iterator[str]:
    found: Predicates = columns.found[PREDICATES]
    rows: list[list[str]] = [[] for _ in range(columns.batch.n_sentences)]
    verbs = (column.tolist() for column in (found.verbs.sentence, found.verbs.is_negated, found.verbs.stance))
    for sentence, is_negated, stance, lemma, modal, phrases in zip(
        *verbs, *lemmas_and_modals(columns.analysis), _phrases(columns, found), strict=True
    ):
        *named, source = map("; ".join, phrases)
        cells = (lemma, *named, "true" if is_negated else "false", modal or "", STANCES[stance], source)
        rows[sentence].append(f"{NUMBER},,{','.join(map(csv_cell, cells))}\n")
    return map("".join, rows)


def _phrases(columns: Columns, found: Predicates) -> list[list[list[str]]]:
    """For each verb, those of each of its cells."""
    cells: list[list[list[str]]] = [[[], [], [], []] for _ in found.lemmas]
    offsets = columns.batch.offsets.tolist()
    firsts = columns.batch.sentence_bounds[found.verbs.sentence].tolist()
    for verb, part, _, label, *places in zip(*(column.tolist() for column in found.phrases), strict=True):
        own, before = (slice(firsts[verb] + a, firsts[verb] + b) for a, b in (places[:2], places[2:]))
        text = spaced(found.words[own], offsets[own])
        cell = _SOURCE if part == Part.SOURCE else _OTHER if part else _CELLS.get(label, _OTHER)
        if cell == _OTHER:
            name = (Kind if part == Part.MODIFIER else DeepRole)(label).name.lower()
            text = " ".join([f"{name}:", *found.words[before], text])
        cells[verb][cell].append(text)
    return cells


def _with_id(id: str | int, records: Sequence[bytes]) -> list[bytes]:
    start = encoded(f"{NUMBER},")
    cell = (str(id) if isinstance(id, int) else csv_cell(id)).encode(errors="backslashreplace")
    return [record.replace(start, start + cell) for record in records]


FORMAT = Format(
    CSV,
    by_columns(_records),
    merge=lambda records: records[0],
    preface=_HEADER,
    is_numbered=True,
    is_quick=True,
    requires=(POS,),
    reads=(PREDICATES,),
    with_id=_with_id,
)

"""Says in each result which file, line and document its sentence came from."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from ccgparse.base.errors import CcgError
from ccgparse.formats import FORMATS
from ccgparse.formats.parts.escaping import in_conllu
from ccgparse.formats.writer import SENTENCE_ID, encoded
from ccgparse.reading.records import Record
from ccgparse.reading.surface import restored

Origin = dict[str, str | int | None]
ORIGIN_KEYS = ("file", "line", "id")
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _in_json(origin: Origin, results: Sequence[bytes]) -> list[bytes]:
    start = _to_json(origin)[:-1].encode(errors="backslashreplace")
    return [b"%b,%b" % (start, result[1:]) for result in results]


def _in_facts(origin: Origin, results: Sequence[bytes]) -> list[bytes]:
    """A document with no id is named by its file and line."""
    place = ":".join(str(value) for key, value in origin.items() if key != "id")
    return FORMATS["facts"].with_id(place if origin["id"] is None else origin["id"], results)


def _in_ud(origin: Origin, results: Sequence[bytes]) -> list[bytes]:
    known = ((key, value) for key, value in origin.items() if value is not None)
    comments = "".join(f"# source_{key} = {in_conllu(str(value))}\n" for key, value in known)
    before, after = encoded(SENTENCE_ID), comments.encode(errors="backslashreplace") + encoded(SENTENCE_ID)
    return [result.replace(before, after) for result in results]


# The formats that have a place for an origin. Each function puts one into the results of one document.
ORIGIN_WRITERS: dict[str, Callable[[Origin, Sequence[bytes]], list[bytes]]] = {
    "json": _in_json,
    "facts": _in_facts,
    "ud": _in_ud,
}


def with_origins(
    format: str, origins: Sequence[Record], results: Sequence[bytes], keys: Sequence[str] = ORIGIN_KEYS
) -> list[bytes]:
    """`origins` has the record in which each sentence starts."""
    write = ORIGIN_WRITERS[format]
    placed = [one for origin, own in _documents(origins, results, keys) for one in write(origin, own)]
    if format != "ud":
        return placed
    pairs = zip(origins, placed, strict=True)
    return [restored(one, record.surface, record.id) if record.surface else one for record, one in pairs]


def index_lines(origins: Sequence[Record], results: Sequence[bytes]) -> Iterator[bytes]:
    """For the other formats: a line of JSON for each result."""
    for origin, own in _documents(origins, results, ORIGIN_KEYS):
        yield f"{_to_json(origin)}\n".encode() * len(own)


def _documents(
    origins: Sequence[Record], results: Sequence[bytes], keys: Sequence[str]
) -> Iterator[tuple[Origin, Sequence[bytes]]]:
    if len(results) != len(origins):  # the engine gives one `error` result for a text that it cannot split
        where = f" that follows {origins[0].file}, line {origins[0].line}" if origins else ""
        raise CcgError(f"the parser failed on the text{where}")
    start = 0
    for values, sentences in groupby(origins, attrgetter(*keys)):
        stop = start + len(list(sentences))
        yield dict(zip(keys, values, strict=True)), results[start:stop]
        start = stop

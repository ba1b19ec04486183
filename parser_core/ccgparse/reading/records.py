"""Reads one input file as a stream of good and bad records, in bounded memory."""

import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import READ_ERRORS, as_text
from ccgparse.corpus.inputs import InputFile

MAX_RECORD = 1 << 24  # characters
_MAX_RUNNING_LINE = 2_000_000_000  # offsets are 32-bit
_STRETCH = 1 << 16
_PARQUET_ROWS = 64
_SURROGATE = re.compile("[\ud800-\udfff]")
_DEFAULT_ID_FIELD = "id"


class Reading(NamedTuple):
    """How records are taken from files."""

    input: str = "text"  # text, lines or tokens
    text_field: str = "text"
    id_field: str | None = None  # None: `id`, where there is one


class Record(NamedTuple):
    """A line or a row, or a stretch of a long one. Running text reads on into the next record."""

    text: str
    file: str
    line: int  # from 1; 0 for a mere paragraph break
    id: str | int | None = None
    start: int = 0  # code points of the same line or row that came before


class Reject(NamedTuple):
    file: str
    line: int
    reason: str


PARAGRAPH_BREAK = Record("\n\n", "", 0)


class FileReader:
    def __init__(self, file: InputFile, reading: Reading) -> None:
        self._file = file
        self._reading = reading
        self._running = reading.input == "text"
        self._line = 1
        self.position = 0  # about how many of the file's bytes have been read

    def __iter__(self) -> Iterator[Record | Reject]:
        with self._file.path.open("rb") as raw:
            try:
                yield from self._rows(raw) if self._file.type == "parquet" else self._text(raw)
            except (*READ_ERRORS, ValueError) as error:
                if isinstance(error, OSError) and error.errno:  # the disk's fault, and not the file's
                    raise OSError(error.errno, error.strerror, self._file.path) from None
                yield self._reject(f"the file is damaged, and is not read from here on: {error}")
        self.position = self._file.size

    def _reject(self, reason: str) -> Reject:
        return Reject(self._file.name, self._line, reason)

    def _text(self, raw: BinaryIO) -> Iterator[Record | Reject]:
        stream = raw
        if self._file.compression == ".zst":
            import pyarrow

            stream = pyarrow.CompressedInputStream(raw, "zstd")
        with as_text(stream, self._file.compression, errors="surrogateescape", newline="\n") as text:
            streams_lines = self._running and self._file.type == "text"
            limit, start = (_STRETCH if streams_lines else MAX_RECORD + 1), 0
            while line := text.readline(limit):
                if not start and self._line % 64 == 1:
                    self.position = raw.tell()
                longest = _MAX_RUNNING_LINE if streams_lines else MAX_RECORD
                if start + len(line) - line.endswith("\n") > longest:
                    yield self._reject(f"the line has more than {longest:,} characters")
                    while line and not line.endswith("\n"):
                        line = text.readline(_STRETCH)
                elif fault := _encoding_fault(line):
                    yield self._reject(fault)
                elif self._file.type == "text":
                    yield Record(line, self._file.name, self._line, None, start)
                elif not line.isspace():
                    yield from self._json(line)
                if line.endswith("\n"):
                    self._line, start = self._line + 1, 0
                else:
                    self.position, start = raw.tell(), start + len(line)

    def _json(self, line: str) -> Iterator[Record | Reject]:
        try:
            # Not orjson, which would round an id of more than 64 bits.
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            yield self._reject(_json_fault(line, error))
        else:
            yield from self._document(row) if isinstance(row, dict) else [self._reject(_json_fault(line))]

    def _rows(self, raw: BinaryIO) -> Iterator[Record | Reject]:
        import pyarrow.parquet as pq

        # With a buffer, a column is read page by page, however large its row group.
        table = pq.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        for field in self._reading.text_field, self._reading.id_field:
            if field is not None and field not in names:
                yield self._reject(_no_field(field, names) + "; the file is not read")
                return
        wanted = {self._reading.text_field, self._reading.id_field or _DEFAULT_ID_FIELD} & set(names)
        for batch in table.iter_batches(_PARQUET_ROWS, columns=sorted(wanted), use_threads=False):
            self.position = self._file.size * self._line // (table.metadata.num_rows + 1)
            columns = dict(zip(batch.schema.names, batch.columns, strict=True))
            for i in range(batch.num_rows):
                try:
                    row = {name: _value(column[i].as_py()) for name, column in columns.items()}
                except UnicodeDecodeError:
                    yield self._reject("the row is not UTF-8")
                else:
                    yield from self._document(row)
                self._line += 1

    def _document(self, row: dict[str, Any]) -> Iterator[Record | Reject]:
        try:
            text, id = _text_of(row, self._reading), _id_of(row, self._reading)
        except InputError as error:
            yield self._reject(str(error))
            return
        if not self._running:
            yield Record(text, self._file.name, self._line, id)
            return
        text += PARAGRAPH_BREAK.text
        for start in range(0, len(text), _STRETCH):
            yield Record(text[start : start + _STRETCH], self._file.name, self._line, id, start)


def _encoding_fault(line: str) -> str | None:
    if "\0" in line:
        return "the line has a NUL byte: the file may be UTF-16 or binary, and must be UTF-8"
    if not line.isascii() and (found := _SURROGATE.search(line)):
        return f"the line is not UTF-8: it has the byte 0x{ord(found[0]) - 0xDC00:02X}"
    return None


def _json_fault(line: str, error: Exception | None = None) -> str:
    cause = str(error or "it is another kind of value")
    if line.lstrip().startswith("["):
        cause = "it begins an array, and JSON Lines has an object on each line"
    elif "}\r{" in line:
        cause = "only a line feed ends a line, and not a carriage return"
    elif isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg}, column {error.pos + 1}"
    return f"the line is not one JSON object: {cause}"


def _value(cell: Any) -> Any:
    return cell.decode() if isinstance(cell, bytes) else cell


def _no_field(field: str, names: Any) -> str:
    return f"there is no field {field!r}, only {', '.join(map(repr, list(names)[:10])) or 'an empty object'}"


def _text_of(row: dict[str, Any], reading: Reading) -> str:
    field = reading.text_field
    if field not in row:
        raise InputError(_no_field(field, row))
    text = row[field]
    if reading.input == "tokens" and isinstance(text, list):
        if not all(isinstance(word, str) and word.split() == [word] for word in text):
            raise InputError(f"{field!r} has a word that is empty, holds white space or is not a string")
        text = " ".join(text)
    if not isinstance(text, str):
        raise InputError(f"{field!r} is {'null' if text is None else 'not a string'}")
    if len(text) > MAX_RECORD:
        raise InputError(f"{field!r} has more than {MAX_RECORD:,} characters")
    if not text.isascii() and _SURROGATE.search(text):
        raise InputError(f"{field!r} is not valid Unicode: it has a lone surrogate")
    return text


def _id_of(row: dict[str, Any], reading: Reading) -> str | int | None:
    """Strings and whole numbers are kept as they are, and anything else becomes a string."""
    if reading.id_field is not None and reading.id_field not in row:
        raise InputError(_no_field(reading.id_field, row))
    id = row.get(reading.id_field or _DEFAULT_ID_FIELD)
    if id is None or type(id) is int:
        return id
    id = json.dumps(id, default=str) if isinstance(id, list | dict | bool) else str(id)
    if not id.isascii() and _SURROGATE.search(id):
        raise InputError("the id is not valid Unicode: it has a lone surrogate")
    return id

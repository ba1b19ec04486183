"""Reads one file of any type as a stream of records, in bounded memory."""

from collections.abc import Iterator
from io import StringIO
from itertools import chain
from typing import IO, Any

from ccgparse.base.errors import InputError
from ccgparse.base.extras import require
from ccgparse.base.files import READ_ERRORS
from ccgparse.reading.decoding import encoding_fault, lines_of, read_blocks, with_line_feeds
from ccgparse.reading.documents import id_of, no_field, opens_an_array, row_of, text_of
from ccgparse.reading.file_types import UNREADABLE, why_unreadable
from ccgparse.reading.options import DEFAULT_ID_FIELD, Reading
from ccgparse.reading.records import MAX_RECORD, MAX_RUNNING_LINE, PARAGRAPH_BREAK, Item, Record, Reject
from ccgparse.reading.spreadsheets import read_spreadsheet
from ccgparse.reading.surface import surface_of
from ccgparse.treebank.conllu import ConlluError, sentence_of

MAX_MARKUP = {"html": 1 << 24, "markdown": 1 << 22}  # characters; such a file is held whole
_STRETCH = 1 << 16
_PARQUET_ROWS = 64


class FileReader:
    """`longest` is the most characters that a record may have."""

    def __init__(
        self, file: IO[bytes], name: str, type: str, reading: Reading, longest: int | None = None
    ) -> None:
        self._file, self._name, self._type, self._reading = file, name, type, reading
        self._running = reading.input == "text"
        self._longest = MAX_MARKUP.get(type) or longest or MAX_RECORD
        self._line = 1

    def __iter__(self) -> Iterator[Item]:
        read = {
            "text": self._lines,
            "jsonl": self._objects,
            "csv": self._cells,
            "tsv": self._cells,
            "parquet": self._rows,
            "conllu": self._sentences,
            "markdown": self._blocks,
            "html": self._blocks,
            UNREADABLE: lambda: iter([self._reject(why_unreadable(self._name))]),
        }
        try:
            yield from read[self._type]()
        except (*READ_ERRORS, ValueError) as error:
            if isinstance(error, OSError) and error.errno:  # the disk's fault, and not the file's
                raise OSError(error.errno, error.strerror, self._name) from None
            fault = (
                f"is not {self._reading.encoding.upper()}"
                if isinstance(error, UnicodeError)
                else "is damaged"
            )
            yield self._reject(f"the file {fault}, and is not read from here on: {error}")

    def _reject(self, reason: str) -> Reject:
        return Reject(self._name, self._line, reason)

    def _lines(self, *, checks_encoding: bool = True) -> Iterator[Item]:
        streams_lines = self._running and self._type == "text"
        limit, longest = (_STRETCH, MAX_RUNNING_LINE) if streams_lines else (self._longest + 1, self._longest)
        blocks = read_blocks(self._file, self._name, self._reading.encoding)
        start = 0
        # Where a line is a record, a stray carriage return must not put results out of step with lines.
        for line in lines_of(blocks if self._type in ("text", "jsonl") else with_line_feeds(blocks), limit):
            if line is None:
                yield None
                continue
            is_last = line.endswith("\n")
            if start + len(line) - is_last > longest:
                if start <= longest:
                    yield self._reject(f"the line has more than {longest:,} characters")
            elif checks_encoding and (fault := encoding_fault(line, self._reading.encoding)):
                yield self._reject(fault)
            elif not (is_last or streams_lines) and self._line == 1 and "\r" in line.rstrip():
                yield self._reject("the lines end with carriage returns: save the file with line feeds")
            else:
                yield Record(line, self._name, self._line, None, start)
            self._line, start = (self._line + 1, 0) if is_last else (self._line, start + len(line))

    def _objects(self) -> Iterator[Item]:
        is_first = True
        for item in self._lines():
            if not isinstance(item, Record):
                yield item
            elif is_first and opens_an_array(item.text):
                yield self._reject(
                    "the file is not read: it begins an array, and JSON Lines has an object on each line. "
                    "`jq -c '.[]'` converts it"
                )
                return
            elif not item.text.isspace():
                is_first = False
                yield from self._document(item.text)

    def _cells(self) -> Iterator[Item]:
        for item in read_spreadsheet(self._lines(checks_encoding=False), self._name, self._reading):
            yield from self._stretches(item) if isinstance(item, Record) else [item]

    def _sentences(self) -> Iterator[Item]:
        """A sentence with a bad row is rejected whole."""
        lines: list[str] = []
        first, size, fault = 0, 0, None
        for item in chain(self._lines(), [PARAGRAPH_BREAK]):
            if item is None:
                yield None
            elif isinstance(item, Reject):
                fault = fault or item
            elif item.text.isspace():
                yield from [fault] if fault else self._sentence(lines, first)
                lines, first, size, fault = [], 0, 0, None
            elif (size := size + len(item.text)) > MAX_RECORD:
                fault = fault or self._reject(f"the sentence has more than {MAX_RECORD:,} characters")
            else:
                first = first or item.line
                lines.append(item.text)

    def _sentence(self, lines: list[str], first: int) -> Iterator[Item]:
        try:
            sentence = sentence_of(lines, first)
        except ConlluError as error:
            yield Reject(self._name, error.line, error.cause)
            return
        if words := [word.form for word in sentence.words]:
            surface = surface_of(sentence) if self._reading.splitting.as_ud else None
            yield Record(" ".join(words), self._name, sentence.line, sentence.id, 0, words, surface)

    def _blocks(self) -> Iterator[Item]:
        """Markup with a fault is rejected whole, since what follows a lost tag might be code."""
        from ccgparse.reading.markup import BLOCK_READERS, NestingError  # its libraries are slow to import

        text, size = StringIO(), 0
        for item in filter(None, self._lines()):
            if isinstance(item, Record) and (size := size + text.write(item.text)) > self._longest:
                item = self._reject(f"it has more than {self._longest:,} characters, so split it")
            if isinstance(item, Reject):
                yield item._replace(reason=f"the file is not read: {item.reason}")
                return
        try:
            for line, block in BLOCK_READERS[self._type](text.getvalue()):
                yield from self._stretches(Record(block, self._name, line))
        except NestingError as error:
            yield Reject(
                self._name, error.args[0], "the markup nests too deeply, and is not read from here on"
            )

    def _rows(self) -> Iterator[Item]:
        require("pyarrow", "parquet", self._name)
        import pyarrow.parquet as pq

        # With a buffer, a column is read page by page, however large its row group.
        table = pq.ParquetFile(self._file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        for field in self._reading.text_field, self._reading.id_field:
            if field is not None and field not in names:
                yield self._reject(no_field(field, names) + "; the file is not read")
                return
        wanted = {self._reading.text_field, self._reading.id_field or DEFAULT_ID_FIELD} & set(names)
        for batch in table.iter_batches(_PARQUET_ROWS, columns=sorted(wanted), use_threads=False):
            columns = dict(zip(batch.schema.names, batch.columns, strict=True))
            for i in range(batch.num_rows):
                try:
                    row = {name: _value(column[i].as_py()) for name, column in columns.items()}
                except UnicodeDecodeError:
                    yield self._reject("the row is not UTF-8")
                else:
                    yield from self._document(row)
                self._line += 1

    def _document(self, given: dict[str, Any] | str) -> Iterator[Item]:
        try:
            row = row_of(given) if isinstance(given, str) else given
            text, id = text_of(row, self._reading), id_of(row, self._reading)
            if len(text) > self._longest:
                raise InputError(f"{self._reading.text_field!r} has more than {self._longest:,} characters")
        except InputError as error:
            yield self._reject(str(error))
            return
        yield from self._stretches(Record(text, self._name, self._line, id))

    def _stretches(self, document: Record) -> Iterator[Record]:
        if not self._running:
            yield document
            return
        text = document.text + PARAGRAPH_BREAK.text
        for start in range(0, len(text), _STRETCH):
            yield Record(text[start : start + _STRETCH], self._name, document.line, document.id, start)


def _value(cell: Any) -> Any:
    return cell.decode() if isinstance(cell, bytes) else cell

"""Reads one file as a stream of good and bad records, in bounded memory."""

from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.extras import require
from ccgparse.base.files import READ_ERRORS
from ccgparse.reading.decoding import encoding_fault, lines_of, read_blocks
from ccgparse.reading.documents import id_of, no_field, opens_an_array, row_of, text_of
from ccgparse.reading.options import DEFAULT_ID_FIELD, Reading
from ccgparse.treebank.conllu import ConlluError, sentence_of

MAX_RECORD = 1 << 24  # characters
MAX_RUNNING_LINE = 2_000_000_000  # offsets are 32-bit
_STRETCH = 1 << 16
_PARQUET_ROWS = 64


class Record(NamedTuple):
    """A line or a row, or a stretch of a long one. Running text reads on into the next record."""

    text: str
    file: str
    line: int  # from 1; 0 for a mere paragraph break
    id: str | int | None = None
    start: int = 0  # code points of the same line or row that came before
    words: list[str] | None = None  # of CoNLL-U, which may hold spaces


class Reject(NamedTuple):
    file: str
    line: int
    reason: str


Item = Record | Reject | None  # None: a pipe has nothing yet
PARAGRAPH_BREAK = Record("\n\n", "", 0)


class FileReader:
    """`longest` is the most characters that a record may have."""

    def __init__(
        self, file: IO[bytes], name: str, type: str, reading: Reading, longest: int | None = None
    ) -> None:
        self._file, self._name, self._type, self._reading = file, name, type, reading
        self._running = reading.input == "text"
        self._longest = longest or MAX_RECORD
        self._line = 1

    def __iter__(self) -> Iterator[Item]:
        read = {"text": self._lines, "jsonl": self._objects, "parquet": self._rows, "conllu": self._sentences}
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

    def _lines(self) -> Iterator[Item]:
        streams_lines = self._running and self._type == "text"
        limit, longest = (_STRETCH, MAX_RUNNING_LINE) if streams_lines else (self._longest + 1, self._longest)
        start = 0
        for line in lines_of(read_blocks(self._file, self._name, self._reading.encoding), limit):
            if line is None:
                yield None
                continue
            is_last = line.endswith("\n")
            if start + len(line) - is_last > longest:
                if start <= longest:
                    yield self._reject(f"the line has more than {longest:,} characters")
            elif fault := encoding_fault(line, self._reading.encoding):
                yield self._reject(fault)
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
                try:
                    if fault or (found := sentence_of(lines, first)).words:
                        words = [] if fault else [word.form for word in found.words]
                        yield fault or Record(" ".join(words), self._name, found.line, found.id, 0, words)
                except ConlluError as error:
                    yield Reject(self._name, error.line, error.cause)
                lines, first, size, fault = [], 0, 0, None
            elif (size := size + len(item.text)) > self._longest:
                fault = fault or self._reject(f"the sentence has more than {self._longest:,} characters")
            else:
                first = first or item.line
                lines.append(item.text)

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
        if not self._running:
            yield Record(text, self._name, self._line, id)
            return
        text += PARAGRAPH_BREAK.text
        for start in range(0, len(text), _STRETCH):
            yield Record(text[start : start + _STRETCH], self._name, self._line, id, start)


def _value(cell: Any) -> Any:
    return cell.decode() if isinstance(cell, bytes) else cell

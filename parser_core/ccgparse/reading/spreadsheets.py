"""CSV and TSV as spreadsheets save them. The header shows which delimiter a file has."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, tee, zip_longest
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.reading.decoding import encoding_fault
from ccgparse.reading.options import DEFAULT_ID_FIELD, Reading
from ccgparse.reading.records import MAX_RECORD, Item, Record, Reject

HEADER_ROWS = 100  # the header is one of the first so many that are not empty
_DELIMITERS = ",;\t"
_NO_DELIMITER = "\ud800"  # which decoding never gives
_LINE_COST = 100  # characters, so that a quote left open holds few lines, however short
_MOST_LISTED, _LONGEST_LISTED = 20, 40


class _Row(NamedTuple):
    line: int
    cells: list[str]
    delimiter: str
    text: str


_RowItem = _Row | Reject | None


class _Rows:
    """The rows that are not empty. `follow` changes how those after the header are read."""

    def __init__(self, lines: Iterator[Item], delimiter: str, encoding: str) -> None:
        self._lines, self._delimiter, self._encoding = lines, delimiter, encoding
        self._skips_spaces, self._width = True, 0

    def follow(self, header: _Row) -> None:
        self._width = len(header.cells)
        self._skips_spaces = header.text.count(f"{self._delimiter} ") >= self._width - 1 > 0
        if self._width == 1:  # nothing shows which of the delimiters would have been quoted
            self._delimiter = _NO_DELIMITER

    def __iter__(self) -> Iterator[_RowItem]:
        for first in self._lines:
            if not isinstance(first, Record):
                yield first
                continue
            taken, faults = [first], list[Reject]()
            lines, spaces = self._lines_of_row(taken, faults), self._skips_spaces
            try:
                cells = next(
                    csv.reader(lines, delimiter=self._delimiter, skipinitialspace=spaces, strict=True)
                )
            except csv.Error:
                cells = None
            if self._is_unquoted(taken, cells):
                for line in taken:
                    yield from self._row([line], line.text.rstrip("\r\n").split(self._delimiter))
            elif cells is None:
                extent = f". Lines {first.line} to {taken[-1].line} are left out" * (len(taken) > 1)
                cause = "a cell that begins with a quote must end with one, and have those inside it doubled"
                yield Reject(first.file, first.line, cause + extent)
            else:
                yield from self._row(taken, cells)
            yield from faults

    def _lines_of_row(self, taken: list[Record], faults: list[Reject]) -> Iterator[str]:
        """The csv module asks for another line only while a quote is open."""
        yield taken[0].text
        size = len(taken[0].text)
        for item in filter(None, self._lines):
            if isinstance(item, Reject):
                faults.append(item)
                return
            taken.append(item)
            if (size := size + len(item.text) + _LINE_COST) > MAX_RECORD:
                return
            yield item.text

    def _is_unquoted(self, taken: list[Record], cells: list[str] | None) -> bool:
        """Scripts write TSV and single columns with no quoting, so a quote may be part of the text."""
        if cells is None:
            return self._delimiter in ("\t", _NO_DELIMITER)
        is_spread = len(taken) > 1 and self._delimiter == "\t"
        return is_spread and all(
            one.text.isspace() or one.text.count("\t") + 1 == self._width for one in taken
        )

    def _row(self, lines: list[Record], cells: list[str]) -> Iterator[_Row | Reject]:
        text = "".join([line.text for line in lines])
        if fault := encoding_fault(text, self._encoding):
            yield Reject(lines[0].file, lines[0].line, fault)
        elif "".join(cells).strip():
            yield _Row(lines[0].line, cells, self._delimiter, text)


def read_spreadsheet(lines: Iterator[Item], name: str, reading: Reading) -> Iterator[Item]:
    """Each row's text and id. The lines' encoding is checked here, so that a bad one takes its whole row."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    line = 1
    try:
        header, rows = _find_header(lines, reading)
        if not isinstance(header, _Row):
            yield from filter(None, [header])
            return
        line = header.line
        text, id = _column(header, reading.text_field), _column(header, reading.id_field or DEFAULT_ID_FIELD)
        if text is None or (id is None and reading.id_field is not None):
            raise InputError(_no_column(reading.text_field if text is None else reading.id_field, header))
    except InputError as error:
        yield Reject(name, line, f"the file is not read: {error}")
        return
    width, needed = len(header.cells), max(text, id or 0) + 1
    may_be_a_title = sum(map(bool, header.cells)) == 1
    for row in rows:
        if not isinstance(row, _Row):
            yield row
            continue
        if may_be_a_title and _is_fuller_header(row, reading.text_field):
            cause = f"this line and line {line} both name the column {reading.text_field!r}: delete the title"
            yield Reject(name, row.line, f"the file is not read: {cause}")
            return
        may_be_a_title = False
        if len(row.cells) < needed or "".join(row.cells[width:]).strip():
            advice = f": a cell with {header.delimiter!r} or a line break in it needs quotes"
            yield Reject(
                name, row.line, f"the header has {width} cells, and the row {len(row.cells)}{advice}"
            )
        elif width == 1 or row.cells != header.cells:  # files that were joined repeat it
            yield Record(row.cells[text], name, row.line, None if id is None else row.cells[id] or None)


def _find_header(lines: Iterator[Item], reading: Reading) -> tuple[_RowItem, Iterator[_RowItem]]:
    """The first row that has the text's column under any delimiter, and the rows after it.

    Failing that, the first fault, or the row that looks most like a header.
    """
    copies = zip(tee(lines, len(_DELIMITERS)), _DELIMITERS, strict=True)
    readers = {delimiter: _Rows(copy, delimiter, reading.encoding) for copy, delimiter in copies}
    streams = {delimiter: iter(reader) for delimiter, reader in readers.items()}
    seen: list[_Row] = []
    fault = None
    for found in islice(zip_longest(*(filter(None, rows) for rows in streams.values())), HEADER_ROWS):
        rows = sorted((row for row in found if isinstance(row, _Row)), key=lambda row: -len(row.cells))
        for row in rows:
            if _column(row, reading.text_field) is not None:
                readers[row.delimiter].follow(row)
                return row, streams[row.delimiter]
        if not rows:  # a header that does not fit the encoding is no row
            fault = fault or next(filter(None, found))
        seen += rows
    return fault or _likeliest_header(seen), iter(())


def _is_fuller_header(row: _Row, name: str) -> bool:
    """Whether it names the column among others. In prose, a space would follow the delimiter."""
    cells = [cell.strip('"') for cell in re.split(f"[{_DELIMITERS}]", row.text.rstrip().casefold())]
    return name.casefold() in cells and sum(map(bool, cells)) > 1


def _likeliest_header(rows: list[_Row]) -> _Row | None:
    """Of the shape that most rows have, the first with the fewest empty cells."""
    shapes = Counter((row.delimiter, len(row.cells)) for row in rows if len(row.cells) > 1)
    for shape, count in shapes.most_common(1):
        if 2 * count >= len({row.line for row in rows}):
            alike = (row for row in rows if (row.delimiter, len(row.cells)) == shape)
            return min(alike, key=lambda row: row.cells.count(""))
    return rows[0] if rows else None


def _column(header: _Row, name: str) -> int | None:
    """In any letter case, though one that is spelt just so comes first."""
    exact = [i for i, cell in enumerate(header.cells) if cell == name]
    found = exact or [i for i, cell in enumerate(header.cells) if _plain(cell) == _plain(name)]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {name!r}")
    return found[0] if found else None


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _no_column(name: str | None, header: _Row) -> str:
    listed = ", ".join(repr(cell[:_LONGEST_LISTED]) for cell in header.cells[:_MOST_LISTED])
    return f"there is no column {name!r}, only {listed}"

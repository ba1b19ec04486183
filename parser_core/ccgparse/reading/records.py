"""What a file is read as: a stream of good and bad records."""

from typing import NamedTuple

from ccgparse.reading.surface import Surface

MAX_RECORD = 1 << 24  # characters
MAX_RUNNING_LINE = 2_000_000_000  # offsets are 32-bit


class Record(NamedTuple):
    """A line, a row or a block, or a stretch of a long one. Running text reads on into the next record."""

    text: str
    file: str
    line: int  # from 1; 0 for a mere paragraph break
    id: str | int | None = None
    start: int = 0  # code points of the same line or row that came before
    words: list[str] | None = None  # of CoNLL-U, which may hold spaces
    surface: Surface | None = None  # of CoNLL-U, if it is to be written as `ud`


class Reject(NamedTuple):
    file: str
    line: int
    reason: str


Item = Record | Reject | None  # None: a pipe has nothing yet
PARAGRAPH_BREAK = Record("\n\n", "", 0)

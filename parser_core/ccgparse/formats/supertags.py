"""One line a sentence, of word|POS|category."""

from collections.abc import Iterator, Sequence

from ccgparse.formats.parts.columns import ANALYSED, Columns, by_columns
from ccgparse.formats.writer import PLAIN_TEXT, Format
from ccgparse.model.scores import POS


def tagged_lines(columns: Columns) -> Iterator[str]:
    tagged = [*map("|".join, zip(columns.unspaced, columns.pos, columns.categories, strict=True))]
    for status, words in columns.sentences():
        yield " ".join(tagged[words]) + "\n" if status in ANALYSED else "\n"


def _merge(records: Sequence[bytes]) -> bytes:
    """A line a parse, and then a blank line, which is all that a sentence with no tags has."""
    return b"".join(record for record in records if record != b"\n") + b"\n"


FORMAT = Format(PLAIN_TEXT, by_columns(tagged_lines), _merge, is_quick=True, reads=(POS,))

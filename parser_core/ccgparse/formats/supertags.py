"""One line a sentence, of word|POS|category."""

from collections.abc import Sequence

from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import PLAIN_TEXT, Format


def tagged_line(parse: Parse) -> str:
    if not parse.is_analysed:
        return "\n"
    rows = zip(map(unspaced, parse.words), parse.pos, parse.categories, strict=True)
    return " ".join(map("|".join, rows)) + "\n"


def _merge(records: Sequence[bytes]) -> bytes:
    """A line a parse, and then a blank line, which is all that a sentence with no tags has."""
    return b"".join(record for record in records if record != b"\n") + b"\n"


FORMAT = Format(PLAIN_TEXT, by_sentence(tagged_line), _merge)

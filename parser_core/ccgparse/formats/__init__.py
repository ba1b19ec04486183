"""The output formats, one module each.

A writer turns a batch into one record a sentence, in a worker and in any order. Whatever depends on
a record's position is added by `Format.join`, once the records are back in input order.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ccgparse.errors import InputError, ModelError
from ccgparse.formats import auto, deps
from ccgparse.formats.json import DEFAULT_FIELDS, FIELDS, JsonWriter
from ccgparse.formats.writer import Records, Writer
from ccgparse.text.lemmas import lemma_file, load_lemmatiser

if TYPE_CHECKING:
    from ccgparse.grammar.tables import Tables
    from ccgparse.tagger.folder import ModelFolder

__all__ = [
    "DEFAULT_FIELDS",
    "FIELDS",
    "FORMATS",
    "Format",
    "Records",
    "Writer",
    "check_options",
    "make_writer",
]

_PLAIN_TEXT = "text/plain; charset=utf-8"


class Format(NamedTuple):
    media_type: str
    writer: Callable[[Sequence[str], Sequence[str]], Writer]  # takes category names and POS tags
    preface: bytes = b""  # written once, before the first record
    numbering: bytes = b""  # written before each record, with its number for %d

    def join(self, records: Iterable[bytes], first_number: int = 1) -> bytes:
        """Records in input order, without the preface. Sentences count from 1."""
        if not self.numbering:
            return b"".join(records)
        return b"".join(
            self.numbering % number + record for number, record in enumerate(records, first_number)
        )


FORMATS = {
    "json": Format("application/json", JsonWriter),
    "auto": Format(_PLAIN_TEXT, auto.AutoWriter, numbering=auto.NUMBERING),
    "deps": Format(_PLAIN_TEXT, deps.DepsWriter, preface=deps.PREFACE),
}


def check_options(format: str, fields: Sequence[str] | None, folder: "ModelFolder | None" = None) -> None:
    """Refuse a format or fields that do not exist, or that the given model cannot fill."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    if fields is None:
        return
    if format != "json":
        raise InputError(f"fields apply only to the json format, not to {format}")
    if not fields:
        raise InputError(f"fields is empty: choose from {', '.join(FIELDS)}")
    for field in fields:
        if field not in FIELDS:
            raise InputError(f"unknown field {field!r}: choose from {', '.join(FIELDS)}")
        if folder is not None and field in ("pos", "lemmas") and not folder.pos_tags:
            raise ModelError(
                f"the field {field!r} needs POS tags, and model {folder.name} was trained without them"
            )
    if folder is not None and "lemmas" in fields:
        lemma_file(folder.path)


def make_writer(format: str, fields: Sequence[str] | None, folder: "ModelFolder", tables: "Tables") -> Writer:
    """`fields` chooses the keys of `json`; None gives the usual ones."""
    check_options(format, fields, folder)
    if fields is None:
        return FORMATS[format].writer(tables.category_names, folder.pos_tags)
    lemmatiser = load_lemmatiser(folder.path) if "lemmas" in fields else None
    return JsonWriter(tables.category_names, folder.pos_tags, fields, lemmatiser)

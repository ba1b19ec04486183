"""The output formats, one module each.

A writer turns a batch into one record a sentence, in a worker and in any order. Whatever depends on
a record's position is added by `Format.document` or `Format.stream`, once the records
are back in input order.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from ccgparse.base.errors import InputError, ModelError
from ccgparse.formats.fields import DEFAULT_FIELDS, FIELDS, FLAT_FIELDS, LEMMA_FIELDS, PACKED_TREE, POS_FIELDS
from ccgparse.formats.writer import Format, Legend, Records, Writer
from ccgparse.results.packed import PackedTreeWriter
from ccgparse.semantics.drs.lexicon import MEANING_FILE, load_lexicon
from ccgparse.text.entities import EntityScheme
from ccgparse.text.lemmas import LEMMA_FILE, lemma_file, load_lemmatiser

if TYPE_CHECKING:
    from ccgparse.grammar.tables import Tables
    from ccgparse.model.folder import ModelFolder

__all__ = [
    "DEFAULT_FIELDS",
    "FIELDS",
    "FORMATS",
    "PACKED_TREE",
    "Format",
    "Records",
    "Writer",
    "check_options",
    "is_quick",
    "legend_of",
    "make_writer",
]


class _Formats(Mapping[str, Format]):
    """Each name is a module with a FORMAT, which is imported when it is first used."""

    def __init__(self, names: str) -> None:
        self._names = names.split()

    def __getitem__(self, name: str) -> Format:
        if name not in self:
            raise KeyError(name)
        return import_module(f"{__name__}.{name}").FORMAT

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


FORMATS = _Formats(
    "json tree auto deps grs supertags multitags conll deriv svg latex xml jigg prolog lambeq "
    "drs clauses tptp"
)
_QUICK_FORMATS = ("json", "auto", "deps", "supertags", "conll")

_shared_lemmatiser = lru_cache(1)(load_lemmatiser)
_shared_lexicon = lru_cache(1)(load_lexicon)


def check_options(format: str, fields: Sequence[str] | None, folder: "ModelFolder | None" = None) -> None:
    """Refuse a format or fields that do not exist, or that the given model cannot fill."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    if folder is not None and not folder.pos_tags and FORMATS[format].has_meanings:
        raise ModelError(
            f"the format {format} needs POS tags, and model {folder.name} was trained without them"
        )
    if fields is None:
        return
    if format != "json":
        raise InputError(f"fields apply only to the json format, not to {format}")
    if not fields:
        raise InputError(f"fields is empty: choose from {', '.join(FIELDS)}")
    for field in fields:
        if field not in FIELDS:
            raise InputError(f"unknown field {field!r}: choose from {', '.join(FIELDS)}")
        if folder is not None and field in POS_FIELDS and not folder.pos_tags:
            raise ModelError(
                f"the field {field!r} needs POS tags, and model {folder.name} was trained without them"
            )
    if folder is not None and "entities" in fields and not folder.entity_tags:
        raise ModelError(
            f"the field 'entities' needs entity tags, and model {folder.name} was trained without them"
        )
    if folder is not None and "lemmas" in fields:
        lemma_file(folder.path)


def is_quick(format: str, fields: Sequence[str] | None) -> bool:
    """Whether it is written a batch at a time, so that writing costs little beside parsing."""
    return format in _QUICK_FORMATS and all(field in FLAT_FIELDS for field in fields or ())


def legend_of(folder: "ModelFolder", tables: "Tables", *, lemmas: bool, meanings: bool) -> Legend:
    """A model with no lexicon of meanings takes the default model's, which holds for any English tagger."""
    legend = Legend(tables.category_names, folder.pos_tags, entities=EntityScheme(folder.entity_tags))
    if lemmas and folder.pos_tags and (folder.path / LEMMA_FILE).is_file():
        legend = legend._replace(lemmatiser=_shared_lemmatiser(folder.path))
    if meanings:
        from ccgparse.model.folder import ModelFolder  # loads Numba, which a client never needs

        source = folder if (folder.path / MEANING_FILE).is_file() else ModelFolder.open()
        legend = legend._replace(lexicon=_shared_lexicon(source.path))
    return legend


def make_writer(format: str, fields: Sequence[str] | None, folder: "ModelFolder", tables: "Tables") -> Writer:
    """`fields` chooses the keys of `json`; None gives the usual ones."""
    if fields and fields[-1] == PACKED_TREE:
        return PackedTreeWriter(make_writer(format, fields[:-1], folder, tables))
    check_options(format, fields, folder)
    legend = legend_of(
        folder,
        tables,
        lemmas=FORMATS[format].has_lemmas if fields is None else not LEMMA_FIELDS.isdisjoint(fields),
        meanings=FORMATS[format].has_meanings if fields is None else "drs" in fields,
    )
    if fields is None:
        return FORMATS[format].writer(legend)
    from ccgparse.formats.json import JsonWriter  # loads Numba, which a client never needs

    return JsonWriter(legend, fields)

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
from ccgparse.derivations.analysis import LEMMAS, MEANINGS, UD
from ccgparse.formats.writer import Format, Legend, UdLegend, Writer
from ccgparse.model.scores import ENTITIES, POS
from ccgparse.results.fields import Field
from ccgparse.results.sentence import DEFAULT_FIELDS, FIELDS, chosen_fields
from ccgparse.semantics.drs.lexicon import MEANING_FILE, load_lexicon
from ccgparse.text.entities import EntityScheme
from ccgparse.text.lemmas import load_lemmatiser

if TYPE_CHECKING:
    from ccgparse.grammar.tables import Tables
    from ccgparse.model.folder import ModelFolder

__all__ = [
    "DEFAULT_FIELDS",
    "FIELDS",
    "FORMATS",
    "Format",
    "Writer",
    "check_options",
    "legend_of",
    "make_writer",
    "reads_of",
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
    "json tree auto deps grs supertags multitags conll ud deriv svg latex xml jigg prolog lambeq "
    "drs clauses tptp facts"
)

_shared_lemmatiser = lru_cache(1)(load_lemmatiser)
_shared_lexicon = lru_cache(1)(load_lexicon)


def check_options(format: str, fields: Sequence[str] | None, folder: "ModelFolder | None" = None) -> None:
    """Refuse a format or fields that do not exist, or that the given model cannot fill."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    if fields is not None and format != "json":
        raise InputError(f"fields apply only to the json format, not to {format}")
    names = () if fields is None else chosen_fields(fields)
    if folder is not None:
        _check_model(folder, FORMATS[format].requires, f"the format {format}")
        for name in names:
            _check_model(folder, FIELDS[name].requires, f"the field {name!r}")


def _check_model(folder: "ModelFolder", required: Sequence[str], by: str) -> None:
    for label, tags in (POS, "POS tags"), (ENTITIES, "entity tags"):
        if label in required and not folder.tags_of(label):
            raise ModelError(f"{by} needs {tags}, and model {folder.name} was trained without them")
    if UD in required and not folder.has_ud:
        raise ModelError(
            f"{by} needs Universal Dependencies, and model {folder.name} was trained without them"
        )


def legend_of(
    folder: "ModelFolder", tables: "Tables", *, lemmas: bool, meanings: bool, ud: bool = False
) -> Legend:
    """A model with no lexicon of meanings takes the default model's, which holds for any English tagger."""
    legend = Legend(tables.category_names, folder.pos_tags, entities=EntityScheme(folder.entity_tags))
    if lemmas and folder.pos_tags:
        legend = legend._replace(lemmatiser=_shared_lemmatiser(folder.path))
    if meanings:
        from ccgparse.model.folder import ModelFolder  # loads Numba, which a client never needs

        source = folder if (folder.path / MEANING_FILE).is_file() else ModelFolder.open()
        legend = legend._replace(lexicon=_shared_lexicon(source.path))
    if ud:
        from ccgparse.ud.labels import label_names
        from ccgparse.ud.scorer import UdScorer

        labels = UdScorer.open(folder).labels
        legend = legend._replace(ud=UdLegend(label_names(labels.relations), labels.tags))
    return legend


def reads_of(format: str, fields: Sequence[str] | None) -> frozenset[str]:
    """The labels, steps and parts of a model that an output asks for."""
    parts: list[Format | Field] = [FORMATS[format], *(FIELDS[name] for name in fields or ())]
    return frozenset(name for part in parts for name in (*part.requires, *part.reads))


def make_writer(format: str, fields: Sequence[str] | None, folder: "ModelFolder", tables: "Tables") -> Writer:
    """`fields` chooses the keys of `json`; None gives the usual ones."""
    from ccgparse.formats.json import JsonWriter  # loads Numba, which a client never needs

    check_options(format, fields, folder)
    reads = reads_of(format, fields)
    legend = legend_of(folder, tables, lemmas=LEMMAS in reads, meanings=MEANINGS in reads, ud=UD in reads)
    if fields is None:
        return Writer(FORMATS[format].writer(legend), reads, FORMATS[format].is_quick)
    write = JsonWriter(legend, fields)
    return Writer(write, reads, write.is_quick)

"""Checks a source's constraints against its sentences, before they are mixed with those of other requests."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from itertools import islice

from ccgparse.base.errors import InputError
from ccgparse.decoders.options import Constraints
from ccgparse.grammar.tables import Tables
from ccgparse.pipeline.options import ConstraintError, Source
from ccgparse.text.batch import TokenBatch

_KEYS = [field.name for field in fields(Constraints)]


def with_constraints(sources: Iterable[Source | None], constraints: Iterable) -> Iterator[Source | None]:
    """Give each source its share, reading no further than it needs. A text must be the only source."""
    unread, first = iter(constraints), 0
    for source in sources:
        if source:
            own = list(unread if source.kind == "text" else islice(unread, len(source.items)))
            if source.kind != "text" and len(own) < len(source.items):
                raise ConstraintError(
                    None, f"it ends after {first + len(own):,} entries, before the sentences do"
                )
            source = source._replace(constraints=own, first_sentence=first)
            first += len(own)
        yield source
    if list(islice(unread, 1)):
        raise ConstraintError(None, f"it has more entries than the {first:,} sentences")


def checked_constraints(source: Source, batch: TokenBatch, tables: Tables) -> list[Constraints | None]:
    if source.constraints is None:
        return []
    if len(source.constraints) != batch.n_sentences:
        counts = f"{len(source.constraints):,} entries for {batch.n_sentences:,} sentences"
        raise ConstraintError(None, f"it has {counts}: give one for each, even if it is null")
    checked = []
    for number, (given, n_words) in enumerate(zip(source.constraints, batch.lengths.tolist(), strict=True)):
        try:
            checked.append(constraints := _from_given(given))
            if constraints:
                constraints.check(tables, n_words)
        except InputError as error:
            raise ConstraintError(source.first_sentence + number, str(error)) from None
    return checked


def _from_given(given: object) -> Constraints | None:
    if given is None or isinstance(given, Constraints):
        return given
    if not isinstance(given, Mapping):
        raise InputError(f"should have keys from {', '.join(_KEYS)}, and is {reprlib.repr(given)}")
    if unknown := [key for key in given if key not in _KEYS]:
        raise InputError(f"unknown key {reprlib.repr(unknown[0])}: the known ones are {', '.join(_KEYS)}")
    values = {key: value for key, value in given.items() if value is not None}
    if isinstance(forced := values.get("categories"), Mapping):
        values["categories"] = [(_word_index(word), category) for word, category in forced.items()]
    return Constraints(**values)


def _word_index(key: object) -> object:
    """JSON's keys are strings. One that is no likely index is left for `Constraints` to refuse."""
    return int(key) if isinstance(key, str) and key.isdecimal() and len(key) < 10 else key

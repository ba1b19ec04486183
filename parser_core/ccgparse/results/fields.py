"""How a field is described, and how its type says what its JSON holds.

A type is made of strings, numbers, literals, lists, tuples, `X | None` and records. A record is a JSON
object. It is a named tuple, or a class with its own `json_keys`.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from operator import itemgetter
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints


@dataclass
class Field:
    """An attribute of `Sentence`, which is also a key of `json`. Its annotation is its type.

    `requires` and `reads` name labels, steps and parts of a model: see `derivations/analysis.py`.
    """

    description: str
    _: KW_ONLY
    is_usual: bool = False  # it is given when no fields are named
    requires: tuple[str, ...] = ()  # a model that lacks one refuses the field
    reads: tuple[str, ...] = ()  # what else it uses, where the model has it
    read: Callable[[Any], Any] | None = None  # from the sentence, where the JSON value alone is not enough

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.type, self.__doc__ = name, owner.__annotations__[name], self.description

    def __get__(self, sentence: Any, owner: type) -> Any:
        if sentence is None:
            return self
        value = self.read(sentence) if self.read else self._from_json(sentence._json_of(self.name))
        sentence.__dict__[self.name] = value  # which then hides this method
        return value

    @cached_property
    def _from_json(self) -> Callable[[Any], Any]:
        return _reader_of(self.type)


# A type checker then takes an attribute's annotation at its word.
field: Callable[..., Any] = Field


def is_record(kind: Any) -> bool:
    return hasattr(kind, "_fields") or hasattr(kind, "json_keys")


def keys_of(record: Any) -> dict[str, Any]:
    """The keys of its JSON object, in order, with their types."""
    return record.json_keys() if hasattr(record, "json_keys") else get_type_hints(record)


def is_plain(kind: Any) -> bool:
    """Whether it is a string, a number or a truth value."""
    return kind in (str, int, float, bool) or get_origin(kind) is Literal


def _as_it_is(value: Any) -> Any:
    return value


def _reader_of(kind: Any) -> Callable[[Any], Any]:
    if is_plain(kind):
        return _as_it_is
    if is_record(kind):
        return getattr(kind, "from_json", None) or _tuple_reader(kind)
    read = _reader_of(get_args(kind)[0])
    if NoneType in get_args(kind):
        return read if read is _as_it_is else lambda value: None if value is None else read(value)
    collect = get_origin(kind)
    if read is _as_it_is:
        return read if collect is list else collect
    return lambda items: collect(map(read, items))


def _tuple_reader(kind: Any) -> Callable[[Any], Any]:
    """Keys that a newer server has added are left out."""
    values_of, readers = itemgetter(*kind._fields), [*map(_reader_of, keys_of(kind).values())]
    if set(readers) == {_as_it_is}:
        return lambda given: tuple.__new__(kind, values_of(given))
    return lambda given: kind(*[read(value) for read, value in zip(readers, values_of(given), strict=True)])

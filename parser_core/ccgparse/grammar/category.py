"""CCGbank categories, interned so that equal categories are the same object."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from ccgparse.base.errors import InputError

MAX_CATEGORY_LENGTH = 400  # bounds the reader's recursion; real categories are a third as long
PUNCTUATION = frozenset({",", ".", ":", ";", "LRB", "RRB", "LQU", "RQU"})

_CONJ = "[conj]"
_ATOM = re.compile(r"([A-Za-z]+|[,.:;])(?:\[([A-Za-z]+)\])?")


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Category:
    """An atom with an optional feature, or `result slash argument`.

    A bare `S` is the feature variable. `conj` marks `X[conj]`, a conjunct that has taken its
    conjunction. Make categories with `atomic`, `functor` or `parse_category`.
    """

    text: str
    atom: str = ""
    feature: str = ""
    slash: str = ""
    parts: tuple[Category, ...] = ()
    conj: bool = False

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return parse_category, (self.text,)

    @property
    def result(self) -> Category:
        return self.parts[0]

    @property
    def argument(self) -> Category:
        return self.parts[1]

    @property
    def is_functor(self) -> bool:
        return bool(self.slash)

    @property
    def is_modifier(self) -> bool:
        return self.is_functor and self.result is self.argument

    @property
    def is_punctuation(self) -> bool:
        return self.atom in PUNCTUATION

    @property
    def is_type_raised(self) -> bool:
        """Whether the shape is T/(T\\X) or T\\(T/X)."""
        return (
            self.is_functor
            and self.argument.is_functor
            and self.argument.slash != self.slash
            and self.argument.result is self.result
        )

    @property
    def arity(self) -> int:
        return 1 + self.result.arity if self.is_functor else 0

    @property
    def target(self) -> Category:
        """The atom that is left when every argument has been taken."""
        category = self
        while category.parts:
            category = category.parts[0]
        return category


_interned: dict[str, Category] = {}


def _intern(category: Category) -> Category:
    return _interned.setdefault(category.text, category)


def atomic(atom: str, feature: str = "") -> Category:
    return _intern(Category(f"{atom}[{feature}]" if feature else atom, atom, feature))


@cache
def functor(result: Category, slash: str, argument: Category) -> Category:
    text = slash.join(f"({part})" if part.is_functor else part.text for part in (result, argument))
    return _intern(Category(text, slash=slash, parts=(result, argument)))


def with_conj(category: Category) -> Category:
    plain = without_conj(category)
    text = plain.text + _CONJ
    return _intern(Category(text, plain.atom, plain.feature, plain.slash, plain.parts, conj=True))


def without_conj(category: Category) -> Category:
    return parse_category(category.text.removesuffix(_CONJ)) if category.conj else category


def parse_category(text: str) -> Category:
    """Read CCGbank's notation. Slashes without brackets group to the left."""
    if known := _interned.get(text):
        return known
    if len(text) > MAX_CATEGORY_LENGTH:
        raise InputError(f"a category is longer than {MAX_CATEGORY_LENGTH} characters")
    body = text.removesuffix(_CONJ)
    category, end = _read(body, 0)
    if end != len(body):
        raise _malformed(body, end)
    return category if body == text else with_conj(category)


def _read(text: str, position: int) -> tuple[Category, int]:
    category, position = _read_operand(text, position)
    while (slash := text[position : position + 1]) in ("/", "\\"):
        argument, position = _read_operand(text, position + 1)
        category = functor(category, slash, argument)
    return category, position


def _read_operand(text: str, position: int) -> tuple[Category, int]:
    if text.startswith("(", position):
        category, position = _read(text, position + 1)
        if not text.startswith(")", position):
            raise _malformed(text, position)
        return category, position + 1
    match = _ATOM.match(text, position)
    if match is None or match[2] == "conj":
        raise _malformed(text, position)
    feature = "" if match[2] in (None, "X") else match[2]  # C&C spells the variable S[X]
    return atomic(match[1], feature), match.end()


def _malformed(text: str, position: int) -> InputError:
    return InputError(f"{text!r} is not a category: see character {position + 1}")

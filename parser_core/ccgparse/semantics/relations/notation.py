"""A grammatical relation, and how it is written: `(ncsubj called_4 Barnum_3 _)`."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError

SUBJECTS = ("ncsubj", "xsubj", "csubj")
_WITH_SUBTYPE = ("ncmod", "xmod", "cmod", "xcomp", "ccomp", "ta")
TYPES = (*SUBJECTS, *_WITH_SUBTYPE, "conj", "aux", "det", "pmod", "dobj", "obj2", "iobj", "pcomp")

_WORD = re.compile(r".+_([1-9][0-9]{0,8})")


class Type(IntEnum):
    """The types that the parser gives, in the order in which it sorts them."""

    AUX, CCOMP, CMOD, CONJ, CSUBJ, DET, DOBJ, IOBJ, NCMOD = range(9)
    NCSUBJ, OBJ2, PCOMP, PMOD, TA, XCOMP, XMOD, XSUBJ = range(9, 17)


class Detail(IntEnum):
    """A lower number is that of a word."""

    NONE, BAL, BRACK, COLON, COMMA, DASH, OBJ, POSS, PRT = range(256, 265)


class Relation(NamedTuple):
    """Words count from 0."""

    type: str
    head: int
    dependent: int
    # A subject's initial relation, or another relation's subtype: a label, or the word that marks it.
    detail: str | int = "_"


class Relations(NamedTuple):
    """Sentence i owns bounds[i]:bounds[i + 1], in the order of their dependents."""

    types: NDArray[np.int64]
    heads: NDArray[np.int64]
    dependents: NDArray[np.int64]
    details: NDArray[np.int64]
    bounds: NDArray[np.int32]

    def of(self, sentence: int) -> list[Relation]:
        own = slice(self.bounds[sentence], self.bounds[sentence + 1])
        rows = zip(*(column[own].tolist() for column in self[:4]), strict=True)
        return [Relation(_NAMES[type], a, b, _LABELS.get(detail, detail)) for type, a, b, detail in rows]


_NAMES = [type.name.lower() for type in Type]
_LABELS = {detail.value: detail.name.lower() for detail in Detail} | {Detail.NONE.value: "_"}


def format_relation(relation: Relation, words: Sequence[str]) -> str:
    """`words` are spelled with their numbers."""
    name, head, dependent, detail = relation
    fields = [words[head], words[dependent]]
    if name in SUBJECTS or name in _WITH_SUBTYPE:
        fields.insert(2 if name in SUBJECTS else 0, words[detail] if isinstance(detail, int) else detail)
    return f"({name} {' '.join(fields)})"


def parse_relation(line: str) -> Relation:
    """The subtype or initial relation may be left out."""
    name, *fields = line[1:-1].split() or [""]
    if name not in TYPES or line[0] + line[-1] != "()":
        raise InputError(f"{line[:60]!r} is not a relation: the types are {', '.join(TYPES)}")
    detail = "_"
    if len(fields) == 3 and (name in SUBJECTS or name in _WITH_SUBTYPE):
        detail = fields.pop(2 if name in SUBJECTS else 0)
    positions = [int(word[1]) - 1 for word in map(_WORD.fullmatch, fields) if word]
    if not len(fields) == len(positions) == 2:
        raise InputError(f"{line[:60]!r} needs a head and a dependent, each as word_number, from 1")
    marker = _WORD.fullmatch(detail)
    return Relation(name, positions[0], positions[1], int(marker[1]) - 1 if marker else detail)

"""A grammatical relation, and how it is written: `(ncsubj called_4 Barnum_3 _)`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ccgparse.base.errors import InputError

SUBJECTS = ("ncsubj", "xsubj", "csubj")
_WITH_SUBTYPE = ("ncmod", "xmod", "cmod", "xcomp", "ccomp", "ta")
TYPES = (*SUBJECTS, *_WITH_SUBTYPE, "conj", "aux", "det", "pmod", "dobj", "obj2", "iobj", "pcomp")

_WORD = re.compile(r".+_([1-9][0-9]{0,8})")


class Relation(NamedTuple):
    """Words count from 0."""

    type: str
    head: int
    dependent: int
    # A subject's initial relation, or another relation's subtype: a label, or the word that marks it.
    detail: str | int = "_"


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

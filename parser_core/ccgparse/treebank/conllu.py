"""The columns of CoNLL-U files that tagging needs."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_lines

_COLUMNS = 10


class ConlluWord(NamedTuple):
    form: str
    lemma: str | None
    pos: str | None  # the XPOS column, which holds Penn tags in English treebanks
    is_typo: bool


class ConlluSentence(NamedTuple):
    words: list[ConlluWord]
    text: str | None
    starts_paragraph: bool


def read_conllu(path: Path) -> Iterator[ConlluSentence]:
    words: list[ConlluWord] = []
    text, starts_paragraph = None, True
    for number, line in enumerate(chain(read_lines(path), [""]), start=1):
        if not line.strip():
            if words:
                yield ConlluSentence(words, text, starts_paragraph)
                words, text, starts_paragraph = [], None, False
        elif line.startswith("#"):
            key, _, value = (part.strip() for part in line[1:].partition("="))
            text = value if key == "text" else text
            starts_paragraph |= key in ("newdoc", "newdoc id", "newpar", "newpar id")
        else:
            try:
                words += [word] if (word := word_of(line)) else []
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None


def word_of(row: str) -> ConlluWord | None:
    """None for a range such as 3-4, or an empty node such as 5.1."""
    columns = row.strip().split("\t")
    if len(columns) != _COLUMNS or not columns[1]:
        raise InputError(f"CoNLL-U has {_COLUMNS} columns between tabs")
    index, form, lemma, _, pos, features = columns[:6]
    if not index.isdigit():
        return None
    return ConlluWord(
        form, None if lemma == "_" != form else lemma, None if pos == "_" else pos, "Typo=Yes" in features
    )

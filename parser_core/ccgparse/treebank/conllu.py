"""The reader of CoNLL-U, for parsing, evaluation and training."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_lines

_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_HEAD = re.compile(r"_|\d{1,9}")
_PARAGRAPH_KEYS = ("newdoc", "newdoc id", "newpar", "newpar id")


class ConlluWord(NamedTuple):
    """A row's ten columns, with None for a value that is not given."""

    id: str  # a word's number, a range such as 3-4, or an empty node such as 5.1
    form: str
    lemma: str | None = None
    upos: str | None = None
    pos: str | None = None  # XPOS, which holds Penn tags in English treebanks
    features: str | None = None
    head: int | None = None  # a word's number, or 0 for the root
    relation: str | None = None
    enhanced: str | None = None
    misc: str | None = None

    @property
    def is_typo(self) -> bool:
        return "Typo=Yes" in (self.features or "")


class ConlluSentence(NamedTuple):
    words: list[ConlluWord]
    text: str | None
    starts_paragraph: bool
    id: str | None = None
    line: int = 0  # of its first row
    rows: tuple[ConlluWord, ...] = ()  # the words, with the ranges and empty nodes among them


class ConlluError(InputError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause


def read_conllu(path: Path) -> Iterator[ConlluSentence]:
    lines: list[str] = []
    starts_paragraph = True
    for number, line in enumerate(chain(read_lines(path), [""]), start=1):
        if line.strip():
            lines.append(line)
            continue
        try:
            sentence, lines = sentence_of(lines, number - len(lines)), []
        except ConlluError as error:
            raise InputError(f"{path}, line {error.line}: {error.cause}") from None
        starts_paragraph |= sentence.starts_paragraph
        if sentence.words:
            yield sentence._replace(starts_paragraph=starts_paragraph)
            starts_paragraph = False


def sentence_of(lines: list[str], first_line: int) -> ConlluSentence:
    """From the lines between two blank ones. Comments alone give a sentence with no words."""
    comments: dict[str, str] = {}
    rows: dict[int, ConlluWord] = {}  # by line
    words: list[ConlluWord] = []
    for number, line in enumerate(map(str.strip, lines), first_line):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
            continue
        rows[number] = row = _row_of(line, number)
        if row.id == str(len(words) + 1):
            words.append(row)
        elif not _RANGE_OR_EMPTY_NODE.fullmatch(row.id):
            cause = f"ID should be {len(words) + 1}: words count from 1, and a blank line ends a sentence"
            raise ConlluError(number, cause)
    for number, row in rows.items():
        if (row.head or 0) > len(words):
            raise ConlluError(number, "the sentence has a HEAD past its end")
    starts_paragraph = any(key in comments for key in _PARAGRAPH_KEYS)
    text, id = comments.get("text"), comments.get("sent_id")
    return ConlluSentence(words, text, starts_paragraph, id, min(rows, default=0), tuple(rows.values()))


def _row_of(line: str, number: int) -> ConlluWord:
    columns = line.split("\t")
    if len(columns) != len(ConlluWord._fields) or not columns[1]:
        raise ConlluError(number, f"CoNLL-U has {len(ConlluWord._fields)} columns between tabs")
    if not _HEAD.fullmatch(columns[6]):
        raise ConlluError(number, "HEAD is neither a word's number nor _")
    id, form = columns[:2]
    lemma, upos, pos, features, head, *rest = [None if column == "_" else column for column in columns[2:]]
    lemma = lemma or (form if form == "_" else None)
    return ConlluWord(id, form, lemma, upos, pos, features, int(head) if head else None, *rest)

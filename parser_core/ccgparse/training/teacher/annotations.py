"""The teacher's dependency trees and entities, in a file with one word a line.

The columns are word, POS tag, head (from 1; the root has 0), ClearNLP relation and entity tag
(`_` where the recogniser was not run). A blank line ends a sentence.
"""

import lzma
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_lines
from ccgparse.base.writing import whole_file
from ccgparse.grammar.derivation import Derivation
from ccgparse.treebank.conversion.converter import convert
from ccgparse.treebank.dependencies.phrases import tree_from_dependencies

_NOT_RUN = "_"


class Annotation(NamedTuple):
    words: tuple[str, ...]
    pos: tuple[str, ...]
    heads: tuple[int, ...]  # from 0; the root is its own head
    relations: tuple[str, ...]  # in the ClearNLP scheme of spaCy's English pipelines
    entities: tuple[str, ...] | None = None  # O, B-TYPE or I-TYPE

    def derivation(self) -> Derivation:
        """The tree's derivation, or a ConversionError that says why it has none."""
        return convert(tree_from_dependencies(self.words, self.pos, self.heads, self.relations))


def read_annotations(path: Path) -> Iterator[Annotation]:
    blocks = (lines for filled, lines in groupby(read_lines(path), lambda line: bool(line.strip())) if filled)
    for number, lines in enumerate(blocks, start=1):
        try:
            words, pos, heads, relations, entities = zip(*map(str.split, lines), strict=True)
            places = tuple(int(head) - 1 if head != "0" else own for own, head in enumerate(heads))
        except ValueError as error:
            raise InputError(f"{path}, sentence {number}: expected five columns and a head number") from error
        if not all(0 <= place < len(words) for place in places):
            raise InputError(f"{path}, sentence {number}: a head lies outside the sentence")
        yield Annotation(words, pos, places, relations, None if _NOT_RUN in entities else entities)


def write_annotations(annotations: Iterable[Annotation], path: Path) -> None:
    """Write an xz file, which appears only when it is whole."""
    with whole_file(path) as raw, lzma.open(raw, "wb") as file:
        for words, pos, heads, relations, entities in annotations:
            numbers = [str(0 if head == own else head + 1) for own, head in enumerate(heads)]
            rows = zip(words, pos, numbers, relations, entities or [_NOT_RUN] * len(words), strict=True)
            file.write(("".join("\t".join(row) + "\n" for row in rows) + "\n").encode())

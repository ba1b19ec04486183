"""Supertagged sentences, and their `word|POS|category` notation."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.base.files import parse_lines
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.derivation import Derivation, leaves
from ccgparse.treebank.attachments import head_first_arcs
from ccgparse.treebank.brackets import restore_brackets

_UNKNOWN_POS = frozenset({"X", "_", "-"})


class SoftTargets(NamedTuple):
    """A teacher's likeliest categories for each word, to be learned in place of one right answer."""

    categories: Sequence[str]  # what `ids` index; one list shared by all of a teacher's sentences
    ids: NDArray[np.int16]  # [words, k]
    probabilities: NDArray[np.float32]  # [words, k]; each row sums to one


class TaggedSentence(NamedTuple):
    """None stands for a tag that is not known."""

    words: tuple[str, ...]
    pos: tuple[str | None, ...]
    categories: tuple[str | None, ...]
    soft_targets: SoftTargets | None = None
    arcs: tuple[int, ...] | None = None  # see `head_first_arcs`; 0 where a head is not known
    entities: tuple[str | None, ...] | None = None  # O, B-PERSON, I-PERSON and so on


def tagged_from_derivation(derivation: Derivation) -> TaggedSentence:
    sentence = _tagged([(leaf.word, leaf.pos, leaf.category.text) for leaf in leaves(derivation)])
    return sentence._replace(arcs=head_first_arcs(derivation))


def read_stagged(path: Path) -> Iterator[TaggedSentence]:
    return parse_lines(path, parse_stagged, skip=("# ",))


def parse_stagged(line: str) -> TaggedSentence:
    rows = []
    for token in line.split():
        fields = token.rsplit("|", 2)
        if len(fields) != 3 or not all(fields):
            raise InputError(f"{token[:60]!r} is not word|POS|category")
        rows.append((restore_brackets(fields[0]), fields[1], parse_category(fields[2]).text))
    return _tagged(rows)


def _tagged(rows: list[tuple[str, str, str]]) -> TaggedSentence:
    words, pos, categories = zip(*rows, strict=True)
    # Parsers without a POS tagger write one of these on every word.
    is_placeholder = set(pos) == {"POS"} or set(pos) <= _UNKNOWN_POS
    return TaggedSentence(
        words, tuple(None if is_placeholder or tag == "_" else tag for tag in pos), categories
    )

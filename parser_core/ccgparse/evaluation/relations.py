"""Scores of grammatical relations, at 100% coverage, against a file in their own notation."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_lines
from ccgparse.evaluation.measures import Report, by_group, overall
from ccgparse.semantics.relations.notation import Relation, parse_relation
from ccgparse.treebank.brackets import restore_brackets

_RELATION = re.compile(r"\(\w")  # in a sentence, a bracket is a token of its own


class GoldRelations(NamedTuple):
    words: list[str]
    relations: frozenset[Relation]


def read_relations(path: Path) -> Iterator[GoldRelations]:
    """Each block holds a sentence's relations and one line of its tokens, plain or after `<c>`."""
    words: list[str] = []
    relations: set[Relation] = set()
    for number, line in enumerate(map(str.strip, chain(read_lines(path), [""])), start=1):
        try:
            if not line and (words or relations):
                yield _checked(words, relations)
                words, relations = [], set()
            elif not line or line.startswith(("#", "(passive ")):
                continue
            elif _RELATION.match(line):
                relations.add(parse_relation(line))
            elif words:
                raise InputError("a second sentence in one block: put a blank line between sentences")
            else:
                words = _words(line)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error


def _words(line: str) -> list[str]:
    tokens = line.split()
    if tokens[0] == "<c>":
        tokens = [token.rsplit("|", 2)[0] for token in tokens[1:]]
    return list(map(restore_brackets, tokens))


def _checked(words: list[str], relations: set[Relation]) -> GoldRelations:
    if not words:
        raise InputError("the block that ends here has no line with its sentence's tokens")
    if any(max(relation.head, relation.dependent) >= len(words) for relation in relations):
        raise InputError(f"the block that ends here names a word past its sentence's {len(words)}")
    return GoldRelations(words, frozenset(relations))


def score_relations(golds: Sequence[GoldRelations], predictions: Sequence[Sequence[Relation]]) -> Report:
    pairs = [(gold.relations, frozenset(found)) for gold, found in zip(golds, predictions, strict=True)]
    labelled = [({r[:3] for r in gold}, {r[:3] for r in found}) for gold, found in pairs]
    return {
        "grammatical_relations": [
            {"match": "labelled", **overall(lambda r: r[:3], pairs)},
            {"match": "with subtypes", **overall(lambda r: r, pairs)},
            {"match": "unlabelled", **overall(lambda r: (r.head, r.dependent), pairs)},
        ],
        "relation_types": [{"type": name, **row} for name, row in by_group(lambda r: r[0], labelled).items()],
    }

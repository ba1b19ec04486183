"""Briscoe and Carroll's grammatical relations, in the C&C parser's notation."""

from collections.abc import Iterator

from ccgparse.derivations.analysis import RELATIONS
from ccgparse.formats.deps import numbered_words
from ccgparse.formats.parts.columns import Columns, by_columns
from ccgparse.formats.sentences import parses_of
from ccgparse.formats.supertags import tagged_lines
from ccgparse.formats.writer import PLAIN_TEXT, Format, merge_as_block
from ccgparse.semantics.relations.notation import format_relation

_PREFACE = b"# Grammatical relations from ccgparse\n# (type [subtype] head_i dependent_j [initial])\n\n"


def _records(columns: Columns) -> Iterator[str]:
    numbered = numbered_words(columns)
    parses = parses_of(columns.legend, columns.analysis)
    for parse, (_, words), tagged in zip(parses, columns.sentences(), tagged_lines(columns), strict=True):
        if not parse.is_analysed:
            yield "\n"
            continue
        lines = "".join(f"{format_relation(relation, numbered[words])}\n" for relation in parse.relations)
        yield f"{lines}<c> {tagged}\n"


FORMAT = Format(PLAIN_TEXT, by_columns(_records), merge_as_block, _PREFACE, reads=(RELATIONS,))

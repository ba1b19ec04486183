"""Briscoe and Carroll's grammatical relations, in the C&C parser's notation."""

from ccgparse.formats.deps import numbered_words
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.supertags import tagged_line
from ccgparse.formats.writer import PLAIN_TEXT, Format, merge_as_block
from ccgparse.semantics.relations.mapping import relations_of
from ccgparse.semantics.relations.notation import format_relation

_PREFACE = b"# Grammatical relations from ccgparse\n# (type [subtype] head_i dependent_j [initial])\n\n"


def _record(parse: Parse) -> str:
    if not parse.is_analysed:
        return "\n"
    words = numbered_words(parse)
    lines = "".join(f"{format_relation(relation, words)}\n" for relation in relations_of(parse))
    return f"{lines}<c> {tagged_line(parse)}\n"


FORMAT = Format(PLAIN_TEXT, by_sentence(_record), merge_as_block, _PREFACE)

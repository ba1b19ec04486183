"""Discourse representation structures, as boxes drawn in text."""

from ccgparse.derivations.analysis import LEMMAS, MEANINGS
from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import PLAIN_TEXT, Format, merge_as_block
from ccgparse.model.scores import ENTITIES, POS
from ccgparse.results.meaning import Drs


def _record(parse: Parse) -> str:
    clauses, reason = parse.meaning()
    title = " ".join(map(unspaced, parse.words))
    return f"{title or '_'}\n{Drs(tuple(clauses), reason)}\n"


FORMAT = Format(
    PLAIN_TEXT, by_sentence(_record), merge_as_block, requires=(POS,), reads=(LEMMAS, ENTITIES, MEANINGS)
)

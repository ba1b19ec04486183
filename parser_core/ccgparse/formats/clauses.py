"""Discourse representation structures, as the Parallel Meaning Bank's clauses."""

from ccgparse.derivations.analysis import LEMMAS, MEANINGS
from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import PLAIN_TEXT, Format
from ccgparse.model.scores import ENTITIES, POS


def _record(parse: Parse) -> str:
    clauses, reason = parse.meaning()
    sources = words = [*map(unspaced, parse.words)]
    if parse.offsets:
        sources = [
            f"{word} [{start}...{end}]" for word, (start, end) in zip(words, parse.offsets, strict=True)
        ]
    lines = [f"%%% {' '.join(words)}".rstrip(), *([f"% partial: {reason}"] if reason else [])]
    for box, operator, arguments, places in clauses:
        clause = " ".join([box, operator, *arguments])
        lines.append(f"{clause:<27} % {' '.join([sources[i] for i in places])}" if places else clause)
    return "\n".join(lines) + "\n\n"


FORMAT = Format(PLAIN_TEXT, by_sentence(_record), requires=(POS,), reads=(LEMMAS, ENTITIES, MEANINGS))

"""First-order formulas for a prover: a question is a conjecture, and other sentences are axioms."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ccgparse.derivations.analysis import LEMMAS, MEANINGS, PREDICATES
from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format
from ccgparse.model.scores import ENTITIES, POS

_CONJECTURE = re.compile(rb"^fof\((\w+), conjecture, (.*)\)\.\n", re.MULTILINE)


def _record(parse: Parse) -> str:
    claim, is_asked, definitions, reason = parse.formulas()
    lines = [_comment(parse.words), *([_comment(f"not translated: {reason}".split(" "))] if reason else [])]
    lines += [f"fof(s{NUMBER}_{n}, definition, {one})." for n, one in enumerate(definitions, 1)]
    if claim:
        lines.append(f"fof(s{NUMBER}, {'conjecture' if is_asked else 'axiom'}, {claim}).")
    return "\n".join(lines) + "\n"


def _comment(words: Iterable[str]) -> str:
    return " ".join(["%", *map(unspaced, words)]).encode("ascii", "backslashreplace").decode()


def _merge(records: Sequence[bytes]) -> bytes:
    """Only one reading can be true, so the others are comments."""
    return records[0] + b"".join(b"% " + record.splitlines(keepends=True)[-1] for record in records[1:])


def _with_one_conjecture(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Given several, E would call it a theorem if any one of them followed."""
    questions: list[tuple[bytes, bytes]] = []
    for part in parts:
        questions += _CONJECTURE.findall(part)
        yield _CONJECTURE.sub(b"", part)
    if questions:
        names, claims = zip(*questions, strict=True)
        whole = b"(%b)" % b" & ".join(claims) if len(claims) > 1 else claims[0]
        yield b"fof(%b, conjecture, %b).\n" % (names[-1], whole)


FORMAT = Format(
    PLAIN_TEXT,
    by_sentence(_record),
    _merge,
    is_numbered=True,
    requires=(POS,),
    reads=(LEMMAS, ENTITIES, MEANINGS, PREDICATES),
    revise=_with_one_conjecture,
)

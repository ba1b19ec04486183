"""First-order formulas for a prover: a question is a conjecture, and other sentences are axioms."""

from collections.abc import Sequence

from ccgparse.derivations.analysis import LEMMAS, MEANINGS
from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format
from ccgparse.model.scores import ENTITIES, POS
from ccgparse.semantics.drs.logic import formula


def _record(parse: Parse) -> str:
    # Learned roles vary with a sentence's other words, and a proof needs the same ones throughout.
    clauses, reason = parse.meaning(plain_roles=True)
    is_asked = parse.is_full and parse.trees[0].category.feature in ("q", "wq")
    title = " ".join(map(unspaced, parse.words)).encode("ascii", "backslashreplace").decode()
    comments = f"% {title}\n" + (f"% partial: {reason}\n" if reason else "")
    role = "conjecture" if is_asked else "axiom"
    return f"{comments}fof(s{NUMBER}, {role}, {formula(clauses, is_asked=is_asked)}).\n"


def _merge(records: Sequence[bytes]) -> bytes:
    """Only one reading can be true, so the others are comments."""
    return records[0] + b"".join(b"% " + record.splitlines(keepends=True)[-1] for record in records[1:])


FORMAT = Format(
    PLAIN_TEXT,
    by_sentence(_record),
    _merge,
    is_numbered=True,
    requires=(POS,),
    reads=(LEMMAS, ENTITIES, MEANINGS),
)

"""From a parse to its one structure."""

import sys
from collections.abc import Callable, Sequence
from threading import Lock
from typing import NamedTuple

from ccgparse.grammar.derivation import Derivation, leaves
from ccgparse.semantics import ParsedSentence
from ccgparse.semantics.drs.anaphora import resolve_pronouns
from ccgparse.semantics.drs.clause_form import Clause
from ccgparse.semantics.drs.composition import say
from ccgparse.semantics.drs.discourse import MAX_PARTS, Discourse, TooLargeError
from ccgparse.semantics.drs.labelling import label
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.semantics.drs.projection import clauses_of
from ccgparse.semantics.drs.units import words_of

_FRAMES_FOR_A_WORD = 100  # several times what any word's term takes
_RAISING_THE_LIMIT = Lock()


class Meaning(NamedTuple):
    clauses: list[Clause]
    reason: str | None  # why it is partial


def meaning_of(parse: ParsedSentence, lexicon: Lexicon, *, plain_roles: bool = False) -> Meaning:
    """Fragments are said side by side. Past the bounds each word is, and with no words nothing is."""
    if not parse.trees:
        return Meaning(clauses_of(Discourse()), "the sentence was not analysed")
    words = words_of(parse, lexicon)

    def clauses(trees: Sequence[Derivation]) -> list[Clause]:
        discourse = Discourse()
        for tree in trees:
            say(tree, words, discourse.main)
        discourse.room += 4 * MAX_PARTS  # what follows adds only a few conditions for each one so far
        label(discourse, lexicon, plain_roles=plain_roles)
        resolve_pronouns(discourse)
        return clauses_of(discourse)

    try:
        whole = _with_stack_for(len(words), lambda: clauses(parse.trees))
        return Meaning(whole, None if parse.is_full else "the parse is in fragments")
    except TooLargeError:
        reason = f"the structure would have more than {MAX_PARTS:,} parts"
    alone = [leaf for tree in parse.trees for leaf in leaves(tree)]
    return Meaning(_with_stack_for(1, lambda: clauses(alone)), reason)


def _with_stack_for(n_words: int, build: Callable[[], list[Clause]]) -> list[Clause]:
    """Terms nest as deeply as their sentence is long, and the caller's stack must not matter."""
    try:
        return build()
    except RecursionError:
        pass
    with _RAISING_THE_LIMIT:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _FRAMES_FOR_A_WORD * n_words)
        try:
            return build()
        finally:
            sys.setrecursionlimit(limit)

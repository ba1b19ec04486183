"""From a parse to its one structure."""

import sys
from collections.abc import Callable, Sequence
from threading import Lock
from typing import NamedTuple, TypeVar

from ccgparse.derivations.results import NONE
from ccgparse.english.function_words import GRAMMATICAL
from ccgparse.english.words import RELATIVE_WORDS
from ccgparse.grammar.derivation import Derivation, leaves
from ccgparse.semantics import ParsedSentence
from ccgparse.semantics.drs.anaphora import resolve_pronouns
from ccgparse.semantics.drs.clause_form import Clause
from ccgparse.semantics.drs.composition import say
from ccgparse.semantics.drs.discourse import MAX_PARTS, Context, Discourse, TooLargeError, UnclearError
from ccgparse.semantics.drs.labelling import label
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.semantics.drs.logic import Translation
from ccgparse.semantics.drs.phrases import in_order_of_scope, read_phrases
from ccgparse.semantics.drs.projection import clauses_of, project
from ccgparse.semantics.drs.strict_labelling import label_strictly
from ccgparse.semantics.drs.strict_reading import strict_words
from ccgparse.semantics.drs.units import words_of
from ccgparse.semantics.drs.words import Kind, Word

T = TypeVar("T")

_FRAMES_FOR_A_WORD = 100  # several times what any word's term takes
_RAISING_THE_LIMIT = Lock()
_UNANALYSED, _FRAGMENTS = "the sentence was not analysed", "the parse is in fragments"
_TOO_LARGE = f"the structure would have more than {MAX_PARTS:,} parts"


class Meaning(NamedTuple):
    clauses: list[Clause]
    reason: str | None  # why it is partial


class Formulas(NamedTuple):
    claim: str  # empty where nothing is asserted
    is_asked: bool
    definitions: Sequence[str] = ()
    reason: str | None = None  # why the sentence is not translated


def meaning_of(parse: ParsedSentence, lexicon: Lexicon) -> Meaning:
    """Fragments are said side by side. Past the bounds each word is, and with no words nothing is."""
    if not parse.trees:
        return Meaning(clauses_of(Discourse()), _UNANALYSED)
    words = words_of(parse, lexicon)
    read_phrases(parse.trees, words)

    def clauses(trees: Sequence[Derivation]) -> list[Clause]:
        discourse = _said(trees, words, Context.PLAIN)
        label(discourse, lexicon)
        resolve_pronouns(discourse)
        return clauses_of(discourse)

    try:
        whole = _with_stack_for(len(words), lambda: clauses(parse.trees))
        return Meaning(whole, None if parse.is_full else _FRAGMENTS)
    except TooLargeError:
        alone = [leaf for tree in parse.trees for leaf in leaves(tree)]
        return Meaning(_with_stack_for(1, lambda: clauses(alone)), _TOO_LARGE)


def formulas_of(parse: ParsedSentence, lexicon: Lexicon, loose_reporter: int) -> Formulas:
    """From a structure of its own, which leaves nothing out. A question without one can never be proved."""
    last = next((word for word in reversed(parse.words) if "?" in word or any(map(str.isalnum, word))), "")
    is_a_question = parse.is_full and parse.trees[0].category.feature in ("q", "wq")
    is_asked = "?" in last or (is_a_question and parse.words[-1] not in (".", "!"))
    try:
        _check_mood(parse, is_asked=is_asked)
        _check_claims(parse, loose_reporter)
        return _with_stack_for(len(parse.words), lambda: _translated(parse, lexicon, is_asked=is_asked))
    except (UnclearError, TooLargeError) as error:
        return Formulas("not_translated" if is_asked else "", is_asked, reason=str(error) or _TOO_LARGE)


def _check_mood(parse: ParsedSentence, *, is_asked: bool) -> None:
    if not parse.is_full:
        raise UnclearError(_FRAGMENTS if parse.trees else _UNANALYSED)
    if parse.trees[0].category.text not in (("S[dcl]", "S[q]", "S[wq]") if is_asked else ("S[dcl]",)):
        raise UnclearError("it was not parsed as a statement or a question")
    if not is_asked and "?" in parse.words:
        raise UnclearError("it is unclear what is stated and what is asked")


def _check_claims(parse: ParsedSentence, loose_reporter: int) -> None:
    """A claim that the parse left outside the word that reports it would stand as a fact."""
    if loose_reporter != NONE:
        raise UnclearError(f'it is unclear what "{parse.words[loose_reporter]}" is said of')
    # In "That Tom sang is unlikely", the parser may take "that" for a thing that Tom sang.
    first, *rest = leaves(parse.trees[0])
    is_a_thing = first.word.lower() == "that" and first.category.atom == "NP"
    if (
        is_a_thing
        and rest
        and rest[0].category.target.atom in ("N", "NP")
        and rest[0].word not in RELATIVE_WORDS
    ):
        raise UnclearError('a clause with "that" was parsed as a relative clause')


def _translated(parse: ParsedSentence, lexicon: Lexicon, *, is_asked: bool) -> Formulas:
    words = strict_words(parse, lexicon)
    discourse = _said(parse.trees, words, Context.DOWNWARD if is_asked else Context.PLAIN)
    said = label_strictly(discourse, lexicon, " ".join(word.text for word in words if word.text.isalnum()))
    resolve_pronouns(discourse)
    translation = Translation(discourse.main, project(discourse))
    said |= translation.said
    for place, word in enumerate(words):
        if place not in said and not _needs_no_condition(word):
            raise UnclearError(f'"{word.text}" is not understood here')
    if translation.claim == "$true":
        raise UnclearError("it says nothing of anything")
    return Formulas(translation.claim, is_asked, list(translation.definitions))


def _said(trees: Sequence[Derivation], words: Sequence[Word], context: Context) -> Discourse:
    discourse, in_order = Discourse(), in_order_of_scope(words)
    discourse.main.context = context
    for tree in trees:
        say(tree, in_order, discourse.main)
    discourse.room += 4 * MAX_PARTS  # what follows adds only a few conditions for each one so far
    return discourse


def _needs_no_condition(word: Word) -> bool:
    is_auxiliary = word.pos[:2] in ("VB", "MD") or word.category.target.feature in ("to", "em", "qem", "for")
    is_empty = word.kind is Kind.FUNCTION and (is_auxiliary or not any(map(str.isalnum, word.text)))
    return word.kind is Kind.SILENT or word.text in GRAMMATICAL or is_empty


def _with_stack_for(n_words: int, build: Callable[[], T]) -> T:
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

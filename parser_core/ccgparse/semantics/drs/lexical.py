"""Choosing a word's term, by its category and then by the word."""

from functools import partial

from ccgparse.english import function_words as english
from ccgparse.english.control import SUBJECT_CONTROL_STEM
from ccgparse.semantics.drs import modifiers, nominals, verbals
from ccgparse.semantics.drs.embedding import scope_of
from ccgparse.semantics.drs.frames import Arguments, frame_of
from ccgparse.semantics.drs.terms import Quantifier, Term, both, curried, nothing, operator
from ccgparse.semantics.drs.words import Kind, Word


def term_of(word: Word) -> Term:
    frame = frame_of(
        word.category, subject_control=word.text.startswith(SUBJECT_CONTROL_STEM), is_silent=not word.places
    )
    term = curried(len(frame.slots), lambda terms: _core(word, Arguments(frame, terms)))
    return operator(word.category, lambda box, _: scope_of(word, box))(term) if word.commitment else term


def _core(word: Word, arguments: Arguments) -> Term:
    core = arguments.frame.core
    if core.is_functor:
        return modifiers.modifier(word, arguments)
    if core.atom == "N":
        return nominals.noun(word, arguments)
    if core.atom == "PP":
        return modifiers.preposition(word, arguments)
    if core.atom == "S":
        return _clause(word, arguments)
    noun = arguments.first("N")
    return nominals.noun_phrase(word, arguments) if noun is None else _determiner(word, arguments, noun)


def _clause(word: Word, arguments: Arguments) -> Quantifier:
    if arguments.frame.clauses and word.kind in (Kind.FUNCTION, Kind.SILENT):
        is_question = word.pos.startswith("W") or word.text in english.QUESTIONS
        return (verbals.question if is_question and word.text != "that" else verbals.auxiliary)(
            word, arguments
        )
    if word.kind in (Kind.VERB, Kind.ADJECTIVE):
        return verbals.predicate(word, arguments)
    return verbals.other_clause(word, arguments)


def _determiner(word: Word, arguments: Arguments, slot: int) -> Quantifier:
    noun, frame = arguments.terms[slot], arguments.frame
    if (owner := arguments.first("NP")) is not None:
        return nominals.possessed(word, arguments.terms[owner], noun)
    if word.kind is not Kind.FUNCTION or word.text in english.AMOUNTS:
        noun = both(noun, partial(modifiers.relate, word))
    if frame.clauses:  # "what money she had"
        noun = both(noun, lambda box, own: arguments.filled(frame.clauses[0], {slot: own})(box, nothing))
    is_determiner = word.kind is Kind.FUNCTION and not frame.clauses
    return nominals.determined(word, word.text if is_determiner else "", noun)

"""Combining the words' terms by the rules of the derivation."""

from collections.abc import Sequence
from typing import NamedTuple

from ccgparse.english.function_words import NEGATIVE, QUANTIFIERS, UNIVERSAL
from ccgparse.grammar.category import Category, atomic, functor, without_conj
from ccgparse.grammar.derivation import Derivation, fold
from ccgparse.grammar.rules import Rule
from ccgparse.grammar.unification import without_features
from ccgparse.semantics.drs.coordination import as_meant, coordinated
from ccgparse.semantics.drs.discourse import Box, Referent
from ccgparse.semantics.drs.lexical import term_of
from ccgparse.semantics.drs.nominals import bare
from ccgparse.semantics.drs.strict_reading import read_silent_word
from ccgparse.semantics.drs.terms import Term, as_quantifier, curried, individual, lifted, nothing
from ccgparse.semantics.drs.words import Kind, Word

# Whether the function is on the left, and how many of the other side's arguments are put off.
_COMPOSITIONS = {
    Rule.FORWARD_APPLICATION: (True, 0),
    Rule.FORWARD_COMPOSITION: (True, 1),
    Rule.GENERALISED_FORWARD_COMPOSITION: (True, 2),
    Rule.BACKWARD_APPLICATION: (False, 0),
    Rule.BACKWARD_COMPOSITION: (False, 1),
    Rule.BACKWARD_CROSSED_COMPOSITION: (False, 1),
    Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION: (False, 2),
}
_QUANTIFYING = (
    NEGATIVE | UNIVERSAL | {word for word, (some, _) in QUANTIFIERS.items() if some in ("no", "every")}
)


class _Phrase(NamedTuple):
    term: Term
    head: Word
    conjunction: Word | None = None  # of a coordination, or of X[conj]
    conjuncts: tuple["_Phrase", ...] = ()


def say(tree: Derivation, words: Sequence[Word], box: Box) -> None:
    """Write a derivation's meaning into a box. An imperative's subject is the hearer."""
    term, category = (
        fold(tree, lambda node, children: _phrase(node, children, words)).term,
        without_conj(tree.category),
    )
    if category.text == "S[b]\\NP":
        term, category = term(individual(Referent("hearer", None))), category.result
    if category.target.atom in ("S", "N", "NP", "PP"):
        host = box.new() if category.is_modifier else None
        if host and category.argument.atom in ("S", "NP"):
            term, category = term(individual(host)), category.result
        as_quantifier(category, term)(box, nothing)


def _phrase(tree: Derivation, children: list[_Phrase], words: Sequence[Word]) -> _Phrase:
    if not children:
        return _Phrase(term_of(words[tree.start]), words[tree.start])
    rule, head = tree.rule, children[tree.head]
    if rule in _COMPOSITIONS:
        is_forward, degree = _COMPOSITIONS[rule]
        function, argument = children if is_forward else children[::-1]
        if function.head.kind is Kind.SILENT and function.head.noun and tree.category.atom == "NP":
            return _Phrase(_changed(atomic("N"), tree.category, argument, words), argument.head)  # "neither"
        return _Phrase(_composed(function.term, argument.term, degree), head.head)
    if rule is Rule.BACKWARD_CROSSED_SUBSTITUTION:
        return _Phrase(_substituted(children[1].term, children[0].term), head.head)
    if rule in (Rule.FORWARD_RAISING, Rule.BACKWARD_RAISING):
        return _Phrase(lambda function: function(head.term), head.head)
    if rule in (Rule.LEFT_PUNCTUATION, Rule.RIGHT_PUNCTUATION):
        return head
    old, new = tree.children[tree.head].category, without_conj(tree.category)
    if rule is Rule.COORDINATION:
        return _coordination(tree, children[0], children[1], words)
    if rule in (Rule.CONJUNCTION, Rule.UNLIKE_CONJUNCTION):
        marks = words[tree.start : tree.children[0].end]
        word = next((w for w in marks if w.text in ("not", "than", "instead")), None) or children[0].head
        is_list = head.conjunction is not None and (word.text in (",", ";", head.conjunction.text))
        if is_list and rule is Rule.CONJUNCTION:
            return head
        term = _changed(old, new, head, words)
        return _Phrase(term, head.head, word, (head._replace(term=term),))
    return _Phrase(_changed(old, new, head, words, tree.start), head.head)


def _composed(function: Term, argument: Term, degree: int) -> Term:
    return (lambda term: _composed(function, argument(term), degree - 1)) if degree else function(argument)


def _substituted(adjunct: Term, verb: Term) -> Term:
    """Both lack one noun phrase, which takes scope once."""
    return curried(
        2,
        lambda phrases: (
            lambda box, then: phrases[0](
                box,
                lambda box, shared: adjunct(individual(shared))(verb(individual(shared)))(phrases[1])(
                    box, then
                ),
            )
        ),
    )


def _coordination(tree: Derivation, left: _Phrase, right: _Phrase, words: Sequence[Word]) -> _Phrase:
    assert right.conjunction
    word, conjuncts = as_meant(right.conjunction, tree.category), (left, *right.conjuncts)
    distributes = _distributes(word, words[tree.start], left.head)
    return _Phrase(
        coordinated(word, tree.category, [one.term for one in conjuncts], distributes=distributes),
        left.head,
        word,
        conjuncts,
    )


def _distributes(conjunction: Word, first: Word, head: Word) -> bool:
    """Whether what is said of joined noun phrases is said of each."""
    is_joining = conjunction.pos == "CC" and not (head.noun or head).acts_together
    return first.text in _QUANTIFYING or (conjunction.is_strict and is_joining)


def _changed(old: Category, new: Category, phrase: _Phrase, words: Sequence[Word], start: int = 0) -> Term:
    """A rule that changes a category means what a silent word of the category new/old would."""
    if old is new or (without_features(old) is without_features(new) and not old.is_modifier):
        return phrase.term
    if old.atom == "N" and phrase.conjunction:  # "Tom and Mary" are two names
        phrases = [bare(one.head, one.term) for one in phrase.conjuncts]
        distributes = _distributes(phrase.conjunction, phrase.head, phrase.head)
        return coordinated(phrase.conjunction, new, phrases, distributes=distributes)
    if old.atom == "N":
        return bare(phrase.head, phrase.term)
    if old.is_modifier and old.target.feature == "dcl":  # ", she said ,"
        return lambda term: lifted(new.result, term, lambda _, clause, __: phrase.term(clause))
    kind = Kind.VERB if new.target.feature else Kind.FUNCTION
    silent = Word((), "", "be", "", functor(new, "/", old), kind)
    if phrase.head.is_strict:
        read_silent_word(silent, words, start)
    return term_of(silent)(phrase.term)

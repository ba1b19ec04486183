"""The term of a coordination, for any category."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ccgparse.english.function_words import DISCOURSE_RELATIONS
from ccgparse.english.words import ADDING
from ccgparse.grammar.category import Category
from ccgparse.semantics.drs.discourse import Box, Referent, UnclearError
from ccgparse.semantics.drs.terms import Property, Quantifier, Term, both, individual, restrict
from ccgparse.semantics.drs.words import Word

_NEGATING = ("not", "than", "instead")  # "but not", "rather than"
_PARTING = ("or", "nor", *_NEGATING)


def as_meant(word: Word, category: Category) -> Word:
    """The conjunction. In "did not sing nor dance", the negation already covers both sides."""
    is_alone = word.text == "nor" and word.value != "neither" and category.atom != "S"
    is_exception = word.text == "but" and category.atom in ("N", "NP")
    is_known = word.text in (*ADDING, *_PARTING, "but", "yet", ",", ";")
    if word.is_strict and (is_exception or not is_known or (is_alone and category.target.feature == "dcl")):
        raise UnclearError(f'"{word.text}" is not understood here')
    return replace(word, text="or") if is_alone else word


def coordinated(word: Word, category: Category, terms: Sequence[Term], *, distributes: bool) -> Term:
    """Noun phrases that are joined by "and" make a group, unless the scope `distributes` over them."""
    if category.is_modifier and category.target.feature in ("", "adj") and word.text not in _PARTING:
        return lambda term: reduce(lambda inner, modify: modify(inner), terms, term)
    if category.is_functor:
        return _sharing(word, category, terms, [])
    if category.atom == "NP" and not distributes and word.text not in ("but", *_PARTING):
        return _group(word, terms) if word.pos == "CC" or word.text.isalpha() else _apposition(word, terms)
    if category.atom == "N" and word.text not in _PARTING:
        return _nouns(word, terms)
    return lambda box, rest: [
        term(own, rest) for term, own in zip(terms, _boxes(word, category, box, len(terms)), strict=True)
    ]


def _boxes(word: Word, category: Category, box: Box, count: int) -> list[Box]:
    if word.text == "or":
        return box.alternatives(word, count)
    if word.text == "nor" or word.text in _NEGATING:
        is_first_denied = word.value == "neither"
        return [box.inner(word, "NOT") if place or is_first_denied else box for place in range(count)]
    if category.atom == "S":
        return box.segments(word, DISCOURSE_RELATIONS.get(word.text, "CONTINUATION"), count)
    return [box] * count


def _sharing(
    word: Word, category: Category, terms: Sequence[Term], given: list[tuple[Category, Term]]
) -> Term:
    """Noun phrases that the conjuncts share take scope once, over all of them, the subject first."""
    if category.is_functor:
        return lambda term: _sharing(word, category.result, terms, [*given, (category.argument, term)])

    def applied(arguments: list[Term]) -> Term:
        conjuncts = [reduce(lambda function, term: function(term), arguments, own) for own in terms]
        return coordinated(word, category, conjuncts, distributes=True)

    def bind_before(place: int, arguments: list[Term], box: Box, rest: Property) -> object:
        slot = next((i for i in reversed(range(place)) if given[i][0].atom == "NP"), None)
        if slot is None:
            return applied(arguments)(box, rest)
        return arguments[slot](
            box,
            lambda box, bound: bind_before(
                slot, [*arguments[:slot], individual(bound), *arguments[slot + 1 :]], box, rest
            ),
        )

    arguments = [term for _, term in given]
    return lambda box, rest: bind_before(len(given) if category.atom == "S" else 0, arguments, box, rest)


def _group(word: Word, phrases: Sequence[Quantifier]) -> Quantifier:
    def gather(parts: tuple[Referent, ...], box: Box, then: Property) -> object:
        if len(parts) < len(phrases):
            return phrases[len(parts)](box, lambda box, part: gather((*parts, part), box, then))
        group = box.classify(word, box.new("x", word), "group")
        for part in parts:
            box.add(word, "Part", group, part)
        return restrict(box, group, then)(box, group)

    return lambda box, then: gather((), box, then)


def _nouns(word: Word, nouns: Sequence[Property]) -> Property:
    def say(box: Box, group: Referent) -> None:
        box.classify(word, group, "group")
        for noun in nouns:
            noun(box, part := box.new())
            box.add(word, "Part", group, part)

    return say


def _apposition(word: Word, phrases: Sequence[Quantifier]) -> Quantifier:
    def is_also(box: Box, first: Referent) -> None:
        for phrase in phrases[1:]:
            phrase(box, lambda box, other: box.link(word, "complement", first, other, word))

    return lambda box, then: phrases[0](box, both(is_also, then))

"""Lambda terms as Python functions, and the ways of building them that all kinds of word share.

A category decides its term's type:

    N           a property: it writes conditions on a referent into a box
    any other   a quantifier: it introduces its referent, and calls `then` with it and the box of its scope
    X/Y, X\\Y    a function from the term of Y to the term of X

A sentence's referent is its event, and a prepositional phrase's is its object, marked by the preposition.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ccgparse.grammar.category import Category
from ccgparse.semantics.drs.discourse import NOBODY, Box, Referent

Term = Any
Property = Callable[[Box, Referent], object]
Quantifier = Callable[[Box, Property], object]
# Writes what a modifier says of its host, and returns what the modifier itself brought in.
Relation = Callable[[Box, Referent], Referent]
# A modifier's arguments take scope over its host. It is given the subject, to fill their gaps.
Scope = Callable[[Box, Referent, Callable[[Box, Relation], object]], object]


def nothing(box: Box, referent: Referent) -> None:
    pass


def identity(term: Term) -> Term:
    return term


def individual(referent: Referent) -> Quantifier:
    return lambda box, then: then(box, referent)


def curried(count: int, make: Callable[[tuple[Term, ...]], Term], given: tuple[Term, ...] = ()) -> Term:
    return make(given) if len(given) == count else lambda term: curried(count, make, (*given, term))


def empty(category: Category) -> Term:
    """The term that says nothing."""
    if category.is_functor:
        return identity if category.is_modifier else lambda _: empty(category.result)
    return nothing if category.atom == "N" else individual(NOBODY)


def as_quantifier(category: Category, term: Term) -> Quantifier:
    """With nothing in the place of any arguments that it still lacks."""
    while category.is_functor:
        term, category = term(empty(category.argument)), category.result
    return some(term) if category.atom == "N" else term


def some(noun: Property) -> Quantifier:
    def quantifier(box: Box, then: Property) -> None:
        noun(box, referent := box.new())
        then(box, referent)

    return quantifier


def both(first: Property, second: Property) -> Property:
    def say(box: Box, referent: Referent) -> None:
        first(box, referent)
        second(box, referent)

    return say


class Restricted(NamedTuple):
    """A scope, with a modifier of the noun phrase. A determiner takes that into its restrictor."""

    restriction: Property
    then: Property

    def __call__(self, box: Box, referent: Referent) -> None:
        self.restriction(box, referent)
        self.then(box, referent)


def restrict(box: Box, referent: Referent, then: Property) -> Property:
    """Write a scope's restrictions into this box, and return the rest of it."""
    while isinstance(then, Restricted):
        then.restriction(box, referent)
        then = then.then
    return then


def unrestricted(then: Property) -> Property:
    while isinstance(then, Restricted):
        then = then.then
    return then


def lifted(
    category: Category,
    term: Term,
    change: Callable[[Category, Term, Referent], Term],
    subject: Referent = NOBODY,
) -> Term:
    """Change what the term gives once it has all its arguments. A verb phrase's subject takes scope first."""
    if not category.is_functor:
        return change(category, term, subject)
    result = category.result
    if result.atom == "S" and category.slash == "\\" and category.argument.atom == "NP":
        return lambda phrase: (
            lambda box, then: phrase(
                box, lambda box, bound: change(result, term(individual(bound)), bound)(box, then)
            )
        )
    return lambda argument: lifted(result, term(argument), change, subject)


class Modifier(NamedTuple):
    """The term of X|X that adds to what is said of X's referent."""

    host: Category
    scope: Scope

    def __call__(self, term: Term) -> Term:
        return self._refine(term) if isinstance(term, Modifier) else lifted(self.host, term, self._modify)

    def say_of(self, box: Box, referent: Referent) -> None:
        self.scope(box, referent, lambda box, relate: relate(box, referent))

    def _modify(self, atom: Category, term: Term, subject: Referent) -> Term:
        if atom.atom == "N":
            return both(term, self.say_of)
        if atom.atom != "S":
            return lambda box, then: term(box, Restricted(self.say_of, then))
        return lambda box, then: self.scope(box, subject, lambda box, relate: term(box, both(relate, then)))

    def _refine(self, inner: "Modifier") -> "Modifier":
        """A modifier of a modifier speaks of what that one brought in."""

        def scope(box: Box, subject: Referent, then: Callable[[Box, Relation], object]) -> object:
            def joined(first: Relation, second: Relation) -> Relation:
                def relate(box: Box, host: Referent) -> Referent:
                    second(box, own := first(box, host))
                    return own

                return relate

            return inner.scope(
                box,
                subject,
                lambda box, first: self.scope(
                    box, subject, lambda box, second: then(box, joined(first, second))
                ),
            )

        return Modifier(inner.host, scope)


def plain_modifier(host: Category, relate: Relation) -> Modifier:
    return Modifier(host, lambda box, subject, then: then(box, relate))


def operator(host: Category, open_box: Callable[[Box, Referent], Box]) -> Term:
    """The term of X|X that puts X into the box which `open_box` makes, given the subject."""
    return lambda term: lifted(
        host, term, lambda _, inner, subject: lambda box, rest: inner(open_box(box, subject), rest)
    )

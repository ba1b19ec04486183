"""Gives each bare S of a derivation the feature that it took there, as C&C does and Boxer needs."""

from dataclasses import dataclass
from typing import TypeAlias

from ccgparse.grammar.category import Category, atomic, functor
from ccgparse.grammar.derivation import Derivation, fold
from ccgparse.grammar.rules import Rule

_UNDECIDED = "dcl"


@dataclass(eq=False)
class _Variable:
    """The feature of an S."""

    feature: str
    same_as: "_Variable | None" = None

    def root(self) -> "_Variable":
        variable = self
        while variable.same_as:
            variable = variable.same_as
        return variable


# Shaped like a category: a result and an argument, the variable of an S, or None for another atom.
_Term: TypeAlias = "tuple[_Term, _Term] | _Variable | None"

# The parts that a rule makes equal. A path starts at the node (n) or a child (l, r), and goes on to
# results (0) and arguments (1).
_EQUATIONS = {
    Rule.FORWARD_APPLICATION: "l1=r n=l0",
    Rule.BACKWARD_APPLICATION: "r1=l n=r0",
    Rule.FORWARD_COMPOSITION: "l1=r0 n0=l0 n1=r1",
    Rule.BACKWARD_COMPOSITION: "r1=l0 n0=r0 n1=l1",
    Rule.BACKWARD_CROSSED_COMPOSITION: "r1=l0 n0=r0 n1=l1",
    Rule.GENERALISED_FORWARD_COMPOSITION: "l1=r00 n00=l0 n01=r01 n1=r1",
    Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION: "r1=l00 n00=r0 n01=l01 n1=l1",
    Rule.BACKWARD_CROSSED_SUBSTITUTION: "r01=l0 r1=l1 n0=r00 n1=l1",
    Rule.CONJUNCTION: "n0=r n1=r",
    Rule.LEFT_PUNCTUATION: "n=r",
    Rule.RIGHT_PUNCTUATION: "n=l",
    Rule.FORWARD_RAISING: "n11=l",
    Rule.BACKWARD_RAISING: "n11=l",
}


def with_features(root: Derivation) -> Derivation:
    """`root` follows C&C's conventions. An S that nothing decides is declarative."""
    terms: list[_Term] = []

    def solve(tree: Derivation, children: list[_Term]) -> _Term:
        terms.append(term := _term_of(tree.category))
        named = dict(zip("nlr", [term, *children], strict=False))
        for equation in _EQUATIONS.get(tree.rule, "").split():
            _unify(*(_part(named[path[0]], path[1:]) for path in equation.split("=")))
        return term

    fold(root, solve)
    solved = iter(terms)
    return fold(
        root,
        lambda tree, children: tree._replace(
            category=_filled(tree.category, next(solved)), children=(*children,)
        ),
    )


def _term_of(category: Category) -> _Term:
    if not category.is_functor:
        return _Variable(category.feature) if category.atom == "S" else None
    result, argument = map(_term_of, category.parts)
    if category.is_modifier or category.is_type_raised:
        _unify(result, argument if category.is_modifier else _part(argument, "0"))
    return result, argument


def _part(term: _Term, path: str) -> _Term:
    for step in path:
        term = term[int(step)] if isinstance(term, tuple) else None
    return term


def _unify(one: _Term, other: _Term) -> None:
    if isinstance(one, tuple) and isinstance(other, tuple):
        _unify(one[0], other[0])
        _unify(one[1], other[1])
    elif isinstance(one, _Variable) and isinstance(other, _Variable):
        free, bound = sorted((one.root(), other.root()), key=lambda variable: variable.feature)
        if not free.feature and free is not bound:
            free.same_as = bound


def _filled(category: Category, term: _Term) -> Category:
    if isinstance(term, tuple):
        return functor(_filled(category.result, term[0]), category.slash, _filled(category.argument, term[1]))
    return atomic("S", term.root().feature or _UNDECIDED) if term else category

"""Binary trees whose children know their roles, and the derivations that they give.

A plan has a `natural` category, the one it takes as a complement. `derive` passes a category down:
a head takes its complement's natural category as an argument, and an adjunct becomes X/X or X\\X.
On the way back up the grammar itself joins the parts, so whatever comes out is valid. A trace is a
complement that stays unfilled: it rises as a gap, by composition, until something binds it.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ccgparse.grammar.category import Category, atomic, functor, parse_category, with_conj
from ccgparse.grammar.derivation import Derivation
from ccgparse.grammar.rules import combine, unary_results
from ccgparse.grammar.unification import unify, without_features
from ccgparse.treebank.penn import PennTree

LEFT, RIGHT = "\\", "/"  # the side on which a dependent stands, as the slash of its head

N, NP, PP, S, CONJ = map(atomic, ("N", "NP", "PP", "S", "conj"))
DECLARATIVE, FRAGMENT = atomic("S", "dcl"), atomic("S", "frg")
ADJECTIVE = parse_category(r"S[adj]\NP")
_LONGEST_MODIFIED = 80  # characters; each level of nesting doubles a category
_DETERMINED = atomic("NP", "nb")
_VERB_PHRASE = parse_category(r"S\NP")


class ConversionError(Exception):
    """The message is one of a few fixed reasons, so that reports can count them."""


class Built(NamedTuple):
    derivation: Derivation
    gap: Category | None = None


class Plan:
    natural: Category

    def derive(self, category: Category) -> Built:
        raise NotImplementedError


@dataclass
class Word(Plan):
    leaf: PennTree
    natural: Category

    def derive(self, category: Category) -> Built:
        return Built(Derivation.leaf(category, self.leaf.word, self.leaf.label))


@dataclass
class Gap(Plan):
    natural: Category

    def derive(self, category: Category) -> Built:
        raise ConversionError("a trace stands for a head")


@dataclass
class Headed(Plan):
    head: Plan
    dependent: Plan
    side: str

    def __post_init__(self) -> None:
        self.natural = self.head.natural

    def _join(self, head: Built, dependent: Built, category: Category) -> Built:
        left, right = (dependent, head) if self.side == LEFT else (head, dependent)
        if head.gap and dependent.gap and not (isinstance(self, Modify) and self.side == RIGHT):
            raise ConversionError("two gaps in one phrase")
        return join(left.derivation, right.derivation, category, head.gap or dependent.gap)


@dataclass
class Take(Headed):
    """A head and its complement. A head that `binds` takes the complement with its gap, as S/NP."""

    binds: bool = False

    def derive(self, category: Category) -> Built:
        wanted = self.dependent.natural
        if isinstance(self.dependent, Gap):
            head = self.head.derive(functor(category, RIGHT, wanted))
            if head.gap:
                raise ConversionError("two gaps in one phrase")
            return Built(head.derivation, wanted)
        argument = self.dependent.derive(wanted)
        if self.binds:
            wanted, argument = argument.derivation.category, Built(argument.derivation)
        return self._join(self.head.derive(functor(category, self.side, wanted)), argument, category)


class Determine(Take):
    """A determiner, as the head, and its noun."""

    def derive(self, category: Category) -> Built:
        noun = self.dependent.derive(N)
        determiner = self.head.derive(functor(_DETERMINED if category is NP else category, RIGHT, N))
        return self._join(determiner, noun, category)


class Echo(Take):
    """The head of a modifier whose complement is like the phrase that it modifies, inside a noun.

    In "5 to 10 days" and "natural killer (NK) cells", `10` and `NK` are N/N.
    """

    def derive(self, category: Category) -> Built:
        is_in_noun = category.is_modifier and category.target is N
        is_nominal = self.dependent.natural in (N, NP, ADJECTIVE)
        dependent = (
            Retyped(self.dependent, category.argument) if is_in_noun and is_nominal else self.dependent
        )
        return Take(self.head, dependent, self.side).derive(category)


class Modify(Headed):
    def derive(self, category: Category) -> Built:
        modifier = self.dependent.derive(modifier_of(category, self.side))
        return self._join(self.head.derive(category), modifier, category)


class Absorb(Headed):
    """A head and a punctuation mark."""

    def derive(self, category: Category) -> Built:
        return self._join(self.head.derive(category), self.dependent.derive(self.dependent.natural), category)


class CommaChange(Absorb):
    """A phrase that its comma turns into a modifier, where the grammar has such a rule."""

    def derive(self, category: Category) -> Built:
        pair = (self.dependent.natural, self.natural)
        if not _makes(*(pair if self.side == LEFT else pair[::-1]), category):
            if self.natural is not NP:
                raise ConversionError("a reporting clause interrupts a phrase that it cannot modify")
            return super().derive(category)
        comma = self.dependent.derive(self.dependent.natural)
        return self._join(self.head.derive(self.natural), comma, category)


class Share(Headed):
    """Conjuncts with the same gap, and the phrase after them that fills it."""

    def derive(self, category: Category) -> Built:
        head = self.head.derive(category)
        if head.gap is None:
            return Modify(self.head, self.dependent, self.side).derive(category)
        return self._join(Built(head.derivation), self.dependent.derive(head.gap), category)


@dataclass
class Coordinate(Plan):
    left: Plan
    marks: list[Plan]  # the conjunction is the last; any before it are punctuation
    right: Plan

    def __post_init__(self) -> None:
        self.natural = self.left.natural

    def derive(self, category: Category) -> Built:
        *punctuation, conjunction = self.marks
        left, right = self.left, self.right
        right_category = category
        if left.natural is not right.natural:
            if category.is_modifier:
                left, right = Changed(left), Changed(right)
            elif category is NP and right.natural.target.feature == "ng":
                right = Changed(right)
            elif category is left.natural and {category, right.natural} != {N, NP}:
                right_category = right.natural
        if not _makes(conjunction.natural, right_category, with_conj(category)):
            return self._subordinate().derive(category)
        first, second = left.derive(category), right.derive(right_category)
        if first.gap is not second.gap:
            raise ConversionError("a gap is in one conjunct only")
        conjunct, marked = second.derivation, with_conj(first.derivation.category)
        for mark in (conjunction, *reversed(punctuation)):
            conjunct = join(mark.derive(mark.natural).derivation, conjunct, marked, None).derivation
        return join(first.derivation, conjunct, category, first.gap)

    def _subordinate(self) -> Plan:
        """Conjuncts that no rule can join: the conjunction heads a modifier of the first."""
        left = self.left
        for mark in self.marks[:-1]:
            left = Absorb(left, mark, RIGHT)
        return Modify(left, Take(self.marks[-1], self.right, RIGHT), RIGHT)


@dataclass
class Changed(Plan):
    """A phrase that keeps its natural category and is changed by a unary rule, where there is one."""

    inner: Plan
    binds: bool = False  # a relative clause with no pronoun

    def __post_init__(self) -> None:
        self.natural = self.inner.natural

    def derive(self, category: Category) -> Built:
        own = self.inner.natural
        if self.binds or _changes(own, category):
            built = self.inner.derive(own)
            if not _changes(built.derivation.category, category):
                raise ConversionError("no rule makes a modifier of a clause")
            return Built(Derivation.node(category, (built.derivation,), True))
        if category.is_modifier and own.target.feature in ("dcl", "b", "q", "wq"):
            raise ConversionError("no rule makes a modifier of a clause")
        return self.inner.derive(category)


@dataclass
class Bare(Plan):
    """A noun without a determiner."""

    inner: Plan
    natural: Category = NP

    def derive(self, category: Category) -> Built:
        if category is not NP:
            return self.inner.derive(category)
        noun = self.inner.derive(N)
        if noun.gap:  # "part of _": no rule changes N/NP, so the noun is an NP from the start
            return self.inner.derive(NP)
        return Built(Derivation.node(NP, (noun.derivation,), True))


@dataclass
class Retyped(Plan):
    """A plan with another natural category."""

    inner: Plan
    natural: Category

    def derive(self, category: Category) -> Built:
        return self.inner.derive(category)


@cache
def modifier_of(head: Category, side: str) -> Category:
    """The category of an adjunct on that side of `head`; it is kept small where composition can join them."""
    base = without_features(head, keep=("adj",))
    if head.target.atom == "S" and head.target.feature:
        for _ in range(2):
            if base.slash == RIGHT and not (base.is_modifier and head.target.feature == "adj"):
                base = base.result
        if side == RIGHT and base.arity == 1 and not unify(base, _VERB_PHRASE):
            base = S
    elif side == LEFT and base.is_modifier and base.slash == RIGHT and base.result.arity > 1:
        base = base.result if base.result.is_modifier and base.result.result.is_modifier else base
    if len(base.text) > _LONGEST_MODIFIED:
        raise ConversionError("modifiers of modifiers are nested too deep")
    return functor(base, RIGHT if side == LEFT else LEFT, base)


def _changes(old: Category, new: Category) -> bool:
    return any(option.category is new for option in unary_results(old))


def _makes(left: Category, right: Category, category: Category) -> bool:
    return any(option.category is category for option in combine(left, right))


def join(left: Derivation, right: Derivation, category: Category, gap: Category | None) -> Built:
    wanted = functor(category, RIGHT, gap) if gap else category
    changes = unary_results(left.category) if gap else ()
    raised = [Derivation.node(option.category, (left,), True) for option in changes]
    for first in (left, *raised):
        for option in combine(first.category, right.category):
            if option.category is wanted:
                return Built(Derivation.node(option.category, (first, right), option.head_is_left), gap)
    raise ConversionError("a gap cannot reach its filler" if gap else "no rule joins two phrases")

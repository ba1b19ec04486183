"""Weaker grammars, in which some atomic categories unify with one another."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from functools import cache

from ccgparse.evaluation.analysis import comparable
from ccgparse.grammar.category import Category, atomic, functor, parse_category, with_conj, without_conj
from ccgparse.grammar.closure import SeenRules, close
from ccgparse.grammar.rules import Combination, Rule
from ccgparse.grammar.tables import Tables, build_tables
from ccgparse.grammar.unification import unify

# The atoms that unify. None stands for all, features too, except conjunctions and punctuation.
RELAXATIONS: dict[str, tuple[str, ...] | None] = {
    "{NP, N}": ("NP", "N"),
    "{NP, PP}": ("NP", "PP"),
    "{NP, PP, N, N[num]}": ("NP", "PP", "N", "N[num]"),
    "All atoms": None,
}

# The rules by degree: how many arguments of the secondary category they postpone.
_FORWARD = ((Rule.FORWARD_APPLICATION,), (Rule.FORWARD_COMPOSITION,), (Rule.GENERALISED_FORWARD_COMPOSITION,))
_BACKWARD = (
    (Rule.BACKWARD_APPLICATION,),
    (Rule.BACKWARD_COMPOSITION, Rule.BACKWARD_CROSSED_COMPOSITION),
    (Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION,),
)
_MERGED = atomic("NP")


def weakened_tables(
    categories: Sequence[str], rule_counts: Counter[tuple[str, str]], atoms: Collection[str] | None
) -> Tables:
    strict = close([parse_category(name) for name in categories], SeenRules(rule_counts))
    results = {option.category for options in strict.values() for option in options}
    return build_tables(categories, rule_counts, seen=_WeakRules(rule_counts, atoms, results))


class _WeakRules(SeenRules):
    """Where a phrase differs from what its neighbour seeks only in merged atoms, it passes for that.

    The strict rules and their filter then apply. The seeker keeps its own category, and so its head and
    its dependencies. Unary rules and the list of roots stay strict. Only `results`, the strict grammar's,
    are made: composition would otherwise make every mixture of features.
    """

    def __init__(
        self, pairs: Collection[tuple[str, str]], atoms: Collection[str] | None, results: Set[Category]
    ) -> None:
        super().__init__(pairs)
        self._atoms, self._results = atoms, results
        self._passing_for = cache(self._rewrite)

    def combine(self, left: Category, right: Category) -> list[Combination]:
        found = super().combine(left, right)
        for first, second, rules in self._readings(left, right):
            if first and second and (first, second) != (left, right):
                found += [option for option in super().combine(first, second) if option.rule in rules]
        return [option for option in dict.fromkeys(found) if option.category in self._results]

    def outline(self, category: Category) -> Category:
        if category.is_functor:
            return functor(self.outline(category.result), category.slash, self.outline(category.argument))
        plain = super().outline(category)
        return _MERGED if self._is_merged(plain) else plain

    def _readings(
        self, left: Category, right: Category
    ) -> Iterator[tuple[Category | None, Category | None, Collection[Rule]]]:
        """The pair as each rule would have it."""
        if right.conj:
            conjunct = self._passing_for(without_conj(right), left, 0)
            yield left, conjunct and with_conj(conjunct), (Rule.COORDINATION,)
        if left.conj or right.conj:
            return
        if left.slash == "/":
            for degree, forward in enumerate(_FORWARD):
                yield left, self._passing_for(right, left.argument, degree), forward
        if right.slash == "\\":
            for degree, backward in enumerate(_BACKWARD):
                yield self._passing_for(left, right.argument, degree), right, backward

    def _rewrite(self, given: Category, wanted: Category, degree: int) -> Category | None:
        """`given`, with the atoms that make it unify with `wanted` once it has taken `degree` arguments."""
        if degree:
            inner = self._passing_for(given.result, wanted, degree - 1) if given.is_functor else None
            return inner and functor(inner, given.slash, given.argument)
        if given.slash != wanted.slash:
            return None
        if given.is_functor:
            result = self._passing_for(given.result, wanted.result, 0)
            argument = self._passing_for(given.argument, wanted.argument, 0)
            return functor(result, given.slash, argument) if result and argument else None
        if unify(given, wanted) is not None:
            return given
        return wanted if self._is_merged(given) and self._is_merged(wanted) else None

    def _is_merged(self, atom: Category) -> bool:
        if self._atoms is None:
            return not atom.is_punctuation and atom.atom != "conj"
        return comparable(atom.text) in self._atoms

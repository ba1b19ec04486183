"""The combinatory rules and CCGbank's type-changing rules, on categories."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from ccgparse.grammar.category import Category, atomic, functor, parse_category, with_conj, without_conj
from ccgparse.grammar.unification import bind, unify


class Rule(IntEnum):
    UNNAMED = -1  # in a treebank's derivation, which gives only categories
    LEXICAL = 0
    FORWARD_APPLICATION = 1  # X/Y Y => X
    BACKWARD_APPLICATION = 2  # Y X\Y => X
    FORWARD_COMPOSITION = 3  # X/Y Y/Z => X/Z
    BACKWARD_COMPOSITION = 4  # Y\Z X\Y => X\Z
    BACKWARD_CROSSED_COMPOSITION = 5  # Y/Z X\Y => X/Z
    GENERALISED_FORWARD_COMPOSITION = 6  # X/Y (Y/Z)/W => (X/Z)/W
    GENERALISED_BACKWARD_CROSSED_COMPOSITION = 7  # (Y/Z)/W X\Y => (X/Z)/W
    CONJUNCTION = 8  # conj X => X[conj]
    COORDINATION = 9  # X X[conj] => X
    LEFT_PUNCTUATION = 10  # , X => X
    RIGHT_PUNCTUATION = 11  # X , => X
    LEFT_PUNCTUATION_CHANGE = 12  # , X => Y
    RIGHT_PUNCTUATION_CHANGE = 13  # X , => Y
    UNLIKE_CONJUNCTION = 14  # conj X => Y[conj]
    FORWARD_RAISING = 15  # X => T/(T\X)
    BACKWARD_RAISING = 16  # X => T\(T/X)
    TYPE_CHANGE = 17  # X => Y
    BACKWARD_CROSSED_SUBSTITUTION = 18  # Y/Z (X\Y)/Z => X/Z


class Combination(NamedTuple):
    rule: Rule
    category: Category
    head_is_left: bool


def _table(rows: dict[str, str]) -> dict[Category, tuple[Category, ...]]:
    return {parse_category(old): tuple(map(parse_category, new.split())) for old, new in rows.items()}


_CLAUSE_MODIFIERS = r"(S\NP)\(S\NP) S/S"
_PARENTHETICALS = r"(S\NP)/(S\NP) (S\NP)\(S\NP) S/S"
_TYPE_CHANGES = _table(
    {
        "N": "NP",
        r"S[pss]\NP": rf"NP\NP {_CLAUSE_MODIFIERS}",
        r"S[ng]\NP": rf"NP\NP NP S\S {_CLAUSE_MODIFIERS}",
        r"S[adj]\NP": rf"NP\NP {_CLAUSE_MODIFIERS}",
        r"S[to]\NP": rf"NP\NP N\N {_CLAUSE_MODIFIERS}",
        "S[dcl]/NP": r"NP\NP",
        r"(S[to]\NP)/NP": r"NP\NP",
    }
)
_RAISINGS = _table(
    {
        "NP": r"S/(S\NP) NP/(NP\NP) (S\NP)\((S\NP)/NP) ((S\NP)/NP)\(((S\NP)/NP)/NP)"
        r" ((S\NP)/PP)\(((S\NP)/PP)/NP)",
        "PP": r"(S\NP)\((S\NP)/PP)",
    }
)
_AFTER_COMMA = _table({"NP": r"(S\NP)\(S\NP)"})
_BEFORE_COMMA = _table({"NP": "S/S", "S[dcl]/S[dcl]": _PARENTHETICALS, r"S[dcl]\S[dcl]": _PARENTHETICALS})
_UNLIKE_CONJUNCTS = _table(
    {
        "NP": r"S[adj]\NP",
        "PP": r"S[adj]\NP",
        r"S[adj]\NP": r"NP S[pss]\NP S[ng]\NP",
        r"S[pss]\NP": r"S[adj]\NP S[ng]\NP",
        r"S[ng]\NP": r"S[adj]\NP S[pss]\NP",
    }
)
_COORDINATORS = frozenset({"conj", ",", ";", ":"})
_ADVERB = parse_category(r"(S\NP)\(S\NP)")
_NP, _BARE_NP = atomic("NP"), atomic("NP", "nb")


@cache
def unary_results(category: Category) -> tuple[Combination, ...]:
    """Everything that one type-changing or type-raising rule makes of a category."""
    changed = [Combination(Rule.TYPE_CHANGE, new, True) for new in _TYPE_CHANGES.get(category, ())]
    raised = [
        Combination(Rule.FORWARD_RAISING if new.slash == "/" else Rule.BACKWARD_RAISING, new, True)
        for new in _RAISINGS.get(category, ())
    ]
    return (*changed, *raised)


@lru_cache(maxsize=1 << 15)
def combine(left: Category, right: Category) -> tuple[Combination, ...]:
    """Everything that one binary rule makes of two neighbours."""
    found = [*_punctuation(left, right), *_coordination(left, right)]
    if not (left.conj or right.conj):
        if left.slash == "/":
            found += _forward(left, right)
        if right.slash == "\\":
            found += _backward(left, right)
        if left.slash == right.slash == "/":
            found += _substitution(left, right)
    return tuple(found)


def _punctuation(left: Category, right: Category) -> Iterator[Combination]:
    if right.is_punctuation and not left.conj:
        yield Combination(Rule.RIGHT_PUNCTUATION, left, True)
        if right.atom == ",":
            for new in _BEFORE_COMMA.get(left, ()):
                yield Combination(Rule.RIGHT_PUNCTUATION_CHANGE, new, True)
    elif left.is_punctuation:
        yield Combination(Rule.LEFT_PUNCTUATION, right, False)
        if left.atom == ",":
            for new in _AFTER_COMMA.get(right, ()):
                yield Combination(Rule.LEFT_PUNCTUATION_CHANGE, new, False)


def _coordination(left: Category, right: Category) -> Iterator[Combination]:
    if left.conj:
        return
    if right.conj:
        conjunct = without_conj(right)
        if unify(left, conjunct) == ("", ""):
            yield Combination(Rule.COORDINATION, left, True)
    elif left.atom in _COORDINATORS and not right.is_punctuation and right.atom != "conj":
        yield Combination(Rule.CONJUNCTION, with_conj(right), False)
        if left.atom == "conj":
            for new in _UNLIKE_CONJUNCTS.get(right, ()):
                yield Combination(Rule.UNLIKE_CONJUNCTION, with_conj(new), False)


def _forward(left: Category, right: Category) -> Iterator[Combination]:
    rules = (Rule.FORWARD_APPLICATION, Rule.FORWARD_COMPOSITION, Rule.GENERALISED_FORWARD_COMPOSITION)
    for degree, rule in enumerate(rules):
        if result := _compose(left, right, "/" * degree):
            yield Combination(rule, result, not _passes_head_on(left))


def _backward(left: Category, right: Category) -> Iterator[Combination]:
    rules = {"": Rule.BACKWARD_APPLICATION}
    if right.argument.target.atom not in ("N", "NP"):  # or a determiner would take a noun's modifiers
        rules["\\"] = Rule.BACKWARD_COMPOSITION
        rules["/"] = Rule.BACKWARD_CROSSED_COMPOSITION
        rules["//"] = Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION
    for slashes, rule in rules.items():
        if result := _compose(right, left, slashes):
            yield Combination(rule, result, _passes_head_on(right))


def _substitution(left: Category, right: Category) -> Iterator[Combination]:
    """A verb phrase and its adjunct that lack the same noun phrase: "[file _] [without reading _]"."""
    adjunct = right.result
    if adjunct is _ADVERB and left.argument is right.argument is _NP and _compose(adjunct, left, "/"):
        yield Combination(Rule.BACKWARD_CROSSED_SUBSTITUTION, left, True)


def _compose(primary: Category, secondary: Category, slashes: str) -> Category | None:
    """Apply `primary` to what is left of `secondary` without its outer arguments, and put those back."""
    inner, postponed = secondary, []
    for slash in slashes:
        if inner.slash != slash:
            return None
        postponed.append((slash, inner.argument))
        inner = inner.result
    bindings = unify(primary.argument, inner)
    if bindings is None:
        return None
    if primary.is_modifier and not bindings.second:
        return secondary  # keeps features that the variable does not carry, as in S[dcl]\NP[thr]
    result = _NP if primary.result is _BARE_NP else bind(primary.result, bindings.first)
    for slash, argument in reversed(postponed):
        result = functor(result, slash, bind(argument, bindings.second))
    return result


def _passes_head_on(category: Category) -> bool:
    """Modifiers, determiners and raised arguments leave the head with the phrase that they take."""
    if category.is_modifier:
        return category.target.feature in ("", "adj")  # (S[b]\NP)/(S[b]\NP) is a verb, as in "help go"
    is_determiner = category.result.atom == "NP" and category.argument.atom == "N"
    return is_determiner or (
        not category.target.feature and (category.is_type_raised or is_cluster(category))
    )


def is_cluster(category: Category) -> bool:
    """Whether the shape is T\\((T/X)/Y), that of two raised arguments which have composed."""
    if category.slash != "\\" or category.argument.slash != "/":
        return False
    inner = category.argument.result
    return inner.slash == "/" and inner.result is category.result

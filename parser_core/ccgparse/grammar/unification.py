"""Matching categories, with CCGbank's features and its one feature variable, the bare `S`."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ccgparse.grammar.category import Category, atomic, functor


class Bindings(NamedTuple):
    """The feature that each side's variable took, or "" where it stayed free."""

    first: str
    second: str


@cache
def unify(first: Category, second: Category) -> Bindings | None:
    """Match two categories. A missing feature, and `[nb]`, match any feature."""
    if first.conj != second.conj or without_features(first) is not without_features(second):
        return None
    bound = ["", ""]
    for pair in zip(_atoms(first), _atoms(second), strict=True):
        features = ["" if atom.feature == "nb" else atom.feature for atom in pair]
        if all(features):
            if features[0] != features[1]:
                return None
        elif any(features) and pair[0].atom == "S":
            free = features.index("")
            if bound[free] not in ("", features[1 - free]):
                return None
            bound[free] = features[1 - free]
    return Bindings(*bound)


@cache
def bind(category: Category, feature: str) -> Category:
    """Give the variable its feature throughout."""
    if category.is_functor:
        return functor(bind(category.result, feature), category.slash, bind(category.argument, feature))
    return atomic("S", feature) if category.atom == "S" and not category.feature else category


@cache
def without_features(category: Category, keep: tuple[str, ...] = ()) -> Category:
    if category.is_functor:
        result, argument = (without_features(part, keep) for part in category.parts)
        return functor(result, category.slash, argument)
    return atomic(category.atom, category.feature if category.feature in keep else "")


def _atoms(category: Category) -> Iterator[Category]:
    if category.is_functor:
        for part in category.parts:
            yield from _atoms(part)
    else:
        yield category

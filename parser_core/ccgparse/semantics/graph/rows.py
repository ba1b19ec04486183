"""Tables whose rows a class describes. They are NumPy record arrays, which kernels read by attribute."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numpy as np

Row = TypeVar("Row")
Small = Annotated[int, "one byte"]

_PLAIN: dict[object, type] = {bool: np.bool_, int: np.int64, Small: np.int8}


def column(of: Callable[[Any], object]) -> Any:
    """For an attribute that `table_of` works out from what the row describes."""
    return of


def among(*classes: Collection[str]) -> Any:
    """A column that says whether a word or a tag is in any of these."""
    return frozenset().union(*classes).__contains__


def table_of(kind: type[Row], described: Iterable[object]) -> list[Row]:
    columns = [getattr(kind, name) for name in get_type_hints(kind)]
    return cast(list[Row], np.array([tuple(of(one) for of in columns) for one in described], _dtype(kind)))


def blank(kind: type[Row], size: int) -> list[Row]:
    """Rows of zeros."""
    return cast(list[Row], np.zeros(size, _dtype(kind)))


def _described(kind: Any) -> np.dtype[Any]:
    hints = get_type_hints(kind, include_extras=True)
    fields = [(name, _PLAIN.get(hint) or _dtype(hint)) for name, hint in hints.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


_dtype: Callable[[Any], np.dtype[Any]] = cache(_described)

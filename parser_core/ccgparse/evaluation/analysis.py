"""A sentence's analysis, gold or predicted, in the form in which the two are compared."""

from collections.abc import Sequence
from typing import NamedTuple


class Link(NamedTuple):
    """A labelled dependency."""

    head: int
    category: str
    slot: int
    argument: int

    @property
    def length(self) -> int:
        return abs(self.head - self.argument)


class Gold(NamedTuple):
    words: Sequence[str]
    pos: Sequence[str | None]
    categories: Sequence[str]
    links: frozenset[Link] | None  # None where the file has only supertags


class Prediction(NamedTuple):
    status: str
    root: str | None
    categories: Sequence[str]  # those of the parse; empty if there is none
    links: frozenset[Link]
    candidates: Sequence[Sequence[tuple[str, float]]]  # each word's (category, log probability), best first


def comparable(category: str) -> str:
    """Treebanks differ on whether determiners carry [nb], which tells nothing of the analysis."""
    return category.replace("[nb]", "")

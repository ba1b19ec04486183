"""A word's analysis in Universal Dependencies, as users get it."""

from typing import NamedTuple


class UdArc(NamedTuple):
    """An arc of the enhanced graph, from the word at `head`. The root's arc has no head."""

    head: int | None
    relation: str


class UdWord(NamedTuple):
    """`head` is an index into `words`, from 0, and the root has none. `enhanced` is all arcs to this word."""

    upos: str
    features: str  # such as "Case=Nom|Number=Sing", or empty
    head: int | None
    relation: str
    enhanced: list[UdArc]

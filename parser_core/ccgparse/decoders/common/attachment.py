"""Attach-low: the small costs that choose among parses with the same supertags."""

import numpy as np

from ccgparse.base.kernels import inlined
from ccgparse.decoders.common.lattice import Lattice
from ccgparse.grammar.rules import Rule

# In multiples of epsilon, the cost of one word of distance between two heads.
CLITIC_FACTOR = 10
CROSSING_COST = 100
APPOSITION_COST = 10


@inlined
def attachment_cost(lattice: Lattice, left: np.void, right: np.void, kind: int) -> int:
    """What joining two items costs, in multiples of epsilon."""
    cost = CROSSING_COST if _crosses_enclosure(lattice, left["start"], right["end"]) else 0
    if kind == Rule.LEFT_PUNCTUATION or kind == Rule.RIGHT_PUNCTUATION:
        return cost
    distance = right["head"] - left["head"]
    cost += distance * CLITIC_FACTOR if lattice.words[right["start"]]["is_clitic"] else distance
    is_comma = kind == Rule.CONJUNCTION and lattice.words[left["start"]]["is_punctuation"]
    if is_comma and right["kind"] != Rule.COORDINATION:  # a comma more often continues a list than ends one
        cost += APPOSITION_COST
    return cost


@inlined
def _crosses_enclosure(lattice: Lattice, start: int, end: int) -> bool:
    """Whether a span has one of a pair of quotes or brackets, and not exactly what they enclose."""
    words = lattice.words
    if words[start]["enclosure"] == words[end]["enclosure"]:
        return False
    return words[start]["partner"] != end and words[end - 1]["partner"] != start - 1

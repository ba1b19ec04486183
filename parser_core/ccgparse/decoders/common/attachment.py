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
    # Products take the place of branches, which the processor would mispredict.
    is_mark = (kind == Rule.LEFT_PUNCTUATION) | (kind == Rule.RIGHT_PUNCTUATION)
    factor = 1 + (CLITIC_FACTOR - 1) * lattice.words[right["start"]]["is_clitic"]
    cost = (right["head"] - left["head"]) * factor * (not is_mark)
    # A comma more often continues a list than ends one.
    is_comma = (kind == Rule.CONJUNCTION) & lattice.words[left["start"]]["is_punctuation"]
    cost += APPOSITION_COST * (is_comma & (right["kind"] != Rule.COORDINATION))
    return cost + CROSSING_COST * _crosses_enclosure(lattice, left["start"], right["end"])


@inlined
def _crosses_enclosure(lattice: Lattice, start: int, end: int) -> bool:
    """Whether a span has one of a pair of quotes or brackets, and not exactly what they enclose."""
    words = lattice.words
    if words[start]["enclosure"] == words[end]["enclosure"]:
        return False
    return words[start]["partner"] != end and words[np.uint8(end - 1)]["partner"] != start - 1

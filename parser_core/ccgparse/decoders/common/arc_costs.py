"""Head-first arcs (Yoshikawa, Noji and Matsumoto 2017): what one costs, and a bound on those to come.

Each binary node makes one arc, from the first word of its right child to the first word of its left.
A span's first word is known from the span, so the chart needs no heads for them and stays exact.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.common.lattice import UNITS_PER_NAT, UNREACHABLE, Lattice
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.model.scores import ARC_BEAM

_WIDTH = -math.log(ARC_BEAM)
_UNLISTED = round(_WIDTH * UNITS_PER_NAT)


@routine
def load_arcs(
    lattice: Lattice,
    distances: NDArray[np.int16],
    scores: NDArray[np.float32],
    bounds: NDArray[np.int32],
    n_words: int,
) -> None:
    """Like a tag, an arc costs what it scores below the word's best. With no `bounds`, all are free."""
    cost, bound = (_UNLISTED, NONE) if len(bounds) else (0, 0)
    for end in range(2, n_words + 2):
        for start in range(1, end):
            span = lattice.spans[end, start]
            span["next_arc"], span["arcs_as_left"], span["arcs_as_right"] = cost, bound, bound
    count = 0
    for position in range(2, len(bounds)):
        first, end = bounds[position - 1], bounds[position]
        lattice.words[position]["first_head"] = count
        for entry in range(first, min(end, first + MAX_WORDS)):
            shortfall = np.float64(scores[first]) - scores[entry]
            if shortfall < _WIDTH and 0 < distances[entry] < position:
                head = lattice.heads[count]
                head["word"] = position - distances[entry]
                head["cost"] = int(max(shortfall, 0.0) * UNITS_PER_NAT + 0.5)
                lattice.spans[position, head["word"]]["next_arc"] = head["cost"]
                count += 1
        lattice.heads[count]["word"], lattice.heads[count]["cost"] = 0, _UNLISTED  # stands for all others
        count += 1


@inlined
def arc_cost(lattice: Lattice, left: np.void) -> int:
    """Of the arc that a binary node makes, which its left child's span settles."""
    return lattice.spans[left["end"], left["start"]]["next_arc"]


@inlined
def arc_bounds(lattice: Lattice, start: int, end: int, n_words: int) -> tuple[int, int]:
    """The least that later words pay for their arcs, if a span is to be a left child and if a right one.

    No later word can attach inside the span. The next one must attach to a left child's first word,
    and none can attach to a right child's.
    """
    span = lattice.spans[end, start]
    if span["arcs_as_left"] == NONE:
        as_left, as_right, heads = np.int64(span["next_arc"]), 0, lattice.heads
        for position in range(end, n_words + 1):
            at = np.uintp(lattice.words[position]["first_head"])
            while start < heads[at]["word"] < end:
                at += np.uintp(1)
            as_left += heads[at]["cost"] if position > end else 0
            while start <= heads[at]["word"] < end:
                at += np.uintp(1)
            as_right += heads[at]["cost"]
        span["arcs_as_left"], span["arcs_as_right"] = min(as_left, UNREACHABLE), min(as_right, UNREACHABLE)
    return span["arcs_as_left"], span["arcs_as_right"]

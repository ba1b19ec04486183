"""Head-first arcs (Yoshikawa, Noji and Matsumoto 2017): what one costs, and a bound on those to come.

Each binary node makes one arc, from the first word of its right child to the first word of its left.
A span's first word is known from the span, so the chart needs no heads for them and stays exact.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.common.lattice import UNITS_PER_NAT, Lattice, span_index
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
    spans = lattice.spans
    for index in range(span_index(0, n_words + 2)):
        span = spans[index]
        span["next_arc"], span["arcs_as_left"], span["arcs_as_right"] = _UNLISTED if len(bounds) else 0, 0, 0
    for position in range(2, len(bounds)):
        first = np.uint32(bounds[position - 1])
        lowest, highest, paid = position, 0, 0  # of the word's heads so far, and the last one's cost
        for entry in range(first, bounds[position]):
            shortfall = np.float64(scores[first]) - scores[entry]
            if shortfall < _WIDTH and 0 < distances[entry] < position:
                head, cost = position - distances[entry], int(max(shortfall, 0.0) * UNITS_PER_NAT + 0.5)
                spans[span_index(head, position)]["next_arc"] = cost
                if highest:
                    _charge(spans, position, lowest, highest, cost - paid)
                lowest, highest, paid = min(lowest, head), max(highest, head), cost
        if highest:
            _charge(spans, position, lowest, highest, _UNLISTED - paid)
    _add_up_charges(spans, n_words)


@inlined
def _charge(spans: NDArray[np.void], position: int, lowest: int, highest: int, extra: int) -> None:
    """A word pays `extra` for its next head after any span that holds all its better ones.

    Those spans start by `lowest`, and end after `highest` and by the word. They make a rectangle of the
    table, so only its corners are marked.
    """
    corner = spans[span_index(lowest, highest + 1)]
    corner["arcs_as_left"] += extra
    corner["arcs_as_right"] += extra
    spans[span_index(lowest, position)]["arcs_as_left"] -= extra  # `next_arc` stands for the next word
    spans[span_index(lowest, position + 1)]["arcs_as_right"] -= extra


@inlined
def _add_up_charges(spans: NDArray[np.void], n_words: int) -> None:
    """Turn the marks into sums: over the spans that start no earlier and end no later."""
    for end in range(2, n_words + 2):
        row, above, as_left, as_right = span_index(0, end), span_index(0, end - 1), 0, 0
        for start in range(end - 1, 0, -1):
            span, shorter = spans[np.uint32(row + start)], spans[np.uint32(above + start)]
            marked = span["arcs_as_left"]  # only for earlier starts: a left child's first word is open
            as_right += span["arcs_as_right"]
            span["arcs_as_left"] = shorter["arcs_as_left"] + as_left
            span["arcs_as_right"] = shorter["arcs_as_right"] + as_right
            as_left += marked


@inlined
def arc_cost(lattice: Lattice, left: np.void) -> int:
    """Of the arc that a binary node makes, which its left child's span settles."""
    return lattice.spans[span_index(left["start"], left["end"])]["next_arc"]


@inlined
def arc_bounds(lattice: Lattice, start: int, end: int) -> tuple[int, int]:
    """The least that later words pay for their arcs, if a span is to be a left child and if a right one.

    No later word can attach inside the span. The next one must attach to a left child's first word,
    and none can attach to a right child's.
    """
    span = lattice.spans[span_index(start, end)]
    return span["next_arc"] + span["arcs_as_left"], span["arcs_as_right"]

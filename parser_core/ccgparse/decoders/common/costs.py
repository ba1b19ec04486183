"""What a rule adds to an item's cost, and the least that the rest of the sentence will."""

from typing import NamedTuple

import numpy as np

from ccgparse.base.kernels import inlined
from ccgparse.decoders.common.arc_costs import arc_bounds, arc_cost
from ccgparse.decoders.common.attachment import attachment_cost
from ccgparse.decoders.common.lattice import UNREACHABLE, Lattice, cheapest_fit
from ccgparse.decoders.common.rule_index import Grammar


class Attempt(NamedTuple):
    """The terms of one search. Costs are in `UNITS_PER_NAT`."""

    n_words: int
    unary_penalty: int
    epsilon: int
    max_steps: int
    max_cost: int  # of an item and its outside bound; below UNREACHABLE


@inlined
def unary_cost(penalty: int, epsilon: int, rule: np.void) -> int:
    return penalty + epsilon * rule["bias"]


@inlined
def binary_cost(
    lattice: Lattice, penalty: int, epsilon: int, rule: np.void, left: np.void, right: np.void
) -> int:
    ties = rule["bias"] + attachment_cost(lattice, left, right, rule["kind"])
    return arc_cost(lattice, left) + penalty * rule["pays_penalty"] + epsilon * ties


@inlined
def outside_bounds(
    lattice: Lattice, grammar: Grammar, attempt: Attempt, start: int, end: int, state: int
) -> tuple[int, int]:
    """Lower bounds on the cost outside an item, if it is to be a left child and if a right one.

    The paper's bound gives every outside word its best tag, which costs nothing. This one gives the
    two neighbouring words their best tags that can stand next to the state, and the later words their
    best arcs that the span leaves open.
    """
    if end == start + attempt.n_words:
        return 0, 0
    row = grammar.states[state]
    as_left, as_right = arc_bounds(lattice, start, end)
    as_left += cheapest_fit(lattice, start - 1, row["before_left"])
    as_left += cheapest_fit(lattice, end, row["after_left"])
    as_right += cheapest_fit(lattice, start - 1, row["before_right"])
    as_right += cheapest_fit(lattice, end, row["after_right"])
    return min(as_left, UNREACHABLE), min(as_right, UNREACHABLE)

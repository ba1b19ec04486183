"""The grammar's tables as the kernels take them, with a constant-time index of the rules."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined
from ccgparse.derivations.results import NONE
from ccgparse.grammar.tables import Tables


class Grammar(NamedTuple):
    tags: NDArray[np.void]
    states: NDArray[np.void]
    rules: NDArray[np.void]
    contexts: NDArray[np.uint8]
    # [left state, right state // 32]. The low half has a bit for each right state that combines; the
    # high half counts the combining pairs in all the cells before this one.
    pairs: NDArray[np.int64]
    pair_rules: NDArray[np.uint32]  # pair p owns rules[pair_rules[p] : pair_rules[p + 1]]


def index_rules(tables: Tables) -> Grammar:
    n_states = len(tables.states)
    width = n_states // 32 + 1
    keys = tables.rules["left"].astype(np.int64) * (width * 32) + tables.rules["right"]
    keys, firsts = np.unique(keys, return_index=True)
    cells, ranks = np.unique(keys >> 5, return_index=True)
    pairs = np.zeros(n_states * width, np.int64)
    pairs[cells] = ranks << 32
    np.add.at(pairs, keys >> 5, 1 << (keys & 31))
    pair_rules = np.append(firsts, len(tables.rules)).astype(np.uint32)
    return Grammar(
        tables.tags, tables.states, tables.rules, tables.contexts, pairs.reshape(n_states, width), pair_rules
    )


def with_roots(grammar: Grammar, categories: Sequence[int]) -> Grammar:
    """Keep only some of the roots. The contexts then allow more than they need, so the bound still holds."""
    states = grammar.states.copy()
    states["is_root"] *= np.isin(states["category"], categories)
    states.flags.writeable = False
    return grammar._replace(states=states)


@inlined
def find_pair(grammar: Grammar, left: int, right: int) -> int:
    """The number of a pair of states that combine, or NONE."""
    cell = grammar.pairs[left, right >> 5]
    bit = 1 << (right & 31)
    if not cell & bit:
        return NONE
    return (cell >> 32) + _count_bits(cell & (bit - 1))


@inlined
def _count_bits(bits: int) -> int:
    bits -= (bits >> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333)
    return ((((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24) & 0xFF

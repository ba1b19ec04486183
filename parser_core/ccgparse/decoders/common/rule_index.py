"""The grammar's tables as the kernels take them, with a constant-time index of the rules.

A search waits mostly for memory, so the index is made small. States that combine with the same others make
a class, with one kind of class for left children and one for right. Rules that differ only in their
children share a row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.base.kernels import inlined
from ccgparse.grammar.tables import Tables

LEFT, RIGHT = 0, 1  # roles: which child of a binary rule a state is to be
NO_RULE = 0
_VECTOR_BYTES = 256  # rows of this size leave a vectorised loop no remainder

_STATE = np.dtype(
    [
        *((name, np.uint32) for name in ("before_left", "after_left", "before_right", "after_right")),
        ("first_unary", np.uint32),  # or NO_RULE
        *((name, np.uint16) for name in ("left_class", "right_class")),
        *((name, np.uint16) for name in ("left_rank", "right_rank")),  # among the states of that class
        ("category", np.uint16),
        ("is_root", np.uint16),
    ]
)
_RULE = np.dtype(
    [
        ("result", np.uint16),
        ("bias", np.int16),
        ("template", np.int32),
        ("next", np.uint32),  # with the same children, or NO_RULE
        ("pays_penalty", np.int16),
        ("kind", np.uint8),
        ("head_is_left", np.bool_),
    ]
)


class Grammar(NamedTuple):
    tags: NDArray[np.void]
    states: NDArray[np.void]
    rules: NDArray[np.void]
    contexts: NDArray[np.uint8]  # [tag // 8, context]: a bit for each tag in the context's set
    # [2 * class + role, other class // 32]. The low half has a bit for each other class that combines. For
    # a left child, the high half counts the combining pairs of classes in the cells before this one.
    pairs: NDArray[np.int64]
    blocks: NDArray[np.void]  # each such pair's part of `first_rules`, with a row for each left state
    first_rules: NDArray[np.uint32]


def index_rules(tables: Tables) -> Grammar:
    n_states, (n_contexts, n_bytes) = len(tables.states), tables.contexts.shape
    rules, lefts, rights, numbers = _shared_rules(tables.rules)
    states, is_unary = _converted(tables.states, _STATE), rights == n_states
    states["first_unary"][lefts[is_unary]] = numbers[is_unary]
    lefts, rights, numbers = lefts[~is_unary], rights[~is_unary], numbers[~is_unary]
    states["left_class"], states["left_rank"] = _classes(lefts, rights, n_states)
    states["right_class"], states["right_rank"] = _classes(rights, lefts, n_states)

    left_classes, right_classes = states["left_class"][lefts], states["right_class"][rights]
    order = np.lexsort([right_classes, left_classes])
    firsts = np.flatnonzero((states["left_rank"][lefts] + states["right_rank"][rights])[order] == 0)
    left_classes, right_classes = left_classes[order[firsts]], right_classes[order[firsts]]
    blocks = np.empty(len(firsts), [("first", np.uint32), ("row_size", np.uint32)])
    blocks["first"], blocks["row_size"] = firsts, np.bincount(states["right_class"])[right_classes]
    n_classes = int(max(states["left_class"].max(), states["right_class"].max())) + 1
    pairs = _pair_table(left_classes, right_classes, n_classes)

    contexts = aligned_empty((n_bytes, n_contexts + -n_contexts % _VECTOR_BYTES), np.uint8)
    contexts[:, :n_contexts], contexts[:, n_contexts:] = tables.contexts.T, 0
    return Grammar(tables.tags, states, rules, contexts, pairs, blocks, numbers[order])


def _shared_rules(given: NDArray[np.void]) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """The distinct rules. Then each pair of children, as two columns, and its first rule."""
    lefts, rights, rules = given["left"], given["right"], _converted(given, _RULE)
    is_first = np.ones(len(given), np.bool_)
    is_first[1:] = (lefts[1:] != lefts[:-1]) | (rights[1:] != rights[:-1])
    later = np.flatnonzero(~is_first)
    rules["next"][later - 1] = np.arange(1, len(later) + 1)
    columns = [rules[name].astype(np.int64) + 1 for name in _RULE.fields or ()]  # a template may be -1
    keys = np.ravel_multi_index(columns, [column.max(initial=0) + 1 for column in columns])
    _, distinct, places = np.unique(keys, return_index=True, return_inverse=True)
    rules, numbers = np.concatenate([np.zeros(1, _RULE), rules[distinct]]), places.astype(np.uint32) + 1
    rules["next"] = np.append(NO_RULE, numbers[later])[rules["next"]]
    return rules, lefts[is_first], rights[is_first], numbers[is_first]


def _converted(rows: NDArray[np.void], dtype: np.dtype) -> NDArray[np.void]:
    new = np.zeros(len(rows), dtype)
    for name in set(rows.dtype.names or ()) & set(dtype.names or ()):
        new[name] = rows[name]
    return new


def _classes(states: NDArray, partners: NDArray, n_states: int) -> tuple[list[int], list[int]]:
    """Each state's class and its rank there, from the pairs that combine."""
    in_order = partners[np.argsort(states, kind="stable")].tobytes()
    ends = (np.bincount(states, minlength=n_states).cumsum() * partners.itemsize).tolist()
    numbers: dict[bytes, int] = {}
    classes, ranks, sizes = [], [], [0] * n_states
    for start, end in zip([0, *ends], ends, strict=False):
        classes.append(number := numbers.setdefault(in_order[start:end], len(numbers)))
        ranks.append(sizes[number])
        sizes[number] += 1
    return classes, ranks


def _pair_table(lefts: NDArray, rights: NDArray, n_classes: int) -> NDArray[np.int64]:
    pairs = np.zeros((n_classes, 2, n_classes // 32 + 1), np.int64)
    counts = pairs[:, LEFT]
    np.add.at(counts, (lefts, rights >> 5), 1)
    pairs[:, LEFT] = (counts.cumsum().reshape(counts.shape) - counts) << 32
    for role, own, other in (LEFT, lefts, rights), (RIGHT, rights, lefts):
        np.add.at(pairs[:, role], (own, other >> 5), 1 << (other.astype(np.int64) & 31))
    return pairs.reshape(2 * n_classes, -1)


def with_roots(grammar: Grammar, categories: Sequence[int]) -> Grammar:
    """Keep only some of the roots. The contexts then allow more than they need, so the bound still holds."""
    states = grammar.states.copy()
    states["is_root"] *= np.isin(states["category"], categories)
    return grammar._replace(states=states)


@inlined
def can_combine(grammar: Grammar, role: int, own_class: int, other_class: int) -> int:
    """1 if rules join the states of two classes, or else 0."""
    return grammar.pairs[2 * own_class + role, other_class >> 5] >> (other_class & 31) & 1


@inlined
def first_rule(grammar: Grammar, left_state: int, right_state: int) -> np.uint32:
    """Of those that join two states, or NO_RULE."""
    left, right = grammar.states[left_state], grammar.states[right_state]
    cell = grammar.pairs[2 * left["left_class"] + LEFT, right["right_class"] >> 5]
    bit = 1 << (right["right_class"] & 31)
    if not cell & bit:
        return np.uint32(NO_RULE)
    block = grammar.blocks[np.uint32((cell >> 32) + _count_bits(cell & (bit - 1)))]
    return grammar.first_rules[block["first"] + left["left_rank"] * block["row_size"] + right["right_rank"]]


@inlined
def _count_bits(bits: int) -> np.int64:
    """LLVM knows these very steps, and puts one instruction in their place."""
    count = np.uint64(bits)
    count -= count >> np.uint64(1) & np.uint64(0x5555555555555555)
    count = (count & np.uint64(0x3333333333333333)) + (count >> np.uint64(2) & np.uint64(0x3333333333333333))
    count = count + (count >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64(count * np.uint64(0x0101010101010101) >> np.uint64(56))

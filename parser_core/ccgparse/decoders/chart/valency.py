"""Dependencies one rule at a time, as a packed chart needs them.

A subtree's *valency* is all that the rest of the sentence can see of its dependencies: what each part
of its category stands for, and which slots still wait for which part. Two subtrees with the same
span, state and valency make the same dependencies in any parse, so a chart can pack them.

The rules are those of `search.unifier`, without its marks for long range. A part's value is a set of
words, named by its place in the pool, or a free variable v, written as the negative number ~v.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined
from ccgparse.decoders.chart.hashing import mix
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.grammar.coindexation import WORD
from ccgparse.grammar.rules import Rule
from ccgparse.grammar.tables import NO_TEMPLATE

# In the pool, a set is its hash, its size and its words. A valency is its hash, three counts, a size
# and a value for each part, and a slot and a value for each slot that waits.
HASH, SIZE, WORDS = range(3)
_N_PARTS, _N_WAITING, _N_VARIABLES, _BODY = range(1, 5)
_NO_SET = 0


def _record(*names: str) -> np.dtype:
    return np.dtype([(name, np.int64) for name in names])


class Valencies(NamedTuple):
    pool: NDArray[np.int64]
    fillings: NDArray[np.void]  # each slot that a rule has filled, with its set of words
    # The rest is room for one rule.
    parts: NDArray[np.void]
    waiting: NDArray[np.void]
    variables: NDArray[np.void]
    counts: NDArray[np.void]


def new_valencies(max_edges: int, max_category_size: int) -> Valencies:
    parts, waiting = 4 * (max_category_size + 1), MAX_WORDS * max_category_size
    return Valencies(
        np.empty(16 * max_edges + 8 * waiting, np.int64),
        np.empty(2 * max_edges + waiting, _record("slot", "words")),
        np.empty(parts, _record("size", "value")),
        np.empty(waiting, _record("slot", "value")),
        np.empty(parts, _record("value", "new_name")),
        np.zeros(1, _record("pool", "fillings", "parts", "waiting", "variables")),
    )


@inlined
def clear_valencies(space: Valencies) -> None:
    space.counts[0]["pool"], space.counts[0]["fillings"] = _NO_SET + 1, 0


@inlined
def has_room(space: Valencies) -> bool:
    """Whether any one more rule fits."""
    counts, most = space.counts[0], len(space.waiting)
    return counts["pool"] + 4 * most < len(space.pool) and counts["fillings"] + most < len(space.fillings)


@inlined
def leaf_valency(
    space: Valencies, templates: NDArray[np.void], template: int, position: int, first_slot: int
) -> int:
    """A word's valency. Its slots are numbered from `first_slot`, in the template's order."""
    _begin(space)
    pool, words = space.pool, space.counts[0]["pool"]
    pool[words + HASH], pool[words + SIZE], pool[words + WORDS] = mix(0, position), 1, position
    space.counts[0]["pool"] += WORDS + 1
    return _store(space, _instantiate(space, templates, template, words, first_slot))


@inlined
def rule_valency(space: Valencies, templates: NDArray[np.void], rule: np.void, left: int, right: int) -> int:
    """The valency that a rule makes of its children's, noting the slots that it fills."""
    _begin(space)
    kind, first = rule["kind"], _load(space, left)
    second = NONE if right == NONE else _load(space, right)
    block = first if rule["head_is_left"] else second  # all that punctuation and conjunctions leave
    if rule["template"] != NO_TEMPLATE:
        block = _combine(space, _instantiate(space, templates, rule["template"], _NO_SET, 0), block)
    elif kind == Rule.COORDINATION:
        block = _coordinate(space, first, second)
    elif kind <= Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION:
        is_forward = kind == Rule.FORWARD_APPLICATION or kind == Rule.FORWARD_COMPOSITION
        is_forward |= kind == Rule.GENERALISED_FORWARD_COMPOSITION
        block = _combine(space, first if is_forward else second, second if is_forward else first)
    return _store(space, block)


@inlined
def waiting_slots(space: Valencies, valency: int) -> range:
    """Where in the pool they are."""
    first = valency + _BODY + 2 * space.pool[valency + _N_PARTS]
    return range(first, first + 2 * space.pool[valency + _N_WAITING], 2)


@inlined
def members(space: Valencies, words: int) -> range:
    """Where in the pool a set's words are."""
    return range(words + WORDS, words + WORDS + space.pool[words + SIZE])


@inlined
def _begin(space: Valencies) -> None:
    counts = space.counts[0]
    counts["parts"] = counts["waiting"] = counts["variables"] = 0


@inlined
def _load(space: Valencies, valency: int) -> int:
    """Unpack a valency, with fresh variables, and return its first part."""
    pool, block, at = space.pool, space.counts[0]["parts"], valency + _BODY
    base = _new_variables(space, pool[valency + _N_VARIABLES])
    for _ in range(pool[valency + _N_PARTS]):
        _add_part(space, pool[at], pool[at + 1] - base if pool[at + 1] < 0 else pool[at + 1])
        at += 2
    for _ in range(pool[valency + _N_WAITING]):
        _add_waiting(space, pool[at], pool[at + 1] - base)
        at += 2
    return block


@inlined
def _instantiate(space: Valencies, templates: NDArray[np.void], start: int, words: int, slot: int) -> int:
    size, block = np.int64(templates[start]["size"]), space.counts[0]["parts"]
    base = _new_variables(space, size + 1)
    if words != _NO_SET:
        space.variables[base + WORD]["value"] = words
    for index in range(start, start + size):
        value = ~(base + templates[index]["variable"])
        _add_part(space, np.int64(templates[index]["size"]), value)
        if templates[index]["slot"]:
            _add_waiting(space, slot, value)
            slot += 1
    return block


@inlined
def _combine(space: Valencies, primary: int, secondary: int) -> int:
    parts = space.parts
    result = primary + 1
    argument = result + parts[result]["size"]
    size, inner = parts[argument]["size"], secondary
    while parts[inner]["size"] > size:
        inner += 1
    for offset in range(size):
        _unify(space, parts[argument + offset]["value"], parts[inner + offset]["value"])
    if inner == secondary:
        return result

    block, head = space.counts[0]["parts"], parts[result]["value"]
    if _find(space, head) < 0:
        head = parts[primary]["value"]
    for outer in range(secondary, inner):
        _add_part(space, parts[outer]["size"] - size + parts[result]["size"], head)
    for index in range(result, argument):
        _add_part(space, parts[index]["size"], parts[index]["value"])
    for index in range(inner + size, secondary + parts[secondary]["size"]):
        _add_part(space, parts[index]["size"], parts[index]["value"])
    return block


@inlined
def _coordinate(space: Valencies, left: int, right: int) -> int:
    parts, pool, counts = space.parts, space.pool, space.counts[0]
    for offset in range(parts[left]["size"]):
        first = _find(space, parts[left + offset]["value"])
        second = _find(space, parts[right + offset]["value"])
        if first < 0 or second < 0:
            _unify(space, first, second)
        elif first != second:  # the conjuncts' words do not overlap, so their hashes add up
            both = parts[left + offset]["value"] = counts["pool"]
            pool[both + HASH] = pool[first + HASH] + pool[second + HASH]
            pool[both + SIZE] = pool[first + SIZE] + pool[second + SIZE]
            counts["pool"] += WORDS
            for conjunct in (first, second):
                for at in members(space, conjunct):
                    pool[counts["pool"]] = pool[at]
                    counts["pool"] += 1
    return left


@inlined
def _store(space: Valencies, block: int) -> int:
    """Pack a block, with its variables named in order. A slot that no part can fill is dropped."""
    pool, counts = space.pool, space.counts[0]
    valency, n_parts = counts["pool"], space.parts[block]["size"]
    at, n_variables, n_waiting, signature = valency + _BODY, 0, 0, 0
    for index in range(block, block + n_parts):
        value = _find(space, space.parts[index]["value"])
        if value < 0:
            variable = space.variables[~value]
            if variable["new_name"] == 0:
                variable["new_name"] = ~n_variables
                n_variables += 1
            value = variable["new_name"]
        pool[at], pool[at + 1] = space.parts[index]["size"], value
        signature = mix(signature, value if value < 0 else pool[value + HASH])
        at += 2
    for index in range(counts["waiting"]):
        slot, value = space.waiting[index]["slot"], _find(space, space.waiting[index]["value"])
        if value >= 0:
            filling = space.fillings[counts["fillings"]]
            filling["slot"], filling["words"] = slot, value
            counts["fillings"] += 1
        elif space.variables[~value]["new_name"]:
            pool[at], pool[at + 1] = slot, space.variables[~value]["new_name"]
            signature = mix(mix(signature, slot), pool[at + 1])
            at, n_waiting = at + 2, n_waiting + 1
    pool[valency + HASH], pool[valency + _N_PARTS] = signature, n_parts
    pool[valency + _N_WAITING], pool[valency + _N_VARIABLES] = n_waiting, n_variables
    counts["pool"] = at
    return valency


@inlined
def _new_variables(space: Valencies, count: int) -> int:
    base = space.counts[0]["variables"]
    for index in range(base, base + count):
        space.variables[index]["value"], space.variables[index]["new_name"] = ~index, 0
    space.counts[0]["variables"] += count
    return base


@inlined
def _add_part(space: Valencies, size: int, value: int) -> None:
    part = space.parts[space.counts[0]["parts"]]
    part["size"], part["value"] = size, value
    space.counts[0]["parts"] += 1


@inlined
def _add_waiting(space: Valencies, slot: int, value: int) -> None:
    waiting = space.waiting[space.counts[0]["waiting"]]
    waiting["slot"], waiting["value"] = slot, value
    space.counts[0]["waiting"] += 1


@inlined
def _find(space: Valencies, value: int) -> int:
    while value < 0 and space.variables[~value]["value"] != value:
        value = space.variables[~value]["value"]
    return value


@inlined
def _unify(space: Valencies, first: int, second: int) -> None:
    first, second = _find(space, first), _find(space, second)
    if first < 0:
        space.variables[~first]["value"] = second
    elif second < 0:
        space.variables[~second]["value"] = first

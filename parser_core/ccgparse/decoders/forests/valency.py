"""Dependencies one rule at a time, as a packed chart needs them.

A subtree's *valency* is all that the rest of the sentence can see of its dependencies: what each part
of its category stands for, and which slots still wait for which part. Two subtrees with the same
span, state and valency make the same dependencies in any parse, so a chart can pack them.

A rule unpacks its children's valencies into the workspace of `derivations.unifier`, which applies it,
and packs the result. There a variable's word is a set of words, named by its place in the pool. Packed,
a part's value is such a set, or a free variable v, written as the negative number ~v.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined
from ccgparse.decoders.forests.hashing import mix
from ccgparse.derivations import unifier
from ccgparse.derivations.results import MAX_WORDS, NONE

# In the pool, a set is its hash, its size and its words. A valency is its hash, three counts, a size
# and a value for each part, and a slot and a value for each slot that waits.
HASH, SIZE, WORDS = range(3)
_N_PARTS, _N_WAITING, _N_VARIABLES, _BODY = range(1, 5)


class Valencies(NamedTuple):
    pool: NDArray[np.int64]
    fillings: NDArray[np.void]  # each slot that a rule has filled, with its set of words
    counts: NDArray[np.void]
    room: unifier.UnifierWorkspace  # for one rule


def new_valencies(max_edges: int, max_category_size: int) -> Valencies:
    room = unifier.new_workspace(MAX_WORDS, max_category_size, marks_long_range=False)
    most_waiting = MAX_WORDS * max_category_size
    return Valencies(
        np.empty(16 * max_edges + 8 * most_waiting, np.int64),
        np.empty(2 * max_edges + most_waiting, [("slot", np.int64), ("words", np.int64)]),
        np.zeros(1, [("pool", np.int64), ("fillings", np.int64)]),
        room._replace(slots=room.slots[:most_waiting]),
    )


@inlined
def clear_valencies(space: Valencies) -> None:
    space.counts[0]["pool"] = space.counts[0]["fillings"] = 0


@inlined
def has_room(space: Valencies) -> bool:
    """Whether any one more rule fits."""
    counts, most = space.counts[0], len(space.room.slots)
    return counts["pool"] + 4 * most < len(space.pool) and counts["fillings"] + most < len(space.fillings)


@inlined
def leaf_valency(
    space: Valencies, templates: NDArray[np.void], template: int, position: int, first_slot: int
) -> int:
    """A word's valency. Its slots are numbered from `first_slot`, in the template's order."""
    pool, words, room = space.pool, space.counts[0]["pool"], space.room
    pool[words + HASH], pool[words + SIZE], pool[words + WORDS] = mix(0, position), 1, position
    space.counts[0]["pool"] += WORDS + 1
    unifier.clear(room)
    block = unifier.instantiate(room, templates, template, words)
    for index in range(room.counts[0]["slots"]):
        room.slots[index]["slot"] = first_slot + index
    return _pack(space, block)


@inlined
def rule_valency(space: Valencies, templates: NDArray[np.void], rule: np.void, left: int, right: int) -> int:
    """The valency that a rule makes of its children's, noting the slots that it fills."""
    room = space.room
    unifier.clear(room)
    first = _unpack(space, left)
    second = NONE if right == NONE else _unpack(space, right)
    n_unpacked = room.counts[0]["variables"]
    block = unifier.apply_rule(
        room, templates, rule["kind"], rule["template"], rule["head_is_left"], first, second
    )
    for variable in room.variables[n_unpacked : room.counts[0]["variables"]]:
        if variable["second"] != NONE:
            conjuncts = room.variables[variable["first"]]["word"], room.variables[variable["second"]]["word"]
            variable["word"] = _union(space, conjuncts)
    return _pack(space, block)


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
def _union(space: Valencies, sets: tuple[int, int]) -> int:
    """Conjuncts' words do not overlap, so their hashes add up."""
    pool, counts = space.pool, space.counts[0]
    both = counts["pool"]
    pool[both + HASH] = pool[sets[0] + HASH] + pool[sets[1] + HASH]
    pool[both + SIZE] = pool[sets[0] + SIZE] + pool[sets[1] + SIZE]
    counts["pool"] += WORDS
    for words in sets:
        for at in members(space, words):
            pool[counts["pool"]] = pool[at]
            counts["pool"] += 1
    return both


@inlined
def _unpack(space: Valencies, valency: int) -> int:
    """Make a valency a block, with fresh variables: one for each that is free, and one for each set."""
    pool, room, counts = space.pool, space.room, space.room.counts[0]
    block, base, first = counts["parts"], counts["variables"], valency + _BODY
    for _ in range(pool[valency + _N_VARIABLES]):
        unifier.new_variable(room, NONE, NONE, NONE)
    first_set = counts["variables"]
    for at in range(first, first + 2 * pool[valency + _N_PARTS], 2):
        value = pool[at + 1]
        variable = base + ~value if value < 0 else first_set
        while value >= 0 and variable < counts["variables"] and room.variables[variable]["word"] != value:
            variable += 1
        if variable == counts["variables"]:
            unifier.new_variable(room, value, NONE, NONE)
        unifier.add_part(room, pool[at], variable)
    for at in waiting_slots(space, valency):
        unifier.add_slot(room, NONE, pool[at], base + ~pool[at + 1])
    return block


@inlined
def _pack(space: Valencies, block: int) -> int:
    """Name a block's free variables in order, in their `visit`. A slot that no part can fill is dropped."""
    pool, counts, room = space.pool, space.counts[0], space.room
    valency, n_parts = counts["pool"], room.parts[block]["size"]
    at, n_variables, n_waiting, signature = valency + _BODY, 0, 0, 0
    for part in room.parts[block : block + n_parts]:
        variable = room.variables[unifier.find(room, part["variable"])]
        if variable["word"] == NONE and variable["visit"] == NONE:
            variable["visit"] = n_variables
            n_variables += 1
        value = np.int64(~variable["visit"] if variable["word"] == NONE else variable["word"])
        pool[at], pool[at + 1] = part["size"], value
        signature = mix(signature, value if value < 0 else pool[value + HASH])
        at += 2
    for slot in room.slots[: room.counts[0]["slots"]]:
        variable = room.variables[unifier.find(room, slot["variable"])]
        if variable["word"] != NONE:
            filling = space.fillings[counts["fillings"]]
            filling["slot"], filling["words"] = slot["slot"], variable["word"]
            counts["fillings"] += 1
        elif variable["visit"] != NONE:
            pool[at], pool[at + 1] = slot["slot"], ~variable["visit"]
            signature = mix(mix(signature, pool[at]), pool[at + 1])
            at, n_waiting = at + 2, n_waiting + 1
    pool[valency + HASH], pool[valency + _N_PARTS] = signature, n_parts
    pool[valency + _N_WAITING], pool[valency + _N_VARIABLES] = n_waiting, n_variables
    counts["pool"] = at
    return valency

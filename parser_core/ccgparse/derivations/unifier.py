"""The kernel that reads predicate-argument dependencies off derivations.

Each node has a block of parts, laid out as in `grammar.coindexation`, and each part a variable. Rules
unify variables, and a word's slots are resolved when the whole sentence has been read. A variable is
free, or stands for a word, for two others (a coordination), or for one other at long range.

A packed chart applies the same rules one at a time: see `decoders/forests/valency.py`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel, routine
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.grammar.coindexation import WORD
from ccgparse.grammar.normal_form import BACKWARD, FORWARD
from ccgparse.grammar.rules import Rule
from ccgparse.grammar.tables import NO_TEMPLATE

NODE = np.dtype(
    [
        ("category", np.int32),
        ("template", np.int32),
        ("left", np.int32),
        ("right", np.int32),
        ("rule", np.int16),
        ("head_is_left", np.int16),
    ]
)
DEPENDENCY = np.dtype(
    [("head", np.int32), ("slot", np.int32), ("argument", np.int32), ("long_range", np.int32)]
)

_PART = np.dtype([("size", np.int32), ("variable", np.int32)])
_VARIABLE = np.dtype([(name, np.int32) for name in ("parent", "word", "first", "second", "visit")])
_SLOT = np.dtype([("head", np.int32), ("slot", np.int32), ("variable", np.int32)])
_COUNTS = np.dtype([(name, np.int64) for name in ("parts", "variables", "slots", "dependencies")])


def _bits(rules: Iterable[Rule]) -> int:
    return sum(1 << rule for rule in rules)


# Sets of rules, for `_is_in`.
_FORWARD, _BACKWARD = _bits(FORWARD), _bits(BACKWARD)
_FORWARD_COMPOSITION = _bits([Rule.FORWARD_COMPOSITION, Rule.GENERALISED_FORWARD_COMPOSITION])
_AROUND_CONJUNCTS = _bits(
    [Rule.CONJUNCTION, Rule.COORDINATION, Rule.LEFT_PUNCTUATION, Rule.RIGHT_PUNCTUATION]
)


class UnifierWorkspace(NamedTuple):
    blocks: NDArray[np.int32]  # each node's first part
    parts: NDArray[np.void]
    variables: NDArray[np.void]
    slots: NDArray[np.void]
    stack: NDArray[np.int32]
    counts: NDArray[np.void]
    marks_long_range: bool


def new_workspace(
    max_nodes: int, max_category_size: int, *, marks_long_range: bool = True
) -> UnifierWorkspace:
    room = 2 * max_nodes * (max_category_size + 1)
    return UnifierWorkspace(
        np.empty(max_nodes, np.int32),
        np.empty(room, _PART),
        np.empty(2 * room, _VARIABLE),
        np.empty(room, _SLOT),
        np.empty(4 * room, np.int32),
        np.zeros(1, _COUNTS),
        marks_long_range,
    )


def extract(
    space: UnifierWorkspace,
    templates: NDArray[np.void],
    nodes: NDArray[np.void],
    node_bounds: NDArray[np.int32],
) -> tuple[NDArray[np.void], NDArray[np.int32]]:
    """Return the dependencies of a batch of derivations, and each sentence's bounds in them."""
    bounds = np.zeros(len(node_bounds), np.int32)
    found = np.empty(len(nodes), DEPENDENCY)
    _extract(space, templates, nodes, node_bounds, found, bounds)
    if bounds[-1] > len(found):  # coordination can multiply them
        found = np.empty(bounds[-1], DEPENDENCY)
        _extract(space, templates, nodes, node_bounds, found, bounds)
    return found[: bounds[-1]], bounds


@kernel
def _extract(
    space: UnifierWorkspace,
    templates: NDArray[np.void],
    nodes: NDArray[np.void],
    node_bounds: NDArray[np.int32],
    found: NDArray[np.void],
    bounds: NDArray[np.int32],
) -> None:
    counts = space.counts[0]
    counts["dependencies"] = 0
    for sentence in range(len(node_bounds) - 1):
        _read(space, templates, nodes[node_bounds[sentence] : node_bounds[sentence + 1]])
        for slot in range(counts["slots"]):
            _resolve(space, slot, found)
        bounds[sentence + 1] = counts["dependencies"]


@routine
def signature(
    space: UnifierWorkspace,
    templates: NDArray[np.void],
    nodes: NDArray[np.void],
    found: NDArray[np.void],
    is_complete: bool,
) -> int:
    """A 64-bit hash of a tree's dependencies. `found` is room to work in.

    Unless the tree is complete, the hash also covers all that the rest of the sentence can see of it:
    what each part of its category stands for, and which slots wait for which part. So two trees of one
    span and state with the same signature give the same dependencies in any parse.
    """
    counts = space.counts[0]
    counts["dependencies"] = 0
    _read(space, templates, nodes)
    total = 0
    if not is_complete:
        total += _is_composed(nodes, len(nodes) - 1)
        block = space.blocks[len(nodes) - 1]
        for offset in range(space.parts[block]["size"]):
            # Each part acts as a word beyond the sentence: it has a slot, and fills those that wait for it.
            variable = find(space, space.parts[block + offset]["variable"])
            if is_free(space, variable):
                space.variables[variable]["word"] = MAX_WORDS + offset
            add_slot(space, NONE - 1 - offset, int(space.variables[variable]["word"] == NONE), variable)
    for index in range(counts["slots"]):
        _resolve(space, index, found)
    for index in range(min(counts["dependencies"], len(found))):
        row = found[index]
        total += _mix(_mix((row["head"] << 32) + (row["slot"] << 16) + row["argument"]))
    return total


@inlined
def _mix(bits: int) -> int:
    bits = (bits + 1) * 0x5851F42D4C957F2D
    return (bits ^ (bits >> 29)) * 0x2545F4914F6CDD1D


@routine
def _read(space: UnifierWorkspace, templates: NDArray[np.void], nodes: NDArray[np.void]) -> None:
    clear(space)
    n_words = 0
    for index in range(len(nodes)):
        node = nodes[index]
        if node["left"] == NONE:
            space.blocks[index] = instantiate(space, templates, node["template"], n_words)
            n_words += 1
            continue
        left, right = (
            space.blocks[node["left"]],
            NONE if node["right"] == NONE else space.blocks[node["right"]],
        )
        block = apply_rule(
            space, templates, node["rule"], node["template"], node["head_is_left"], left, right
        )
        is_coordination = node["rule"] == Rule.COORDINATION
        if is_coordination and (_is_composed(nodes, node["left"]) or _is_composed(nodes, node["right"])):
            _mark_right_node_raising(space, block)
        space.blocks[index] = block


@inlined
def clear(space: UnifierWorkspace) -> None:
    counts = space.counts[0]
    counts["parts"] = counts["variables"] = counts["slots"] = 0


@inlined
def apply_rule(
    space: UnifierWorkspace,
    templates: NDArray[np.void],
    rule: int,
    template: int,
    head_is_left: bool,
    left: int,
    right: int,
) -> int:
    """The block that a rule makes of its children's. `right` is NONE for a unary rule."""
    head = left if head_is_left else right
    if template != NO_TEMPLATE:
        return _combine(space, instantiate(space, templates, template, NONE), head)
    if rule == Rule.COORDINATION:
        return _coordinate(space, left, right)
    if rule == Rule.BACKWARD_CROSSED_SUBSTITUTION:
        return _substitute(space, left, right)
    if _is_in(rule, _FORWARD | _BACKWARD):
        is_forward = _is_in(rule, _FORWARD)
        return _combine(space, left if is_forward else right, right if is_forward else left)
    return head  # all that punctuation and conjunctions leave


@inlined
def _is_in(rule: int, rules: int) -> bool:
    return rules >> rule & 1 == 1


@inlined
def _is_composed(nodes: NDArray[np.void], index: int) -> bool:
    """Whether a conjunct, under its conjunction and punctuation, is more than a word short of an argument."""
    while _is_in(nodes[index]["rule"], _AROUND_CONJUNCTS):
        index = nodes[index]["left"] if nodes[index]["head_is_left"] else nodes[index]["right"]
    return _is_in(nodes[index]["rule"], _FORWARD_COMPOSITION)


@inlined
def instantiate(space: UnifierWorkspace, templates: NDArray[np.void], start: int, word: int) -> int:
    """Make a block from a template, with fresh variables, and note the word's slots."""
    counts = space.counts[0]
    size, block, base = templates[start]["size"], counts["parts"], counts["variables"]
    for number in range(size + 1):
        new_variable(space, word if number == WORD else NONE, NONE, NONE)
    for index in range(start, start + size):
        part = templates[index]
        variable = base + part["variable"]
        if part["slot"]:
            add_slot(space, word, part["slot"], variable)
        if part["long_range"] and space.marks_long_range:
            variable = new_variable(space, NONE, variable, NONE)
        add_part(space, part["size"], variable)
    return block


@inlined
def _combine(space: UnifierWorkspace, primary: int, secondary: int) -> int:
    """Apply or compose: X|Y and Y|Z... give X|Z..., whatever the slashes."""
    parts = space.parts
    result = primary + 1
    argument = result + parts[result]["size"]
    size = parts[argument]["size"]
    inner = secondary
    while parts[inner]["size"] > size:
        inner += 1
    for offset in range(size):
        _unify(space, parts[argument + offset]["variable"], parts[inner + offset]["variable"])
    if inner == secondary:
        return result

    block, head = space.counts[0]["parts"], parts[result]["variable"]
    if is_free(space, find(space, head)):
        head = parts[primary]["variable"]
    for outer in range(secondary, inner):
        add_part(space, parts[outer]["size"] - size + parts[result]["size"], head)
    for index in range(result, argument):
        add_part(space, parts[index]["size"], parts[index]["variable"])
    for index in range(inner + size, secondary + parts[secondary]["size"]):
        add_part(space, parts[index]["size"], parts[index]["variable"])
    return block


@inlined
def _substitute(space: UnifierWorkspace, left: int, right: int) -> int:
    """Y/Z and (X\\Y)/Z give X/Z: the two gaps, which are atoms, become one, and the rest composes."""
    parts = space.parts
    first, second = left + parts[left]["size"] - 1, right + parts[right]["size"] - 1
    _unify(space, parts[first]["variable"], parts[second]["variable"])
    return _combine(space, right + 1, left)


@inlined
def _coordinate(space: UnifierWorkspace, left: int, right: int) -> int:
    """Conjuncts share what they lack, and add together the heads that they have."""
    parts, block = space.parts, space.counts[0]["parts"]
    for offset in range(parts[left]["size"]):
        first = find(space, parts[left + offset]["variable"])
        second = find(space, parts[right + offset]["variable"])
        if is_free(space, first) or is_free(space, second):
            _unify(space, first, second)
        elif first != second:
            first = new_variable(space, NONE, first, second)
        add_part(space, parts[left + offset]["size"], first)
    return block


@inlined
def _mark_right_node_raising(space: UnifierWorkspace, block: int) -> None:
    """What fills a coordination's outermost argument does so at long range."""
    shared = space.parts[block + 1 + space.parts[block + 1]["size"]]
    gap = find(space, shared["variable"])
    if is_free(space, gap):
        shared["variable"] = new_variable(space, NONE, NONE, NONE)
        space.variables[gap]["first"] = shared["variable"]


@inlined
def _resolve(space: UnifierWorkspace, index: int, found: NDArray[np.void]) -> None:
    """Write a dependency for each word that a slot's variable stands for, in word order."""
    slot, stack, counts = space.slots[index], space.stack, space.counts[0]
    first_found = counts["dependencies"]
    stack[0], depth = 2 * slot["variable"], 1  # the low bit says that the way here was long-range
    while depth:
        depth -= 1
        variable, long_range = space.variables[find(space, stack[depth] >> 1)], stack[depth] & 1
        if variable["visit"] == index:
            continue
        variable["visit"] = index
        if variable["second"] != NONE:
            stack[depth] = 2 * variable["second"] + long_range
            stack[depth + 1] = 2 * variable["first"] + long_range
            depth += 2
        elif variable["first"] != NONE:
            stack[depth] = 2 * variable["first"] + 1
            depth += 1
        elif variable["word"] != NONE and variable["word"] != slot["head"]:
            at = counts["dependencies"]
            counts["dependencies"] += 1
            if at < len(found):
                while at > first_found and found[at - 1]["argument"] > variable["word"]:
                    found[at] = found[at - 1]
                    at -= 1
                row = found[at]
                row["head"], row["slot"] = slot["head"], slot["slot"]
                row["argument"], row["long_range"] = variable["word"], long_range


@inlined
def add_part(space: UnifierWorkspace, size: int, variable: int) -> None:
    part = space.parts[space.counts[0]["parts"]]
    part["size"], part["variable"] = size, variable
    space.counts[0]["parts"] += 1


@inlined
def add_slot(space: UnifierWorkspace, head: int, number: int, variable: int) -> None:
    slot = space.slots[space.counts[0]["slots"]]
    slot["head"], slot["slot"], slot["variable"] = head, number, variable
    space.counts[0]["slots"] += 1


@inlined
def new_variable(space: UnifierWorkspace, word: int, first: int, second: int) -> int:
    index = space.counts[0]["variables"]
    space.counts[0]["variables"] += 1
    variable = space.variables[index]
    variable["parent"], variable["word"], variable["visit"] = index, word, NONE
    variable["first"], variable["second"] = first, second
    return index


@inlined
def find(space: UnifierWorkspace, index: int) -> int:
    while space.variables[index]["parent"] != index:
        index = space.variables[index]["parent"]
    return index


@inlined
def is_free(space: UnifierWorkspace, index: int) -> bool:
    return space.variables[index]["word"] == NONE and space.variables[index]["first"] == NONE


@inlined
def _unify(space: UnifierWorkspace, first: int, second: int) -> None:
    """Make two variables one. Two that both have a value keep their own."""
    first, second = find(space, first), find(space, second)
    if is_free(space, first):
        space.variables[first]["parent"] = second
    elif is_free(space, second):
        space.variables[second]["parent"] = first

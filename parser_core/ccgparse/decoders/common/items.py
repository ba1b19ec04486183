"""An item is a span of words built into one of the grammar's states. Items and their children make trees."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.common.inputs import SearchInput
from ccgparse.decoders.common.rule_index import Grammar
from ccgparse.derivations.results import NONE
from ccgparse.english.control import has_subject_control
from ccgparse.grammar.rules import Rule

NULL_ROW = 0  # in place of an item, a group or any other row that counts from 1

ITEM = np.dtype(
    [
        ("cost", np.int32),
        # Lower bounds on what the rest of the sentence adds to the cost, if it is to be that child.
        ("outside_as_left", np.int32),
        ("outside_as_right", np.int32),
        ("rule", np.int32),  # NONE for a word
        ("left", np.uint32),
        ("right", np.uint32),
        ("state", np.uint16),
        ("start", np.uint8),
        ("end", np.uint8),  # the word after the last
        ("head", np.int16),
        ("kind", np.uint8),  # the `Rule` that built it
        ("is_finished", np.bool_),
    ]
)


class Trees(NamedTuple):
    items: NDArray[np.void]
    stack: NDArray[np.int32]
    order: NDArray[np.int32]  # a sentence's items, parents first and right to left


@inlined
def _list_items(trees: Trees, depth: int) -> int:
    """Put every item under those on the stack into `order`, and count them."""
    count = 0
    while depth:
        depth -= 1
        trees.order[count] = trees.stack[depth]
        item = trees.items[trees.stack[depth]]
        count += 1
        for child in (item["left"], item["right"]):
            trees.stack[depth] = child
            depth += child != NULL_ROW
    return count


@routine
def write_trees(
    trees: Trees,
    grammar: Grammar,
    given: SearchInput,
    first: int,
    n_trees: int,
    nodes: NDArray[np.void],
    categories: NDArray[np.int16],
) -> int:
    """Write the items on the stack as nodes, and count those. The sentence starts at word `first`."""
    count, depth = _list_items(trees, n_trees), 0
    for index in range(count):
        item = trees.items[trees.order[count - 1 - index]]
        node = nodes[index]
        node["category"] = grammar.states[item["state"]]["category"]
        node["left"] = node["right"] = NONE
        if item["rule"] == NONE:
            tag, word = grammar.tags[item["state"]], first + item["start"] - 1
            node["template"], bounds = tag["template"], given.word_bounds
            has_choice = tag["subject_control_template"] != tag["template"]
            if has_choice and has_subject_control(given.text[bounds[word] : bounds[word + 1]]):
                node["template"] = tag["subject_control_template"]
            node["rule"], node["head_is_left"] = Rule.LEXICAL.value, True
            categories[word - first] = item["state"]
        else:
            rule = grammar.rules[item["rule"]]
            node["template"], node["rule"] = rule["template"], rule["kind"]
            node["head_is_left"] = rule["head_is_left"]
            if item["right"] != NULL_ROW:
                depth -= 1
                node["right"] = trees.stack[depth]
            depth -= 1
            node["left"] = trees.stack[depth]
        trees.stack[depth] = index
        depth += 1
    return count

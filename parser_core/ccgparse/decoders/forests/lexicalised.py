"""The lexicalised chart: a forest's nodes split by head word and valency, so that every feature is local.

An *item* is one such split of a node, and a *way* is an edge of the forest over particular items.
Both count from 1. Item 0 is the missing child, and scores nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel, routine
from ccgparse.decoders.common.items import NULL_ROW
from ccgparse.decoders.forests.feature_keys import dependency_keys, total_weight
from ccgparse.decoders.forests.forest import GOAL, LEAF, ROOT
from ccgparse.decoders.forests.scoring import HEADED, Problem, head_of, step_score
from ccgparse.decoders.forests.valency import (
    HASH,
    Valencies,
    clear_valencies,
    has_room,
    leaf_valency,
    members,
    new_valencies,
    rule_valency,
)
from ccgparse.derivations.results import MAX_WORDS, NONE

_MAX_SLOTS = 8192
_STEPS_PER_WAY = 20  # on average; a step is a look at a known item

_ITEM = np.dtype(
    [
        ("score", np.float64),  # of its best subtree
        ("signature", np.int64),
        ("valency", np.int32),
        ("node", np.uint32),
        ("next", np.uint32),  # of the same node
        ("best_way", np.uint32),
        ("is_finished", np.bool_),
        *HEADED,
    ],
    align=True,
)
_WAY = np.dtype(
    [
        ("score", np.float64),  # without its children's
        *((name, np.uint32) for name in ("parent", "left", "right", "edge", "first_filling", "end_filling")),
    ]
)
_SPLIT = np.dtype([("first_item", np.uint32), ("first_slot", np.int32), ("template", np.int32)])
_SLOT = np.dtype([("position", np.int64), ("state", np.int64), ("number", np.int64), ("bound", np.float64)])


class HeadedChart(NamedTuple):
    items: NDArray[np.void]
    ways: NDArray[np.void]
    splits: NDArray[np.void]  # by node of the forest; only a leaf has slots and a template
    slots: NDArray[np.void]  # every slot of every leaf
    argument_scores: NDArray[np.float64]  # [slot, word], or NaN until it is needed
    valencies: Valencies
    counts: NDArray[np.void]


def new_chart(max_ways: int, max_category_size: int) -> HeadedChart:
    return HeadedChart(
        np.zeros(max_ways + 2, _ITEM),
        np.zeros(max_ways + 1, _WAY),
        np.zeros(max_ways + 2, _SPLIT),
        np.zeros(_MAX_SLOTS, _SLOT),
        np.zeros((_MAX_SLOTS, MAX_WORDS + 1)),
        new_valencies(max_ways, max_category_size),
        np.zeros(1, [(name, np.int64) for name in ("items", "ways", "slots", "steps")]),
    )


@kernel
def fill_chart(chart: HeadedChart, problem: Problem) -> bool:
    """Build every item in CKY's order, each with its Viterbi subtree. False if they do not fit."""
    if not start_chart(chart, problem):
        return False
    for index in range(1, problem.forest.counts[0]["edges"] + 1):
        edge = problem.forest.edges[index]
        left = chart.splits[edge["left"]]["first_item"]
        while True:
            right = chart.splits[edge["right"]]["first_item"]
            while True:
                if add_way(chart, problem, index, left, right) == NONE:
                    return False
                right = chart.items[right]["next"]
                if right == NULL_ROW:
                    break
            left = chart.items[left]["next"]
            if left == NULL_ROW:
                break
    return True


@routine
def start_chart(chart: HeadedChart, problem: Problem) -> bool:
    """Empty the chart but for the goal's item, and list the leaves' slots. False if they do not fit."""
    forest, counts = problem.forest, chart.counts[0]
    counts["items"], counts["ways"], counts["slots"], counts["steps"] = GOAL, 0, 0, 0
    clear_valencies(chart.valencies)
    for node in range(forest.counts[0]["nodes"] + 1):
        chart.splits[node]["first_item"] = NULL_ROW
    goal = chart.items[GOAL]
    goal["node"], goal["score"], goal["is_finished"] = GOAL, -np.inf, False
    for index in range(1, forest.counts[0]["edges"] + 1):
        if forest.edges[index]["rule"] != LEAF:
            continue
        node, split = forest.nodes[forest.edges[index]["parent"]], chart.splits[forest.edges[index]["parent"]]
        tag = problem.grammar.tags[node["state"]]
        is_promise = problem.words[node["start"]]["has_subject_control"]
        template = split["template"] = tag["subject_control_template"] if is_promise else tag["template"]
        split["first_slot"] = counts["slots"]
        for part in problem.templates[template : template + problem.templates[template]["size"]]:
            if not part["slot"]:
                continue
            if counts["slots"] == len(chart.slots):
                return False
            slot = chart.slots[counts["slots"]]
            slot["position"], slot["state"], slot["number"] = node["start"], node["state"], part["slot"]
            for position in range(len(problem.words)):
                chart.argument_scores[counts["slots"], position] = np.nan
            counts["slots"] += 1
    return True


@inlined
def add_way(chart: HeadedChart, problem: Problem, index: int, left: int, right: int) -> int:
    """Apply an edge to two items. Return the parent if this is its best way so far, else NULL_ROW.

    NONE says that the chart is full.
    """
    counts, space, edge = chart.counts[0], chart.valencies, problem.forest.edges[index]
    if counts["ways"] == len(chart.ways) - 1 or not has_room(space):
        return NONE
    if counts["steps"] > _STEPS_PER_WAY * len(chart.ways):
        return NONE
    counts["ways"] += 1
    way, first, second = chart.ways[counts["ways"]], chart.items[left], chart.items[right]
    way["edge"], way["left"], way["right"] = index, left, right
    way["first_filling"] = space.counts[0]["fillings"]
    way["parent"] = GOAL if edge["rule"] == ROOT else _item_for(chart, problem, edge, first, second)
    way["end_filling"] = space.counts[0]["fillings"]

    way["score"] = step_score(problem, edge, first, second)
    for filling in space.fillings[way["first_filling"] : way["end_filling"]]:
        arguments = members(space, filling["words"])
        for at in arguments:  # conjuncts share a slot's score, so its best argument bounds it
            way["score"] += argument_score(chart, problem, filling["slot"], space.pool[at]) / len(arguments)

    parent, score = chart.items[way["parent"]], way["score"] + first["score"] + second["score"]
    if score <= parent["score"] or parent["is_finished"]:
        return NULL_ROW
    parent["score"], parent["best_way"] = score, counts["ways"]
    return int(np.int64(way["parent"]))


@inlined
def argument_score(chart: HeadedChart, problem: Problem, slot: int, position: int) -> float:
    """The score of one dependency. A word that fills its own slot makes none."""
    if np.isnan(chart.argument_scores[slot, position]):
        n_keys = 0
        if position != chart.slots[slot]["position"]:
            n_keys = dependency_keys(problem.scorer, problem.words, chart.slots[slot], position)
        chart.argument_scores[slot, position] = total_weight(problem.scorer, n_keys)
    return chart.argument_scores[slot, position]


@inlined
def _item_for(chart: HeadedChart, problem: Problem, edge: np.void, left: np.void, right: np.void) -> int:
    space, split, node = chart.valencies, chart.splits[edge["parent"]], problem.forest.nodes[edge["parent"]]
    head, kind = head_of(problem, edge, left, right)
    if edge["rule"] == LEAF:
        valency = leaf_valency(
            space, problem.templates, split["template"], head, np.int64(split["first_slot"])
        )
    else:
        second = NONE if edge["right"] == NULL_ROW else np.int64(right["valency"])
        rule = problem.grammar.rules[edge["rule"]]
        valency = rule_valency(space, problem.templates, rule, np.int64(left["valency"]), second)

    signature, index = space.pool[valency + HASH], split["first_item"]
    while index != NULL_ROW:
        item = chart.items[index]
        if item["signature"] == signature and item["head"] == head and item["kind"] == kind:
            space.counts[0]["pool"] = valency  # it was the last thing stored
            return int(np.int64(index))
        index = item["next"]
        chart.counts[0]["steps"] += 1
    chart.counts[0]["items"] += 1
    item = chart.items[chart.counts[0]["items"]]
    item["node"], item["start"], item["end"] = edge["parent"], node["start"], node["end"]
    item["head"], item["kind"], item["valency"], item["signature"] = head, kind, valency, signature
    item["score"], item["is_finished"] = -np.inf, False
    item["next"], split["first_item"] = split["first_item"], chart.counts[0]["items"]
    return chart.counts[0]["items"]

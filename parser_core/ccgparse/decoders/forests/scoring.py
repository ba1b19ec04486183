"""What each step of a derivation scores under the parse model. Higher is better."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined
from ccgparse.decoders.common.arc_costs import arc_cost
from ccgparse.decoders.common.attachment import attachment_cost
from ccgparse.decoders.common.items import NULL_ROW
from ccgparse.decoders.common.lattice import UNITS_PER_NAT, Lattice
from ccgparse.decoders.common.rule_index import Grammar
from ccgparse.decoders.forests.feature_keys import Scorer, leaf_keys, root_keys, rule_keys, total_weight
from ccgparse.decoders.forests.forest import LEAF, ROOT, Forest
from ccgparse.grammar.rules import Rule

# All that a rule's score depends on in a child. Chart items have these fields too.
HEADED = [("start", np.uint8), ("end", np.uint8), ("head", np.int16), ("kind", np.uint8)]


class Problem(NamedTuple):
    """One sentence's pruned forest, and what scores it."""

    forest: Forest
    lattice: Lattice
    words: NDArray[np.void]  # see `feature_keys.describe_words`
    grammar: Grammar
    templates: NDArray[np.void]
    scorer: Scorer
    unary_penalty: int


@inlined
def head_of(problem: Problem, edge: np.void, left: np.void, right: np.void) -> tuple[int, int]:
    """The head word of what an edge builds, and its kind as far as attachment costs care."""
    if edge["rule"] == LEAF:
        return int(np.int64(problem.forest.nodes[edge["parent"]]["start"])), Rule.LEXICAL.value
    if edge["rule"] == ROOT:
        return 0, Rule.LEXICAL.value
    rule = problem.grammar.rules[edge["rule"]]
    kind = Rule.COORDINATION.value if rule["kind"] == Rule.COORDINATION else Rule.LEXICAL.value
    return int(np.int64(left["head"] if rule["head_is_left"] else right["head"])), kind


@inlined
def step_keys(problem: Problem, edge: np.void, left: np.void, right: np.void) -> int:
    """An edge's features over given children, but for the dependencies that it makes."""
    nodes, words, scorer = problem.forest.nodes, problem.words, problem.scorer
    if edge["rule"] == LEAF:
        return leaf_keys(scorer, nodes[edge["parent"]]["state"], words[nodes[edge["parent"]]["start"]])
    if edge["rule"] == ROOT:
        return root_keys(scorer, nodes[edge["left"]]["state"], words[left["head"]])
    rule = problem.grammar.rules[edge["rule"]]
    second = len(problem.grammar.states) if edge["right"] == NULL_ROW else nodes[edge["right"]]["state"]
    head = words[left["head"] if rule["head_is_left"] else right["head"]]
    return rule_keys(scorer, nodes[edge["left"]]["state"], second, rule["result"], head)


@inlined
def step_score(problem: Problem, edge: np.void, left: np.void, right: np.void) -> float:
    """The weights of `step_keys`, less the weighted costs of the tagger's scores and of attach-low."""
    scorer = problem.scorer
    cost, attachment = np.int64(edge["cost"]), np.int64(0)
    if edge["rule"] >= 0:
        rule = problem.grammar.rules[edge["rule"]]
        cost, attachment = problem.unary_penalty * rule["pays_penalty"], np.int64(rule["bias"])
        if edge["right"] != NULL_ROW:
            cost += arc_cost(problem.lattice, left)
            attachment += attachment_cost(problem.lattice, left, right, rule["kind"])
            is_mark = rule["kind"] == Rule.LEFT_PUNCTUATION or rule["kind"] == Rule.RIGHT_PUNCTUATION
            if scorer.attaches_high and not is_mark:
                attachment -= 2 * (right["head"] - left["head"])
    weight = total_weight(scorer, step_keys(problem, edge, left, right))
    return weight - scorer.tagger_weight * cost / UNITS_PER_NAT - scorer.attachment_weight * attachment

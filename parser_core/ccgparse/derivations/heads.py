"""The tree over the words that a derivation's head children make."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.analysis import Analysis
from ccgparse.derivations.results import NONE


class Heads(NamedTuple):
    """One entry a word. All are NONE for the head of a parse or a fragment, and where there is no parse."""

    governors: NDArray[np.intp]  # words are numbered through the batch
    phrases: NDArray[np.intp]  # the category of the largest phrase that the word heads
    rules: NDArray[np.intp]  # the `Rule` that joins that phrase to its governor's


def load(folder: object, tables: object) -> Callable[[Analysis], Heads]:
    """This step needs nothing of the model."""
    return find_heads


def find_heads(analysis: Analysis) -> Heads:
    """The head of a binary node governs that of its other child."""
    batch, parses = analysis.batch, analysis.parses
    lengths = np.diff(parses.node_bounds)
    first_nodes = np.repeat(parses.node_bounds[:-1], lengths)
    left, right = first_nodes + parses.node_left, first_nodes + parses.node_right
    is_leaf, is_binary = parses.node_left == NONE, parses.node_right != NONE
    leads_left = parses.node_head_is_left | ~is_binary
    leaves = np.where(is_leaf, np.arange(len(left)), np.where(leads_left, left, right))
    while not is_leaf[leaves].all():  # each round doubles how far a node sees down its line of heads
        leaves = leaves[leaves]
    analysed = np.flatnonzero(np.repeat(lengths > 0, batch.lengths))
    head_words = analysed[np.cumsum(is_leaf)[leaves] - 1]
    others = np.where(leads_left, right, left)[is_binary]
    heads = Heads(*np.full((3, batch.n_words), NONE))
    dependents = head_words[others]
    heads.governors[dependents] = head_words[is_binary]
    heads.phrases[dependents] = parses.node_category[others]
    heads.rules[dependents] = parses.node_rule[is_binary]
    return heads

"""CCG links to each conjunct, where the relations want the coordinator."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.grammar.rules import Rule
from ccgparse.semantics.graph.sentence import Node, Sentence
from ccgparse.semantics.relations.notation import Detail, Type
from ccgparse.semantics.relations.relation_set import (
    DEPENDENT,
    HEAD,
    PART,
    RelationSet,
    add,
    holds,
    moved,
    packed,
    place_of,
    remove,
)

Words = NDArray[np.int64]


@routine
def map_coordinations(s: Sentence, found: RelationSet, room: Words) -> None:
    """A relation that every conjunct has becomes the coordinator's, or the first's in an apposition."""
    for node in s.nodes:  # inner ones first
        if node.rule != Rule.COORDINATION or node.is_continued:
            continue
        conjuncts = room[: _list_conjuncts(s, node, room)]
        is_mark = s.words[node.name].category.is_punctuation
        is_apposition = is_mark and node.rest == NONE and node.category.is_noun_phrase
        whole = conjuncts[0] if is_apposition else node.name
        for end in (HEAD, DEPENDENT):
            _gather(found, end, conjuncts, whole)
        if is_apposition:
            add(found, packed(Type.TA.value, whole, conjuncts[1], Detail.BAL.value))
        else:
            for conjunct in conjuncts:
                add(found, packed(Type.CONJ.value, whole, conjunct, Detail.NONE.value))


@routine
def _list_conjuncts(s: Sentence, node: Node, room: Words) -> int:
    """Their main words, or the coordinators of inner coordinations. Returns how many there are."""
    size = 0
    while True:
        room[size] = s.words[s.nodes[node.left].name].main
        size += 1
        if node.rest == NONE:
            room[size] = s.words[s.nodes[node.right].name].main
            return size + 1
        node = s.nodes[node.rest]


@routine
def _gather(found: RelationSet, end: int, conjuncts: Words, whole: int) -> None:
    at = 1
    while at <= found[0]:
        relation, at = found[at], at + 1
        is_shared = relation >> end & PART == conjuncts[0]
        for conjunct in conjuncts:
            is_shared = is_shared and holds(found, moved(relation, end, conjunct))
        if is_shared:
            for conjunct in conjuncts:
                remove(found, moved(relation, end, conjunct))
            add(found, moved(relation, end, whole))
            at = place_of(found, relation + 1)

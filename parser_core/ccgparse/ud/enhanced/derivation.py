"""What the derivation's dependencies say of each predicate's subject, and of a relative clause's gap."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import ParseBatch
from ccgparse.grammar.category import parse_category
from ccgparse.semantics.relations.slots import Role, slots_of
from ccgparse.ud.enhanced.sentence import Sentence

SlotRoles = NDArray[np.int8]  # [category, slot from 1]: a `Role`


def slot_roles(category_names: Sequence[str]) -> SlotRoles:
    slots = [slots_of(parse_category(name)) for name in category_names]
    roles = np.zeros((len(slots), 1 + max(map(len, slots))), np.int8)
    for row, own in zip(roles, slots, strict=True):
        row[1 : 1 + len(own)] = [role for role, _ in own]
    return roles


@routine
def read_dependencies(s: Sentence, parses: ParseBatch, roles: SlotRoles, sentence: int, first: int) -> None:
    for at in s.order:
        word = s.words[at]
        word.phrase = s.words[word.head].phrase if word.relation.is_within_a_phrase else at
    for i in range(parses.dependency_bounds[sentence], parses.dependency_bounds[sentence + 1]):
        at, filler = parses.dependency_head[i] + 1, s.words[parses.dependency_argument[i] + 1].phrase
        word, role = s.words[at], roles[parses.categories[first + at - 1], parses.dependency_slot[i]]
        # CCG gives arguments to function words too, where UD gives them all to the word that they serve.
        is_function_word = word.relation.is_auxiliary or (word.tag.is_preposition and at != word.clause)
        site = word.head if is_function_word else at
        if role == Role.SUBJECT:
            s.words[site].derived_subject = filler
        may_be_a_gap = role in (Role.OBJECT.value, Role.SECOND_OBJECT.value) or (
            role == Role.SUBJECT and s.words[site].relation.is_closed_complement
        )
        clause = s.words[word.clause]
        if may_be_a_gap and parses.dependency_long_range[i] and filler == s.words[clause.antecedent].phrase:
            clause.gap = site


@routine
def may_be_subject(s: Sentence, candidate: int, predicate: int) -> bool:
    """Whether there is such a word, and the derivation gives the predicate that subject or none."""
    derived = s.words[predicate].derived_subject
    return candidate != 0 and (derived == 0 or derived == s.words[candidate].phrase)

"""What the derivation's long-range dependencies say of a relative clause's gap."""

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
def read_long_range(s: Sentence, parses: ParseBatch, roles: SlotRoles, sentence: int, first: int) -> None:
    for i in range(parses.dependency_bounds[sentence], parses.dependency_bounds[sentence + 1]):
        at, filler = parses.dependency_head[i] + 1, parses.dependency_argument[i] + 1
        word = s.words[at]
        clause = s.words[word.clause]
        if not (word.clause and parses.dependency_long_range[i]):
            continue
        if s.words[filler].relation.is_inside_a_noun:  # as the last word of a name is
            filler = s.words[filler].head
        if filler != clause.antecedent:
            continue
        is_function_word = word.relation.is_auxiliary or (word.tag.is_preposition and at != word.clause)
        site = word.head if is_function_word else at
        role = roles[parses.categories[first + at - 1], parses.dependency_slot[i]]
        is_object = role == Role.OBJECT or role == Role.SECOND_OBJECT
        if is_object or (role == Role.SUBJECT and s.words[site].relation.is_closed_complement):
            clause.gap = site

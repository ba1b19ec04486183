"""One sentence's tree, and the arcs that are added to it.

Words count from 1, as in CoNLL-U. Row 0 is the root's head, so 0 also stands for no word.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.ud.labels import Inventory, Label, Spelling, Tag

# Of one word. Without a limit, coordinated subjects of coordinated verbs would take quadratic time.
MAX_ARCS = 32


class Word:
    spelling: Spelling
    head: int
    label: int  # of the arc from its head, with its marker once that is known
    relation: Label
    tag: Tag
    first_child: int
    next_sibling: int
    n_arcs: int

    marker: int  # its preposition or subordinator
    is_marked_as_a_clause: bool
    has_coordinator: bool
    conjunction: int  # that coordinator, as a marker
    next_conjunction: int  # of the conjunct that was last read, from the right

    # Its arguments, which are children or else are shared with another word.
    subject: int
    subject_label: int
    object: int
    indirect_object: int
    # What it has among its children.
    has_expletive: bool
    has_copula: bool
    has_passive_auxiliary: bool
    has_stranded_preposition: bool
    complement: int  # a verb

    phrase: int  # the head of its name, coordination or the like, where CCG may have another head
    derived_subject: int  # the phrase that is its subject in the derivation

    clause: int  # the head of the nearest relative clause that holds it
    # For the head of a relative clause.
    antecedent: int
    modifies_a_clause: bool
    pronoun: int
    gap: int  # the word of which the derivation makes the antecedent an argument


class Sentence(NamedTuple):
    words: list[Word]
    order: NDArray[np.int64]  # the words, each after its head
    arcs: NDArray[np.int16]  # [word, arc, (head, label)], sorted by head
    known: Inventory


@routine
def add_arc(s: Sentence, dependent: int, head: int, label: int) -> None:
    """Unless it is a loop, the word has an arc from that head already, or it has no more room."""
    arcs, end = s.arcs, s.words[dependent].n_arcs
    at = 0
    while at < end and arcs[dependent, at, 0] < head:
        at += 1
    if dependent == head or end == MAX_ARCS or (at < end and arcs[dependent, at, 0] == head):
        return
    for i in range(end, at, -1):
        arcs[dependent, i, 0], arcs[dependent, i, 1] = arcs[dependent, i - 1, 0], arcs[dependent, i - 1, 1]
    arcs[dependent, at, 0], arcs[dependent, at, 1] = head, label
    s.words[dependent].n_arcs = end + 1


@routine
def add_argument(s: Sentence, dependent: int, head: int, label: int) -> None:
    """An arc that its head may go on to share."""
    add_arc(s, dependent, head, label)
    note_argument(s, dependent, head, label)


@routine
def note_argument(s: Sentence, dependent: int, head: int, label: int) -> None:
    word, relation = s.words[head], s.known.labels[label]
    if relation.is_subject:
        word.subject, word.subject_label = dependent, label
    elif relation.is_object:
        word.object = dependent
    elif relation.is_indirect_object:
        word.indirect_object = dependent


@routine
def subject_label(s: Sentence, predicate: Word) -> int:
    is_passive = predicate.has_passive_auxiliary or predicate.tag.is_passive
    return s.known.added.nsubj_pass if is_passive else s.known.added.nsubj

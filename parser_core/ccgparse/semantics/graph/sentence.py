"""The tables of one sentence, and how kernels look things up in them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine, viewing
from ccgparse.derivations.results import NONE
from ccgparse.semantics.graph.categories import Entity, Shape, Slot, Tag
from ccgparse.semantics.graph.lexicon import Entry


class Word:
    spelling: Entry
    tag: Tag
    category: Shape
    is_condition: bool  # "had" in "had she known"
    is_auxiliary: bool
    is_helper: bool  # it only introduces a verb, as an auxiliary, "to" and "that" do
    main: int  # the first verb that a helper stands for; any other word stands for itself
    outer: int  # "from" for "under" in "from under the bed", where CCG's head is "under"
    leaf: int  # its node
    change: int  # the node at which a rule made its phrase a modifier
    next_conjunct: int
    coordinator: int  # of the innermost coordination in which it heads a conjunct
    coordination: int  # the node that a coordinator names
    first_link: int
    last_link: int
    first_main: int
    last_main: int

    # The rest is filled only for predicates.
    lemma: Entry
    phrase: Entry  # of the fixed phrase that it is in, such as "no longer", or else its spelling's
    entity: Entity
    is_verb: bool  # and no helper, so that it has a predicate
    is_half_helper: bool  # "have" in "have to", "going" in "going to"
    is_settled: bool
    is_negated: bool
    phrase_end: int  # the last word of that phrase
    above: int  # the word that takes it, or that it modifies
    tie: int  # the `Role` between them
    opener: int  # its first helper, or itself
    modal: int
    particle: int
    determiner: int
    stance: int
    claimant: int  # the word that reports the clause in which it stands


class Link:
    head: int
    filler: int
    role: int
    slot: Slot
    is_long_range: bool


class Main:
    """A verb that a helper stands for, with the first "to" or complementiser on the way to it."""

    word: int
    marker: int


class Node:
    category: Shape
    rule: int
    left: int
    right: int
    parent: int
    start: int
    end: int
    # The heads of all its conjuncts run from one to the other, by `next_conjunct`.
    head: int
    last_head: int
    name: int  # the word that stands for it: its head, or its coordinator
    coordinator: int  # of X[conj]
    change: int  # the node at which a rule made it a modifier
    rest: int  # of a coordination, the node that goes on with its list
    is_continued: bool  # its list begins at another node


class Sentence(NamedTuple):
    """A blank word follows the last. So `words[NONE]` can be read, and both neighbours of any word."""

    words: list[Word]
    nodes: list[Node]
    links: list[Link]  # the filled slots in the order of their heads, and then those of Role.ATTACHED
    mains: list[Main]
    lexicon: list[Entry]


class Graph(NamedTuple):
    """The same tables for a whole batch. Where there is no parse, a sentence has only its blank word."""

    tables: Sentence
    starts: NDArray[np.int64]  # [sentence, table], for all but the lexicon; a last row has the ends


@routine
def sentence_of(graph: Graph, sentence: int) -> Sentence:
    words, nodes, links, mains, lexicon = graph.tables
    start, end = graph.starts[sentence], graph.starts[sentence + 1]
    return Sentence(
        words[start[0] : end[0]],
        nodes[start[1] : end[1]],
        links[start[2] : end[2]],
        mains[start[3] : end[3]],
        lexicon,
    )


@viewing
def links_of(s: Sentence, word: int) -> list[Link]:
    return s.links[s.words[word].first_link : s.words[word].last_link]


@viewing
def mains_of(s: Sentence, word: int) -> list[Main]:
    return s.mains[s.words[word].first_main : s.words[word].last_main]


@routine
def filler_of(s: Sentence, word: int, role: int) -> int:
    """The first, or NONE."""
    for link in links_of(s, word):
        if link.role == role:
            return link.filler
    return NONE


@routine
def stands_for(s: Sentence, word: int, verb: int) -> bool:
    """Whether the word is the verb, or one of its helpers."""
    is_found = False
    for main in mains_of(s, word):
        is_found |= main.word == verb
    return is_found

"""The phrase that a word heads, and the table in which a verb's phrases are listed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.grammar.rules import Rule
from ccgparse.semantics.graph.phrases import CONJUNCTIONS
from ccgparse.semantics.graph.sentence import Sentence
from ccgparse.semantics.predicates.ties import is_parenthesis


class Listing(NamedTuple):
    """Where the phrases of one verb go."""

    rows: NDArray[np.int64]  # with the columns of `Phrases`
    size: NDArray[np.int64]  # it counts on when the rows are full
    row: int  # the verb's, in `Verbs`
    verb: int


class Span(NamedTuple):
    start: int
    end: int


@routine
def put(out: Listing, part: int, label: int, head: int, span: Span, preposition: Span) -> None:
    row = out.rows[min(out.size[0], len(out.rows) - 1)]
    row[0], row[1], row[2], row[3] = out.row, part, head, label
    row[4], row[5] = span
    row[6], row[7] = preposition
    out.size[0] += 1


@routine
def _is_before_its_noun(s: Sentence, at: int, noun: int) -> bool:
    """As "the" and "first" are in "the first time she came", though the clause joins the noun before them."""
    word = s.words[at]
    is_own = at == s.words[noun].determiner or (word.above == noun and word.category.is_modifier)
    return is_own and word.category.makes_a_nominal and word.last_link == word.first_link + 1


@routine
def span_of(s: Sentence, head: int, verb: int, is_whole: bool) -> Span:
    """The largest phrase that the word heads, short of the verb. If it is whole, it has all its conjuncts."""
    node = s.nodes[s.words[head].leaf]
    # A claim goes on to either side of ", she said,".
    is_around = is_whole and is_parenthesis(s, s.words[verb].opener)
    while node.parent != NONE:
        parent = s.nodes[node.parent]
        is_edge = parent.rule in CONJUNCTIONS or (parent.rule == Rule.COORDINATION and not is_whole)
        if parent.head != head or is_edge or (parent.start <= verb < parent.end and not is_around):
            break
        node = parent
    start, end = node.start, node.end
    while start > 0 and _is_before_its_noun(s, start - 1, head):
        start -= 1
    while start < head and s.words[start].category.is_stop:
        start += 1
    while end - 1 > head and s.words[end - 1].category.is_stop:
        end -= 1
    return Span(start, end)

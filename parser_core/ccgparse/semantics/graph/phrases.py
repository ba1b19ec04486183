"""Reads a derivation's nodes: their spans, heads and coordinations, and the modifiers that rules made."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.grammar.rules import Rule
from ccgparse.semantics.graph.lexicon import UNLISTED
from ccgparse.semantics.graph.sentence import Node, Sentence
from ccgparse.semantics.relations.slots import Role

_CHANGES = (Rule.TYPE_CHANGE.value, Rule.LEFT_PUNCTUATION_CHANGE.value, Rule.RIGHT_PUNCTUATION_CHANGE.value)
_PUNCTUATION = (Rule.LEFT_PUNCTUATION.value, Rule.RIGHT_PUNCTUATION.value)
CONJUNCTIONS = (Rule.CONJUNCTION.value, Rule.UNLIKE_CONJUNCTION.value)


@routine
def read_leaf(s: Sentence, at: int, word: int) -> None:
    node = s.nodes[at]
    node.start = node.head = node.last_head = node.name = word
    node.end = word + 1
    node.parent = node.coordinator = node.change = node.rest = NONE
    s.words[word].leaf = at


@routine
def read_branch(s: Sentence, at: int, leads_left: bool, n_links: int) -> int:
    """Its children have been read. Returns the number of links, which it may add to."""
    node = s.nodes[at]
    left, right = s.nodes[node.left], s.nodes[node.left if node.right == NONE else node.right]
    head, other = (left, right) if leads_left or node.rule == Rule.COORDINATION else (right, left)
    left.parent = right.parent = at
    node.parent = node.rest = NONE
    node.start, node.end = left.start, right.end
    node.head, node.last_head, node.name = head.head, head.last_head, head.name
    node.coordinator, node.change = head.coordinator, head.change
    if node.rule in _CHANGES:
        node.change = at if node.category.is_modifier else NONE
    elif node.rule in CONJUNCTIONS:
        node.coordinator = other.name
    elif node.rule == Rule.COORDINATION:
        _coordinate(s, at, left, right)
    elif node.right != NONE and node.rule not in _PUNCTUATION and other.change != NONE:
        return _attach(s, other, head, n_links)
    return n_links


@routine
def next_head(s: Sentence, node: Node, word: int) -> int:
    return NONE if word == node.last_head else s.words[word].next_conjunct


@routine
def _attach(s: Sentence, modifier: Node, modified: Node, n_links: int) -> int:
    word = modifier.head
    while word != NONE:
        s.words[word].change = modifier.change
        filler = modified.head
        while filler != NONE:
            link = s.links[n_links]
            link.head, link.filler, link.role = word, filler, Role.ATTACHED
            filler, n_links = next_head(s, modified, filler), n_links + 1
        word = next_head(s, modifier, word)
    return n_links


@routine
def _coordinate(s: Sentence, at: int, left: Node, right: Node) -> None:
    """Both "A , B and C" and "A and B and C" are one list."""
    node, inner = s.nodes[at], s.words[right.name].coordination
    node.name, node.coordinator, node.last_head = right.coordinator, NONE, right.last_head
    s.words[left.last_head].next_conjunct = right.head
    is_mark = s.words[right.coordinator].category.is_punctuation
    if inner != NONE and (is_mark or _are_one_conjunction(s, right.coordinator, right.name)):
        node.name, node.rest, s.nodes[inner].is_continued = right.name, inner, True
    s.words[node.name].coordination = at
    word = node.head
    while word != NONE:
        if s.words[word].coordinator == NONE:
            s.words[word].coordinator = node.name
        word = next_head(s, node, word)


@routine
def _are_one_conjunction(s: Sentence, first: int, second: int) -> bool:
    one, other = s.words[first].spelling, s.words[second].spelling
    are_alike = one.number == other.number != UNLISTED or (one.means_and and other.means_and)
    return are_alike and s.words[first].category.is_conjunction and s.words[second].category.is_conjunction

"""Putting punctuation into a tree that was built without it."""

from collections.abc import Iterator
from itertools import pairwise

from ccgparse.treebank.conversion.cleaning import PUNCTUATION
from ccgparse.treebank.penn import PennTree, phrase

DASHES = ("—", "–", "--")


def insert_punctuation(tree: PennTree, leaves: list[PennTree]) -> None:
    """A pair of brackets goes round its phrases, of dashes round a clause, and any other mark high up."""
    position = {leaf: index for index, leaf in enumerate(leaves)}
    placed: set[int] = set()
    for start, end in _pairs(leaves):
        if start not in placed and _enclose(tree, leaves, position, start, end):
            placed |= {start, end}
    for index, leaf in enumerate(leaves):
        if leaf.label in PUNCTUATION and index not in placed:
            parent = _lowest_around(tree, position, index, index)
            before = [i for i, c in enumerate(parent.children) if 0 <= _edge(c, position, 1) < index]
            parent.children.insert(before[-1] + 1 if before else 0, leaf)


def _pairs(leaves: list[PennTree]) -> Iterator[tuple[int, int]]:
    """Brackets round a conjunct are only marks: "a phone (or a laptop)"."""
    opened: list[int] = []
    for index, leaf in enumerate(leaves):
        if leaf.label == "-LRB-":
            opened.append(index)
        elif leaf.label == "-RRB-" and opened and leaves[(start := opened.pop()) + 1].label != "CC":
            yield start, index
    yield from pairwise(index for index, leaf in enumerate(leaves) if leaf.word in DASHES)


def _span(tree: PennTree, position: dict[PennTree, int]) -> tuple[int, int]:
    return _edge(tree, position, 1), _edge(tree, position, -1)


def _edge(tree: PennTree, position: dict[PennTree, int], step: int) -> int:
    """The place of the first word in that direction, or -1 if there is none."""
    if tree.word:
        return position.get(tree, -1)
    for child in tree.children[::step]:
        if (place := _edge(child, position, step)) >= 0:
            return place
    return -1


def _lowest_around(tree: PennTree, position: dict[PennTree, int], start: int, end: int) -> PennTree:
    for child in tree.children:
        first, last = _span(child, position)
        if first < start and end < last:
            return _lowest_around(child, position, start, end)
    return tree


def _enclose(
    tree: PennTree, leaves: list[PennTree], position: dict[PennTree, int], start: int, end: int
) -> bool:
    inside = [index for index in map(position.__getitem__, tree.words()) if start < index < end]
    if not inside or len(inside) == len(tree.words()):
        return False
    for parent in tree.phrases():
        spans = [_span(child, position) for child in parent.children]
        run = [i for i, (first, last) in enumerate(spans) if start < first and last < end]
        if run and spans[run[0]][0] == inside[0] and spans[run[-1]][1] == inside[-1]:
            enclosed = parent.children[run[0] : run[-1] + 1]
            is_clause = len(enclosed) == 1 and enclosed[0].label == "S" and not enclosed[0].has("CONJUNCT")
            if leaves[start].word in DASHES and not is_clause:
                return False
            parent.children[run[0] : run[-1] + 1] = [phrase("PRN", [leaves[start], *enclosed, leaves[end]])]
            return True
    return False

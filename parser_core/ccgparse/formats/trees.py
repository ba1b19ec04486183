"""A derivation as the formats see it, and the walk that they all share.

A long sentence nests too deeply for recursion, so nothing here recurses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from ccgparse.grammar.category import Category
from ccgparse.grammar.rules import Rule

T = TypeVar("T")


class Tree(NamedTuple):
    """Covers the words `start` up to `end`. A leaf has no children, and its word is at `start`."""

    category: Category
    rule: Rule
    children: tuple[Tree, ...]
    head_is_left: bool
    start: int
    end: int


def walk(root: Tree) -> Iterator[tuple[Tree, bool]]:
    """Each subtree twice, left to right: with True on entering it, and with False on leaving."""
    stack = [(root, True)]
    while stack:
        tree, is_entering = step = stack.pop()
        yield step
        if is_entering:
            stack.append((tree, False))
            stack += [(child, True) for child in reversed(tree.children)]


def fold(root: Tree, value_of: Callable[[Tree, list[T]], T]) -> T:
    """The root's value, where a subtree's value comes from those of its children."""
    values: list[T] = []
    for tree, is_entering in walk(root):
        if not is_entering:
            first = len(values) - len(tree.children)
            values[first:] = [value_of(tree, values[first:])]
    return values[0]


def spell(root: Tree, brackets_of: Callable[[Tree], tuple[str, str]], between: str = "") -> str:
    """Nested text: each subtree's opening, its children with `between` them, and its closing."""
    parts: list[str] = []
    closings: list[str] = []
    follows_sibling = False
    for tree, is_entering in walk(root):
        if is_entering:
            opening, closing = brackets_of(tree)
            parts.append(between + opening if follows_sibling else opening)
            closings.append(closing)
        else:
            parts.append(closings.pop())
        follows_sibling = not is_entering
    return "".join(parts)

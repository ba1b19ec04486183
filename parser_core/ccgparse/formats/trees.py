"""A derivation as the formats see it, and the walk that they all share.

A long sentence nests too deeply for recursion, so nothing here recurses.
"""

from __future__ import annotations

from collections.abc import Callable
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


def walk(root: Tree) -> list[Tree]:
    """Every subtree, children before their parent and from left to right."""
    order, stack = [], [root]
    while stack:
        order.append(tree := stack.pop())
        stack += tree.children
    return order[::-1]


def fold(root: Tree, value_of: Callable[[Tree, list[T]], T]) -> T:
    """The root's value, where a subtree's value comes from those of its children."""
    values: list[T] = []
    for tree in walk(root):
        first = len(values) - len(tree.children)
        values[first:] = [value_of(tree, values[first:])]
    return values[0]


def spell(root: Tree, brackets_of: Callable[[Tree], tuple[str, str]], between: str = "") -> str:
    """Nested text: each subtree's opening, its children with `between` them, and its closing."""
    parts: list[str] = []
    stack: list[Tree | str] = [root]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        opening, closing = brackets_of(item)
        parts.append(opening)
        children = item.children
        stack += (closing, children[1], between, children[0]) if len(children) == 2 else (closing, *children)
    return "".join(parts)

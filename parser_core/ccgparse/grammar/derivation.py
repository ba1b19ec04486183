"""The derivation tree, and the ways to walk it. A long sentence nests deeply, so nothing here recurses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from ccgparse.grammar.category import Category
from ccgparse.grammar.rules import Rule, combine, unary_results

T = TypeVar("T")


class Derivation(NamedTuple):
    """Covers the words `start` up to `end`. A leaf has no children. Make one with `leaf` or `node`."""

    category: Category
    rule: Rule
    children: tuple[Derivation, ...]
    head_is_left: bool
    start: int
    end: int
    word: str = ""
    pos: str = ""

    @staticmethod
    def leaf(category: Category, word: str, pos: str, start: int = 0) -> Derivation:
        return Derivation(category, Rule.LEXICAL, (), True, start, start + 1, word, pos)

    @staticmethod
    def node(
        category: Category, children: tuple[Derivation, ...], head_is_left: bool, rule: Rule = Rule.UNNAMED
    ) -> Derivation:
        return Derivation(category, rule, children, head_is_left, children[0].start, children[-1].end)

    @property
    def head(self) -> int:
        """The index of the head child."""
        return 0 if self.head_is_left else len(self.children) - 1


def walk(root: Derivation) -> Iterator[Derivation]:
    """Every subtree, parents first and from left to right."""
    stack = [root]
    while stack:
        yield (tree := stack.pop())
        stack += tree.children[::-1]


def children_first(root: Derivation) -> list[Derivation]:
    """Every subtree, children before their parent and from left to right."""
    order, stack = [], [root]
    while stack:
        order.append(tree := stack.pop())
        stack += tree.children
    return order[::-1]


def leaves(root: Derivation) -> list[Derivation]:
    return [tree for tree in children_first(root) if not tree.children]


def fold(root: Derivation, value_of: Callable[[Derivation, list[T]], T]) -> T:
    """The root's value, where a subtree's value comes from those of its children."""
    values: list[T] = []
    for tree in children_first(root):
        first = len(values) - len(tree.children)
        values[first:] = [value_of(tree, values[first:])]
    return values[0]


def spell(root: Derivation, brackets_of: Callable[[Derivation], tuple[str, str]], between: str = "") -> str:
    """Nested text: each subtree's opening, its children with `between` them, and its closing."""
    parts: list[str] = []
    stack: list[Derivation | str] = [root]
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


def rule_instances(root: Derivation) -> Iterator[tuple[str, str]]:
    """The categories of the two children of each binary node."""
    for tree in walk(root):
        if len(tree.children) == 2:
            yield tree.children[0].category.text, tree.children[1].category.text


def rule_of(node: Derivation) -> Rule | None:
    """The rule that makes this node of its children, if the grammar has one."""
    categories = [child.category for child in node.children]
    options = combine(*categories) if len(categories) == 2 else unary_results(*categories)
    return next((option.rule for option in options if option.category is node.category), None)


def is_valid(root: Derivation) -> bool:
    return all(rule_of(tree) is not None for tree in walk(root) if tree.children)

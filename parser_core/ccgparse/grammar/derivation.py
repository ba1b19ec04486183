"""Derivation trees."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ccgparse.grammar.category import Category
from ccgparse.grammar.rules import Rule, combine, unary_results


class Leaf(NamedTuple):
    category: Category
    word: str
    pos: str


class Node(NamedTuple):
    category: Category
    children: tuple[Derivation, ...]
    head_is_left: bool


Derivation = Leaf | Node


def walk(derivation: Derivation) -> Iterator[Derivation]:
    """Every subtree, parents first and left to right."""
    stack = [derivation]
    while stack:
        yield (subtree := stack.pop())
        if isinstance(subtree, Node):
            stack += reversed(subtree.children)


def leaves(derivation: Derivation) -> list[Leaf]:
    return [subtree for subtree in walk(derivation) if isinstance(subtree, Leaf)]


def rule_instances(derivation: Derivation) -> Iterator[tuple[str, str]]:
    """The categories of the two children of each binary node."""
    for subtree in walk(derivation):
        if isinstance(subtree, Node) and len(subtree.children) == 2:
            yield subtree.children[0].category.text, subtree.children[1].category.text


def rule_of(node: Node) -> Rule | None:
    """The rule that makes this node of its children, if the grammar has one."""
    categories = [child.category for child in node.children]
    options = combine(*categories) if len(categories) == 2 else unary_results(*categories)
    return next((option.rule for option in options if option.category is node.category), None)


def is_valid(derivation: Derivation) -> bool:
    return all(rule_of(subtree) is not None for subtree in walk(derivation) if isinstance(subtree, Node))

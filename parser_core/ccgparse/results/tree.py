"""A derivation as users get it, in plain values. A long sentence nests deeply, so nothing here recurses."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from sys import intern
from typing import Any, NotRequired

from ccgparse.grammar.category import parse_category
from ccgparse.grammar.derivation import Derivation
from ccgparse.grammar.rules import Rule

FRAGMENTS = "fragments"

Offsets = Sequence[Sequence[int]] | None
Row = tuple[Any, ...]  # a tree's fields, with the number of its children in their place


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Tree:
    """Covers the words from `start` up to `end`. A leaf has a `word`; others have `children`.

    `head` is the index of the head child. Fragments are the children of a tree with no category or head.
    """

    category: str | None
    rule: str
    start: int
    end: int
    head: int | None = None
    children: tuple[Tree, ...] = ()
    word: str | None = None
    offsets: tuple[int, int] | None = None  # in characters, if the sentence has them

    @staticmethod
    def json_keys() -> dict[str, Any]:
        always = {"category": str | None, "rule": str, "start": int, "end": int}
        return always | {
            "word": NotRequired[str],
            "head": NotRequired[int | None],
            "children": NotRequired[list[Tree]],
        }

    @property
    def head_index(self) -> int | None:
        """The place of its head word in the sentence."""
        leaf = self._head_leaf()
        return leaf.start if leaf else None

    @property
    def head_word(self) -> str | None:
        leaf = self._head_leaf()
        return leaf.word if leaf else None

    @property
    def words(self) -> list[str]:
        return [tree.word for tree in self.walk() if tree.word is not None]

    def walk(self) -> Iterator[Tree]:
        """This tree and all within it: parents before their children, and from left to right."""
        stack = [self]
        while stack:
            yield (tree := stack.pop())
            stack += reversed(tree.children)

    def leaves(self) -> list[Tree]:
        return [tree for tree in self.walk() if not tree.children]

    def to_svg(self) -> str:
        """The picture that the `svg` format draws."""
        from ccgparse.formats.svg import drawing  # a format is imported when it is first used

        drawn: list[Derivation] = []
        for tree in reversed(list(self.walk())):
            if tree.category is not None:
                children = tuple(drawn.pop() for _ in tree.children)
                category, rule = parse_category(tree.category), Rule[tree.rule.upper()]
                span = tree.start - self.start, tree.end - self.start
                drawn.append(Derivation(category, rule, children, not tree.head, *span))
        return drawing(self.words, drawn[::-1], is_full=self.rule != FRAGMENTS)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._flat() == other._flat()

    def __hash__(self) -> int:
        return hash(self._flat())

    def __repr__(self) -> str:
        return f"<Tree {self.category or self.rule} {' '.join(self.words)!r}>"

    def __reduce__(self) -> tuple[object, tuple[list[Row]]]:
        rows = [
            (t.category, t.rule, t.start, t.end, t.head, len(t.children), t.word, t.offsets)
            for t in self.walk()
        ]
        return _from_rows, (rows,)

    def _head_leaf(self) -> Tree | None:
        tree = self
        while tree.head is not None:
            tree = tree.children[tree.head]
        return None if tree.children else tree

    def _flat(self) -> tuple[object, ...]:
        return tuple((t.category, t.rule, t.start, t.end, t.head, t.word) for t in self.walk())


def tree_from_json(root: dict[str, Any] | None, offsets: Offsets) -> Tree | None:
    nodes, trees = [root] if root else [], deque[Tree]()
    for node in nodes:  # by levels and from the right, so that in reverse a node's children are the oldest
        nodes += reversed(node.get("children", ()))
    for node in reversed(nodes):
        start, end = node["start"], node["end"]
        place = (offsets[start][0], offsets[end - 1][1]) if offsets else None
        children = tuple([trees.popleft() for _ in node["children"]]) if "children" in node else ()
        head, word = node.get("head"), node.get("word")
        category = node["category"] and intern(node["category"])  # a corpus's trees then share their names
        trees.append(Tree(category, intern(node["rule"]), start, end, head, children, word, place))
    return trees[0] if trees else None


def _from_rows(rows: Sequence[Row]) -> Tree:
    """Parents come before their children."""
    trees: list[Tree] = []
    for category, rule, start, end, head, arity, word, offsets in reversed(rows):
        children = tuple(trees.pop() for _ in range(arity))
        trees.append(Tree(category, rule, start, end, head, children, word, offsets))
    return trees[0]

"""CCGbank's AUTO notation for derivations."""

import re
from collections.abc import Iterator
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.base.files import parse_lines
from ccgparse.grammar.category import Category, parse_category
from ccgparse.grammar.derivation import Derivation, spell
from ccgparse.treebank.brackets import escape_brackets, restore_brackets

_TOKEN = re.compile(
    r"\s*(?:\(<T (?P<node>\S+) (?P<head>[01]) (?P<arity>[12])>"
    r"|\(<L (?P<leaf>\S+) (?P<pos>\S+) \S+ (?P<word>\S+) [^\s>]+>\)"
    r"|\))"
)
_SPACE = re.compile(r"\s")


def read_auto(path: Path) -> Iterator[Derivation]:
    return parse_lines(path, parse_auto, skip=("ID=", "#"))


def parse_auto(line: str) -> Derivation:
    """Read one derivation. Words come back with real brackets."""
    open_nodes: list[tuple[Category, bool, int]] = []
    children: list[list[Derivation]] = [[]]
    position, end, n_words = 0, len(line.rstrip()), 0
    while position < end:
        token = _TOKEN.match(line, position)
        if token is None:
            raise InputError(f"not an AUTO derivation: see character {position + 1}")
        if token["node"]:
            open_nodes.append((parse_category(token["node"]), token["head"] == "0", int(token["arity"])))
            children.append([])
        elif token["leaf"]:
            word = restore_brackets(token["word"])
            children[-1].append(Derivation.leaf(parse_category(token["leaf"]), word, token["pos"], n_words))
            n_words += 1
        elif open_nodes and open_nodes[-1][2] == len(children[-1]):
            category, head_is_left, _ = open_nodes.pop()
            node = Derivation.node(category, tuple(children.pop()), head_is_left)
            children[-1].append(node)
        else:
            raise InputError(
                f"the node that ends at character {token.end()} has the wrong number of children"
            )
        position = token.end()
    if open_nodes or len(children[0]) != 1:
        raise InputError("the line does not hold exactly one whole AUTO derivation")
    return children[0][0]


def format_auto(derivation: Derivation) -> str:
    def brackets_of(tree: Derivation) -> tuple[str, str]:
        category, word = tree.category.text, _SPACE.sub("_", tree.word)
        if tree.children:
            return f"(<T {category} {tree.head} {len(tree.children)}> ", " )"
        return f"(<L {category} {tree.pos} {tree.pos} {escape_brackets(word)} {category}>", ")"

    return spell(derivation, brackets_of, " ")

"""Quotation marks. CCGbank has none, so they are taken out of a tree and absorbed into its derivation."""

from ccgparse.grammar.category import atomic
from ccgparse.grammar.derivation import Derivation, Leaf, Node, leaves
from ccgparse.treebank.conversion.cleaning import QUOTES, prune
from ccgparse.treebank.penn import Tree

_OPENING, _CLOSING = Leaf(atomic("LQU"), "", "``"), Leaf(atomic("RQU"), "", "''")


def remove_quotes(tree: Tree) -> dict[int, list[Leaf]]:
    """Take the marks out, and return them by the number of other words before them."""
    words = tree.words()
    quotes: dict[int, list[Leaf]] = {}
    position, open_marks = 0, set[str]()
    for index, word in enumerate(words):
        if word.label not in QUOTES:
            position += 1
            continue
        opens = word.word in ("“", "‘", "``", "`")
        if word.word in ("'", '"'):  # some treebanks tag every straight mark as closing
            ends_phrase = index == len(words) - 1 or words[index + 1].label in (",", ".")
            follows_stop = index > 0 and words[index - 1].label in (",", ".") and word.label != "``"
            opens = word.word not in open_marks and not ends_phrase and not follows_stop
            open_marks = open_marks | {word.word} if opens else open_marks - {word.word}
        quotes.setdefault(position, []).append((_OPENING if opens else _CLOSING)._replace(word=word.word))
        word.word = ""
    prune(tree)
    return quotes


def restore_quotes(derivation: Derivation, quotes: dict[int, list[Leaf]]) -> Derivation:
    """Absorb each opening mark into the word after it, and each closing mark into the word before."""
    waiting = {position: list(marks) for position, marks in quotes.items()}
    position = 0

    def rebuild(part: Derivation) -> Derivation:
        nonlocal position
        if isinstance(part, Node):
            return part._replace(children=tuple(map(rebuild, part.children)))
        for mark in reversed(waiting.pop(position, [])):
            part = Node(part.category, (mark, part), False)
        position += 1
        following = waiting.get(position, [])
        while following and (following[0].category is _CLOSING.category or position == length):
            part = Node(part.category, (part, following.pop(0)), True)
        return part

    length = len(leaves(derivation))
    return rebuild(derivation)

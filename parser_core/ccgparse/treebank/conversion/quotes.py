"""Quotation marks. CCGbank has none, so they are taken out of a tree and absorbed into its derivation."""

from itertools import count

from ccgparse.grammar.category import atomic
from ccgparse.grammar.derivation import Derivation, leaves
from ccgparse.treebank.conversion.cleaning import QUOTES, prune
from ccgparse.treebank.penn import PennTree

_OPENING, _CLOSING = Derivation.leaf(atomic("LQU"), "", "``"), Derivation.leaf(atomic("RQU"), "", "''")


def remove_quotes(tree: PennTree) -> dict[int, list[Derivation]]:
    """Take the marks out, and return them by the number of other words before them."""
    words = tree.words()
    quotes: dict[int, list[Derivation]] = {}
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


def restore_quotes(derivation: Derivation, quotes: dict[int, list[Derivation]]) -> Derivation:
    """Absorb each opening mark into the word after it, and each closing mark into the word before.

    Only now are the places of the words known, so this also gives each subtree its span.
    """
    waiting = {position: list(marks) for position, marks in quotes.items()}
    position, starts = 0, count()

    def placed(leaf: Derivation) -> Derivation:
        return Derivation.leaf(leaf.category, leaf.word, leaf.pos, next(starts))

    def rebuild(part: Derivation) -> Derivation:
        nonlocal position
        if part.children:
            return Derivation.node(part.category, tuple(map(rebuild, part.children)), part.head_is_left)
        *opening, part = map(placed, [*waiting.pop(position, []), part])
        for mark in reversed(opening):
            part = Derivation.node(part.category, (mark, part), False)
        position += 1
        following = waiting.get(position, [])
        while following and (following[0].category is _CLOSING.category or position == length):
            part = Derivation.node(part.category, (part, placed(following.pop(0))), True)
        return part

    length = len(leaves(derivation))
    return rebuild(derivation)

"""Quotation marks. CCGbank has none, so they are taken out of a tree and absorbed into its derivation."""

from ccgparse.grammar.category import atomic
from ccgparse.grammar.derivation import Derivation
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

"""Where the steps of a drawn derivation go: words on top, and each step under those that it uses."""

from collections.abc import Iterable
from itertools import accumulate

from ccgparse.base.widths import width_of
from ccgparse.grammar.derivation import Derivation, fold
from ccgparse.grammar.rules import Rule

GAP = 2  # characters between columns

SYMBOLS = {
    Rule.LEXICAL: "",
    Rule.FORWARD_APPLICATION: ">",
    Rule.BACKWARD_APPLICATION: "<",
    Rule.FORWARD_COMPOSITION: ">B",
    Rule.BACKWARD_COMPOSITION: "<B",
    Rule.BACKWARD_CROSSED_COMPOSITION: "<Bx",
    Rule.GENERALISED_FORWARD_COMPOSITION: ">B2",
    Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION: "<Bx2",
    Rule.BACKWARD_CROSSED_SUBSTITUTION: "<Sx",
    Rule.CONJUNCTION: "conj",
    Rule.UNLIKE_CONJUNCTION: "conj",
    Rule.COORDINATION: "<&>",
    Rule.LEFT_PUNCTUATION: "lp",
    Rule.RIGHT_PUNCTUATION: "rp",
    Rule.LEFT_PUNCTUATION_CHANGE: "ltc",
    Rule.RIGHT_PUNCTUATION_CHANGE: "rtc",
    Rule.FORWARD_RAISING: ">T",
    Rule.BACKWARD_RAISING: "<T",
    Rule.TYPE_CHANGE: "tc",
}


def rows_of(trees: Iterable[Derivation]) -> list[list[Derivation]]:
    """The subtrees by height, each row from left to right. The first row is the leaves."""
    rows: list[list[Derivation]] = []

    def place(tree: Derivation, heights: list[int]) -> int:
        height = max(heights, default=-1) + 1
        if height == len(rows):
            rows.append([])
        rows[height].append(tree)
        return height

    for tree in trees:
        fold(tree, place)
    return rows


def column_starts(words: Iterable[str], rows: list[list[Derivation]]) -> list[int]:
    """Where each word's column starts, in characters, and where one after the last would."""
    widths = [width_of(word) + GAP for word in words]
    for row in rows:
        for tree in row:
            needed = max(len(tree.category.text), len(SYMBOLS[tree.rule]) + 2) + GAP
            widths[tree.end - 1] += max(0, needed - sum(widths[tree.start : tree.end]))
    return list(accumulate(widths, initial=0))

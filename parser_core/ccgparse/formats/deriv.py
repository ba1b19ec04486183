"""The derivation drawn in plain text."""

from collections.abc import Iterable

from ccgparse.base.widths import width_of
from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.parts.layout import GAP, SYMBOLS, column_starts, rows_of
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format


def _record(parse: Parse) -> str:
    if not parse.is_analysed:
        return f"ID={NUMBER} STATUS={parse.status}\n\n"
    words, rows = list(map(unspaced, parse.words)), rows_of(parse.trees)
    starts = column_starts(words, rows)

    def line(cells: Iterable[tuple[int, int, str]]) -> str:
        """Each text is centred under the words from its start up to its end."""
        parts, at = [], 0
        for start, end, text in cells:
            left = (starts[start] + starts[end] - GAP - width_of(text)) // 2
            parts.append(" " * (left - at) + text)
            at = left + width_of(text)
        return "".join(parts) + "\n"

    lines = [line((i, i + 1, word) for i, word in enumerate(words))]
    for row in rows:
        rules = (SYMBOLS[tree.rule].rjust(starts[tree.end] - starts[tree.start] - GAP, "-") for tree in row)
        lines.append(line((tree.start, tree.end, rule) for tree, rule in zip(row, rules, strict=True)))
        lines.append(line((tree.start, tree.end, tree.category.text) for tree in row))
    return f"ID={NUMBER} STATUS={parse.status} SCORE={parse.score}\n{''.join(lines)}\n"


FORMAT = Format(PLAIN_TEXT, by_sentence(_record), is_numbered=True)

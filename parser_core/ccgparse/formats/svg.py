"""The derivation as an image. It uses no script, style sheet or ID, so a page can hold many."""

import re
from collections.abc import Sequence

from ccgparse.formats.parts.escaping import in_xml, unspaced
from ccgparse.formats.parts.layout import GAP, SYMBOLS, column_starts, rows_of
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import Format
from ccgparse.grammar.derivation import Derivation

# In pixels. A character of the 13-pixel font is a little narrower than a cell.
_CELL, _SYMBOL_CELL, _ROW, _MARGIN, _TOP = 8, 6, 28, 12, 26
_INK, _CATEGORY_INK, _FAINT_INK = "#1b1f24", "#0b4f9e", "#59636e"
_START = '<svg xmlns="http://www.w3.org/2000/svg"'
_SIZE = re.compile(rb' width="(\d+)" height="(\d+)"')


def _record(parse: Parse) -> str:
    if not parse.is_analysed:
        note = f"no derivation: {parse.status}"
        middle = _MARGIN + len(note) * _CELL // 2
        return _image(2 * middle, _TOP + _MARGIN, note, _text(middle, _TOP, note, _FAINT_INK))
    return drawing(parse.words, parse.trees, is_full=parse.is_full)


def drawing(words: Sequence[str], trees: Sequence[Derivation], *, is_full: bool) -> str:
    words, rows = list(map(unspaced, words)), rows_of(trees)
    lefts = [_MARGIN + _CELL * start for start in column_starts(words, rows)]
    rights = [left - _CELL * GAP for left in lefts]  # of the column before
    parts = [_text((lefts[i] + rights[i + 1]) // 2, _TOP, word, _INK) for i, word in enumerate(words)]
    rules, symbols = [], []
    for height, row in enumerate(rows):
        y = _TOP + 8 + _ROW * height
        for tree in row:
            left, right, symbol = lefts[tree.start], rights[tree.end], SYMBOLS[tree.rule]
            rules.append(f"M{left} {y}.5H{right - _SYMBOL_CELL * len(symbol) - 2 * bool(symbol)}")
            if symbol:
                symbols.append(f'<text x="{right}" y="{y + 4}">{in_xml(symbol)}</text>')
            parts.append(_text((left + right) // 2, y + 17, tree.category.text, _CATEGORY_INK))
    parts.append(f'<path d="{"".join(rules)}" stroke="{_FAINT_INK}"/>')
    parts.append(f'<g font-size="10" text-anchor="end" fill="{_FAINT_INK}">{"".join(symbols)}</g>')
    title = f"CCG {'derivation' if is_full else 'fragments'} of: {' '.join(words)}"
    return _image(rights[-1] + _MARGIN, _TOP + _ROW * len(rows) + _MARGIN, title, "".join(parts))


def _text(x: int, y: int, text: str, ink: str) -> str:
    return f'<text x="{x}" y="{y}" fill="{ink}">{in_xml(text)}</text>'


def _image(width: int, height: int, title: str, content: str) -> str:
    return (
        f'{_opening(width, height)} role="img" font-family="monospace" font-size="13" text-anchor="middle">'
        f'<title>{in_xml(title)}</title><rect width="{width}" height="{height}" fill="#fff"/>'
        f"{content}</svg>\n"
    )


def _opening(width: int, height: int) -> str:
    return f'{_START} width="{width}" height="{height}" viewBox="0 0 {width} {height}"'


def _stack(images: Sequence[bytes]) -> bytes:
    """One image, with each of these under the one before."""
    if len(images) == 1:
        return images[0]
    parts, width, y = [], 0, 0
    for image in images:
        size = _SIZE.match(image, len(_START))
        assert size is not None
        parts.append(b'<svg y="%d"%b' % (y, image[len(_START) :]))
        width, y = max(width, int(size[1])), y + int(size[2])
    ground = f'<rect width="{width}" height="{y}" fill="#fff"/>'
    return b"".join([f"{_opening(width, y)}>{ground}\n".encode(), *parts, b"</svg>\n"])


FORMAT = Format("image/svg+xml", by_sentence(_record), _stack, assemble=_stack)

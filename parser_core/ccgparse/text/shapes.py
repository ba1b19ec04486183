"""One byte for each character, holding all that the tokeniser needs to know about it.

Printable ASCII stands for itself. Look-alikes take the shape of their ASCII twin (a curly
apostrophe is an apostrophe), and the rest of Unicode falls into the few classes below.
"""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.english.spelling import CALENDAR

Shapes = NDArray[np.uint8]

# White space is every shape up to SPACE.
EDGE, LINE_FEED, PARAGRAPH, CARRIAGE_RETURN, SPACE = 0, 10, 12, 13, 32
UPPER, LOWER, CASELESS, MARK = 128, 129, 130, 131
INVISIBLE, ZERO_WIDTH_JOINER = 132, 133
OPEN_QUOTE, CLOSE_QUOTE, ELLIPSIS, DASH, FLAG_HALF, SYMBOL, BULLET = range(134, 141)

FULL_STOP, COMMA, COLON, SEMICOLON, EXCLAMATION, QUESTION = b".,:;!?"
APOSTROPHE, BACKTICK, QUOTE, HYPHEN, SLASH, PLUS = b"'`\"-/+"
AMPERSAND, AT, HASH, DOLLAR, UNDERSCORE, ASTERISK, EQUALS = b"&@#$_*="
OPEN_ROUND, CLOSE_ROUND, OPEN_SQUARE, CLOSE_SQUARE, OPEN_CURLY, CLOSE_CURLY = b"()[]{}"
_ESCAPE, _END_OF_COLOUR = b"\x1bm"
_EN_DASH, _CURLY_APOSTROPHE = 0x2013, 0x2019

# Kernels look this far past the last character, and index -1 lands here too.
PADDING = 8

_CLASSES = {
    "Lu": UPPER, "Lt": UPPER, "Ll": LOWER, "Lm": CASELESS, "Lo": CASELESS,
    "Nd": ord("0"), "Nl": CASELESS, "No": CASELESS,
    "Mn": MARK, "Mc": MARK, "Me": MARK, "Cf": INVISIBLE,
    "Zs": SPACE, "Cc": SPACE, "Zl": LINE_FEED, "Zp": PARAGRAPH,
}  # fmt: skip
_EXCEPTIONS = {
    EDGE: "\0",
    LINE_FEED: "\n\v\x85",
    PARAGRAPH: "\f",
    CARRIAGE_RETURN: "\r",
    SPACE: "\u200b",
    ZERO_WIDTH_JOINER: "\u200d",
    APOSTROPHE: "\u2019\u02bc\xb4",
    BACKTICK: "\u2018",
    HYPHEN: "\u2010\u2011\u2012\u2013\u2212",
    OPEN_QUOTE: "\u201c\u201e\xab",
    CLOSE_QUOTE: "\u201d\xbb",
    ELLIPSIS: "\u2026",
    DASH: "\u2014\u2015",
    BULLET: "•‣⁃◦▪●",
    CASELESS: "\ufffd",  # stands for a lost letter more often than not
}


@cache
def shape_table() -> Shapes:
    """The shape of every code point."""
    table = np.full(0x110000, CASELESS, np.uint8)  # the higher planes hold ideographs
    categories = map(unicodedata.category, map(chr, range(0x10000)))
    table[:0x10000] = [_CLASSES.get(category, SYMBOL) for category in categories]
    table[33:127] = np.arange(33, 127)
    table[0x1F000:0x1FC00] = SYMBOL  # emoji
    table[0x1F1E6:0x1F200] = FLAG_HALF
    table[0x1F3FB:0x1F400] = MARK  # skin tones
    table[0xE0000:0xE1000] = MARK  # tags and variation selectors
    for shape, characters in _EXCEPTIONS.items():
        table[[ord(character) for character in characters]] = shape
    return table


@kernel
def fill_shapes(codes: NDArray[np.uint32], table: Shapes, shapes: Shapes) -> None:
    """Write each character's shape. A terminal's colour codes, such as ESC[1;32m, are white space."""
    for i in range(len(codes)):
        shapes[i] = table[codes[i]]
    for i in range(len(codes)):
        if codes[i] == _ESCAPE and shapes[i + 1] == OPEN_SQUARE:
            end = i + 2
            while is_digit(shapes[end]) or shapes[end] == SEMICOLON:
                end += 1
            if shapes[end] == _END_OF_COLOUR:
                for inside in range(i, end + 1):
                    shapes[inside] = SPACE
        elif codes[i] == _EN_DASH and _is_between_dates(shapes, i):
            shapes[i] = DASH
        elif codes[i] == _CURLY_APOSTROPHE and _stands_for_a_letter(shapes, i):
            shapes[i] = CASELESS


@kernel
def join_accents(codes: NDArray[np.uint32], shapes: Shapes, places: NDArray[np.int32]) -> None:
    """Give a letter and its combining accents the one shape of an accented letter.

    Later shapes move up, and `places` gets the position in `codes` of each.
    """
    size = 0
    for i in range(len(codes) + 1):
        before = shapes[size - 1]
        if i < len(codes) and 0x300 <= codes[i] < 0x370 and (is_upper(before) or is_lower(before)):
            shapes[size - 1] = UPPER if is_upper(before) else LOWER
        else:
            shapes[size], places[size] = shapes[i], i
            size += 1
    for i in range(size, len(codes)):
        shapes[i] = EDGE


@routine
def _stands_for_a_letter(shapes: Shapes, i: int) -> bool:
    """A closing mark opens no quotation, so it is part of ’ere. The scanner knows ’n’."""
    starts_word = (shapes[i - 1] <= SPACE or shapes[i - 1] == OPEN_QUOTE) and is_letter(shapes[i + 1])
    return bool(starts_word and shapes[i + 2] != APOSTROPHE)


@routine
def _is_between_dates(shapes: Shapes, dash: int) -> bool:
    """As in "May–3", "28–June" and "1920–4 May". A plain range, such as 1914–18, is one word."""
    start, end = dash, dash + 1
    while is_alphanumeric(shapes[start - 1]) and dash - start < 10:
        start -= 1
    while is_alphanumeric(shapes[end]) and end - dash < 11:
        end += 1
    if dash - start == 4 and end - dash <= 3 and is_digit(shapes[start]) and shapes[end] == SPACE:
        start = dash = end
        while is_letter(shapes[end + 1]) and end - dash < 10:
            end += 1
        end += 1
    return (
        key_at(shapes, start, min(dash, start + 8)) in _CALENDAR
        or key_at(shapes, dash + 1, min(end, dash + 9)) in _CALENDAR
    )


@routine
def line_breaks(shapes: Shapes, start: int, end: int) -> int:
    """A paragraph separator counts as two."""
    count = 0
    for i in range(start, end):
        is_line = shapes[i] == LINE_FEED or (shapes[i] == CARRIAGE_RETURN and shapes[i + 1] != LINE_FEED)
        count += is_line + 2 * (shapes[i] == PARAGRAPH)
    return count


@routine
def is_upper(shape: int) -> bool:
    return 65 <= shape <= 90 or shape == UPPER


@routine
def is_lower(shape: int) -> bool:
    return 97 <= shape <= 122 or shape == LOWER


@routine
def is_digit(shape: int) -> bool:
    return 48 <= shape <= 57


@routine
def is_letter(shape: int) -> bool:
    return 97 <= shape <= 122 or 65 <= shape <= 90 or UPPER <= shape <= MARK


@routine
def is_alphanumeric(shape: int) -> bool:
    return is_letter(shape) or is_digit(shape)


def key_of(word: str) -> int:
    """Up to eight ASCII characters as one integer, which a kernel compares in one step."""
    return int.from_bytes(word.encode("ascii"))


_CALENDAR = tuple(map(key_of, CALENDAR.split()))


@routine
def key_at(shapes: Shapes, start: int, end: int) -> int:
    """The key of a stretch of text in lower case; 0 if it is too long or not ASCII. See `key_of`."""
    if end - start > 8:
        return 0
    key = 0
    for i in range(start, end):
        shape = int(shapes[i])
        if shape > 127:
            return 0
        if shape == BACKTICK:
            shape = APOSTROPHE
        elif 65 <= shape <= 90:
            shape += 32
        key = key * 256 + shape
    return key

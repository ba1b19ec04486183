"""Tells the full stops of abbreviations from the marks that close a sentence."""

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from ccgparse.english import full_stops
from ccgparse.text import shapes as s
from ccgparse.text.lexicon import Lexicon, flags_of
from ccgparse.text.scanner import Spans
from ccgparse.text.shapes import Shapes, is_alphanumeric, is_digit, is_letter, is_upper, key_at

Kinds = NDArray[np.uint8]

# Every kind from FULL_STOP up is a stop; the last two belong to the word before them.
OTHER, CLOSER, FULL_STOP, EXCLAMATION, ELLIPSIS, ABBREVIATION_STOP, LEADING_STOP = range(7)


@njit(cache=True, nogil=True)
def classify(shapes: Shapes, spans: Spans, lexicon: Lexicon, kinds: Kinds) -> None:
    """Write the kind of each token."""
    for token in range(len(spans)):
        start, end = spans[token, 0], spans[token, 1]
        shape = shapes[start]
        kind = OTHER
        if is_alphanumeric(shapes[end - 1]):
            pass
        elif shape == s.ELLIPSIS or (shape == s.FULL_STOP and end - start > 1):
            kind = ELLIPSIS
        elif shape == s.FULL_STOP:
            kind = FULL_STOP
            if token > 0 and spans[token - 1, 1] == start and is_letter(shapes[start - 1]):
                kind = _stop_after_word(shapes, int(spans[token - 1, 0]), int(start), lexicon)
        elif shape in (s.EXCLAMATION, s.QUESTION):
            kind = EXCLAMATION
        elif shape in (s.CLOSE_QUOTE, s.CLOSE_ROUND, s.CLOSE_SQUARE, s.CLOSE_CURLY):
            kind = CLOSER
        elif shape in (s.QUOTE, s.APOSTROPHE):
            # A straight quote closes what it touches, and '' closes from a distance too.
            is_closing = shapes[start - 1] > s.SPACE or (end - start == 2 and shapes[end] <= s.SPACE)
            kind = CLOSER if is_closing else OTHER
        kinds[token] = kind


@register_jitable
def _stop_after_word(shapes: Shapes, start: int, stop: int, lexicon: Lexicon) -> int:
    for i in range(stop - 3, max(start, stop - 10), -1):
        if shapes[i] == s.HYPHEN:  # the last part decides in anti-U.S. and ex-Gov.
            start = i + 1
            break
    flags = flags_of(lexicon, key_at(shapes, start, stop))
    following = shapes[stop + 2] if shapes[stop + 1] == s.SPACE else shapes[stop + 1]
    if flags & full_stops.BEFORE_NUMBER and is_digit(following):
        return LEADING_STOP
    if flags & full_stops.LEADING:
        # In capitals or lower case it may be something else: "has MS.", "took 5 ms."
        is_title_case = is_upper(shapes[start]) and not is_upper(shapes[stop - 1])
        is_dotted = shapes[stop - 2] == s.FULL_STOP
        return LEADING_STOP if is_title_case or is_dotted else ABBREVIATION_STOP
    if (
        flags & full_stops.ABBREVIATION
        or (flags & full_stops.IF_CAPITALISED and is_upper(shapes[start]))
        or shapes[stop + 1] == s.COMMA
        or _is_initials(shapes, start, stop)
    ):
        return ABBREVIATION_STOP
    return FULL_STOP


@register_jitable
def _is_initials(shapes: Shapes, start: int, stop: int) -> bool:
    """Whether the word is one letter, or ones and twos with stops between: J, U.S, a.m, M.Sc."""
    if stop - start == 1:
        return bool(shapes[start - 1] != s.SYMBOL)  # a unit, after a degree sign
    run = 0
    for i in range(start, stop):
        if is_letter(shapes[i]) and run < 2:
            run += 1
        elif shapes[i] == s.FULL_STOP:
            run = 0
        else:
            return False
    return stop - start > 2

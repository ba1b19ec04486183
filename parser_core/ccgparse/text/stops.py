"""Tells the full stops of abbreviations from the marks that close a sentence."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.english import full_stops
from ccgparse.text import shapes as s
from ccgparse.text.lexicon import Lexicon, flags_at, flags_of, next_key, word_key_at
from ccgparse.text.scanner import Spans, face_end
from ccgparse.text.shapes import (
    Shapes,
    is_alphanumeric,
    is_digit,
    is_letter,
    is_lower,
    is_upper,
    key_at,
    key_of,
)

Kinds = NDArray[np.uint8]

# Every kind from FULL_STOP up is a stop. JOINED and the last two belong to the word before them.
OTHER, ITEM, JOINED, CLOSER, FULL_STOP, EXCLAMATION, ELLIPSIS, ABBREVIATION_STOP, LEADING_STOP = range(9)

_IN, _OF, _G = key_of("in"), key_of("of"), ord("g")
_OPENING = full_stops.LEADING | full_stops.STARTER | full_stops.BEFORE_NUMBER
_VOWELS = tuple(b"aeiouy")
_LONGEST_UNLISTED = 6
_LONGEST_QUOTATION = 30  # tokens


@kernel
def classify(shapes: Shapes, spans: Spans, lexicon: Lexicon, kinds: Kinds) -> None:
    """Write the kind of each token."""
    for token in range(len(spans)):
        start, end = spans[token, 0], spans[token, 1]
        shape = shapes[start]
        kind = OTHER
        if s.COLON <= shape <= s.EQUALS and face_end(shapes, start) > start:
            kind = ELLIPSIS  # it too ends a sentence before a capital
        elif is_alphanumeric(shapes[end - 1]):
            if shapes[start - 1] in (s.APOSTROPHE, s.BACKTICK) and _has_lost_its_start(
                shapes, spans, token, lexicon
            ):
                kind = JOINED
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
            if shape == s.APOSTROPHE and end - start == 1 and token > 0 and is_letter(shapes[start - 1]):
                kind = JOINED if _has_lost_its_end(shapes, spans, token - 1, lexicon) else kind
        kinds[token] = kind


@routine
def _has_lost_its_start(shapes: Shapes, spans: Spans, token: int, lexicon: Lexicon) -> bool:
    """As 'cause has, unless a later apostrophe closes a quotation."""
    start, end = int(spans[token, 0]), int(spans[token, 1])
    if (
        token == 0
        or spans[token - 1, 0] != start - 1
        or not flags_at(lexicon, shapes, start, end) & full_stops.CLIPPED_START
    ):
        return False
    for later in range(token + 1, min(token + _LONGEST_QUOTATION, len(spans))):
        at = spans[later, 0]
        if shapes[at] in (s.APOSTROPHE, s.BACKTICK) and spans[later, 1] == at + 1:
            return shapes[at - 1] <= s.SPACE or _has_lost_its_end(shapes, spans, later - 1, lexicon)
        if s.line_breaks(shapes, spans[later - 1, 1], at) > 1:
            break
    return True


@routine
def _has_lost_its_end(shapes: Shapes, spans: Spans, token: int, lexicon: Lexicon) -> bool:
    """As fishin' has, and 'the cabin' has not."""
    start, end = int(spans[token, 0]), int(spans[token, 1])
    key = word_key_at(shapes, start, end, np.int64(0))
    flags = flags_of(lexicon, key)
    if end - start < 4 or key_at(shapes, end - 2, end) != _IN:
        return flags & full_stops.CLIPPED_END != 0 and shapes[start - 1] <= s.SPACE
    is_word_with_g = flags_of(lexicon, next_key(key, _G)) != 0
    if flags & full_stops.ORDINARY:
        return is_word_with_g and not _is_quoted(shapes, spans, token)
    return is_lower(shapes[start]) or is_word_with_g


@routine
def _is_quoted(shapes: Shapes, spans: Spans, token: int) -> bool:
    """Whether a single quotation mark opens shortly before, in the same paragraph."""
    for earlier in range(token - 1, max(token - _LONGEST_QUOTATION, -1), -1):
        at = spans[earlier, 0]
        if s.line_breaks(shapes, spans[earlier, 1], spans[earlier + 1, 0]) > 1:
            break
        is_mark = shapes[at] in (s.APOSTROPHE, s.BACKTICK) and spans[earlier, 1] == at + 1
        if is_mark and not is_alphanumeric(shapes[at - 1]) and is_alphanumeric(shapes[at + 1]):
            return True
    return False


@routine
def _stop_after_word(shapes: Shapes, start: int, stop: int, lexicon: Lexicon) -> int:
    for i in range(stop - 3, max(start, stop - 10), -1):
        if shapes[i] == s.HYPHEN:  # the last part decides in anti-U.S. and ex-Gov.
            start = i + 1
            break
    flags = flags_at(lexicon, shapes, start, stop)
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
    if stop - start > _LONGEST_UNLISTED or is_upper(shapes[stop - 1]) or shapes[stop + 1] > s.SPACE:
        return FULL_STOP
    if is_upper(shapes[start]) and _is_inside_name(shapes, stop, flags & full_stops.ORDINARY != 0, lexicon):
        return ABBREVIATION_STOP
    return _stop_after_unlisted(shapes, start, stop, flags & full_stops.ORDINARY != 0)


@routine
def _is_inside_name(shapes: Shapes, stop: int, is_ordinary: bool, lexicon: Lexicon) -> bool:
    """Whether a name goes on after a short word's stop, as in "Chem. & Process" and "Biol. Chem. 12"."""
    start = end = stop + 2
    while is_letter(shapes[end]) and end - start <= _LONGEST_UNLISTED:
        end += 1
    if shapes[stop + 1] != s.SPACE:
        return False
    if is_ordinary or not is_upper(shapes[start]):
        return bool(shapes[start] == s.AMPERSAND or (not is_ordinary and key_at(shapes, start, end) == _OF))
    if end - start < 3 or shapes[end] != s.FULL_STOP or not is_lower(shapes[end - 1]):
        return False
    flags, following = flags_at(lexicon, shapes, start, end), shapes[end + 1 + (shapes[end + 1] == s.SPACE)]
    is_cited = is_digit(following) or following in (s.AMPERSAND, s.COMMA)
    return flags & full_stops.ABBREVIATION != 0 or (is_cited and flags & _OPENING == 0)


@routine
def _stop_after_unlisted(shapes: Shapes, start: int, stop: int, is_ordinary: bool) -> int:
    """A short word is an abbreviation if it opens brackets, has no vowel, or leads to a reference."""
    end = stop + 2
    while is_digit(shapes[end]) and end < stop + 6:
        end += 1
    is_verse = shapes[end] == s.COLON and is_digit(shapes[end + 1]) and is_upper(shapes[start])
    if end > stop + 2 and shapes[stop + 1] == s.SPACE and (is_verse or not is_ordinary):
        return LEADING_STOP
    has_vowel = False
    for i in range(start, stop):
        has_vowel |= shapes[i] | 32 in _VOWELS or not is_letter(shapes[i]) or shapes[i] > 127
    return (
        ABBREVIATION_STOP
        if shapes[start - 1] == s.OPEN_ROUND or not (has_vowel or is_ordinary)
        else FULL_STOP
    )


@routine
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

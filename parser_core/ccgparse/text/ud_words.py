"""Cuts the scanner's tokens again, as Universal Dependencies' English Web Treebank (EWT) does."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.compiling import compiling
from ccgparse.base.kernels import kernel, routine
from ccgparse.english import spelling
from ccgparse.english.words import FUSED_CONTRACTIONS
from ccgparse.text import shapes as s
from ccgparse.text import stops
from ccgparse.text.scanner import Spans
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
from ccgparse.text.stops import Kinds


def _keys(words: str) -> tuple[int, ...]:
    return tuple(map(key_of, words.split()))


_PREFIXES, _SUFFIXES = _keys(spelling.BOUND_PREFIXES), _keys(spelling.BOUND_SUFFIXES)
_NUMBER_ENDINGS, _AFTER_IT_IS = _keys(spelling.NUMBER_ENDINGS), _keys(spelling.NEVER_POSSESSED)
_CONTRACTIONS = tuple(map(key_of, sorted(FUSED_CONTRACTIONS)))
_LONG_CLITICS = _keys("re ve ll")
_ITS, _PLURAL = _keys("its 's")
_UNIT_LETTERS = tuple(spelling.UNIT_LETTERS.encode())
_REPEATED = tuple(b"<>+$")
_ZERO, _BACKSLASH = b"0\\"
_STOPS = (stops.FULL_STOP, stops.EXCLAMATION)


def cut_as_ud(
    shapes: Shapes, spans: Spans, kinds: Kinds, first_tokens: NDArray[np.int32]
) -> tuple[Spans, Kinds, NDArray[np.int32]]:
    """The new tokens' spans and kinds, and the first token of each of the same sentences."""
    new_spans, new_kinds = np.empty((len(shapes), 2), np.int32), np.empty(len(shapes), np.uint8)
    new_firsts = np.zeros_like(first_tokens)
    with compiling():
        _cut(shapes, spans, kinds, first_tokens, new_spans, new_kinds, new_firsts)
    return new_spans[: new_firsts[-1]], new_kinds[: new_firsts[-1]], new_firsts


@kernel
def _cut(
    shapes: Shapes,
    spans: Spans,
    kinds: Kinds,
    first_tokens: NDArray[np.int32],
    new_spans: Spans,
    new_kinds: Kinds,
    new_firsts: NDArray[np.int32],
) -> None:
    count = 0
    for sentence in range(len(first_tokens) - 1):
        first, stop = first_tokens[sentence], first_tokens[sentence + 1]
        for token in range(first, stop):
            start, end, kind = np.int64(spans[token, 0]), np.int64(spans[token, 1]), kinds[token]
            touches = token > first and spans[token - 1, 1] == start
            if touches and _goes_on(shapes, start, end, kinds[token - 1], kind):
                kind = stops.JOINED
            is_compound = _is_compound(shapes, start, end)
            is_code = is_compound and _is_code(shapes, start, end)
            piece = start
            while piece < end:
                cut = end
                if is_compound:
                    cut = _piece_end(shapes, start, piece, end, is_code)
                elif piece == start:
                    cut = _subject_end(shapes, start, end, spans[min(token + 1, stop - 1)])
                new_spans[count, 0], new_spans[count, 1] = piece, cut
                new_kinds[count] = kind if piece == start else stops.OTHER
                count, piece = count + 1, cut
        new_firsts[sentence + 1] = count


@routine
def _goes_on(shapes: Shapes, start: int, end: int, kind_before: int, kind: int) -> bool:
    """Whether a token belongs to the one that it touches, as in ?!, >> and 1960's."""
    if shapes[start] in _REPEATED:
        return bool(shapes[start - 1] == shapes[start])
    if shapes[start - 1] == _ZERO:
        return is_digit(shapes[start - 2]) and key_at(shapes, start, end) == _PLURAL
    return kind_before in _STOPS and kind in _STOPS


@routine
def _is_compound(shapes: Shapes, start: int, end: int) -> bool:
    """Whether it has a digit, a hyphen or a slash, and is no address, path, file name or flag."""
    if not is_alphanumeric(shapes[start]):
        return False
    has_parts = False
    for i in range(start, end):
        shape = shapes[i]
        if is_letter(shape):
            continue
        is_suffix = shape == s.FULL_STOP and is_letter(shapes[i + 1]) and is_letter(shapes[i + 2])
        if is_suffix or shape in (s.AT, s.UNDERSCORE) or (shape == s.COLON and shapes[i + 1] == s.SLASH):
            return False
        has_parts |= is_digit(shape) or shape in (s.HYPHEN, s.SLASH)
    return has_parts and shapes[start - 1] not in (s.SLASH, _BACKSLASH)


@routine
def _is_code(shapes: Shapes, start: int, end: int) -> bool:
    """Whether its numbers make a date or a telephone number, and not a range such as 500-1000."""
    joints = last = 0
    for i in range(start + 1, end - 1):
        if shapes[i] in (s.HYPHEN, s.SLASH) and is_digit(shapes[i - 1]) and is_digit(shapes[i + 1]):
            joints, last = joints + 1, i
    if joints != 1:
        return joints > 1
    before, after = last - start, end - last - 1
    is_round = shapes[last - 1] == _ZERO and shapes[end - 1] == _ZERO
    return after == 4 and before != 4 and not is_round and _digits_end(shapes, last + 1) == end


@routine
def _piece_end(shapes: Shapes, start: int, piece: int, end: int, is_code: bool) -> int:
    """The end of the word that begins at `piece`, in the compound from `start` to `end`."""
    if shapes[piece] in (s.HYPHEN, s.SLASH):
        return piece + 1
    unit = _unit_start(shapes, piece, end) if is_digit(shapes[piece]) else 0
    if unit:
        return unit
    # A prefix must open its compound, as "over" does not in "year-over-year".
    part, may_be_prefix = piece, piece == start or shapes[piece - 1] == s.SLASH
    for i in range(piece + 1, end):
        is_between_digits = is_digit(shapes[i - 1]) and is_digit(shapes[i + 1])
        if shapes[i] == s.SLASH:
            is_abbreviation = (
                end - start == 3 and is_letter(shapes[start]) and is_letter(shapes[end - 1])
            )  # w/o
            if not (is_between_digits or is_abbreviation):
                return i
        elif shapes[i] == s.HYPHEN:
            is_bound = may_be_prefix and key_at(shapes, part, i) in _PREFIXES
            if not (is_bound or (is_between_digits and is_code) or key_at(shapes, i + 1, end) in _SUFFIXES):
                return i
            part = i + 1
    return end


@routine
def _digits_end(shapes: Shapes, i: int) -> int:
    while is_digit(shapes[i]):
        i += 1
    return i


@routine
def _unit_start(shapes: Shapes, number: int, end: int) -> int:
    """Where the unit starts in 35mm or 7:30pm; 0 if there is none, as in 4th, 1990s, 3D and 3Com."""
    unit = _digits_end(shapes, number)
    while unit < end and shapes[unit] in (s.FULL_STOP, s.COMMA, s.COLON) and is_digit(shapes[unit + 1]):
        unit = _digits_end(shapes, unit + 1)
    stop = unit
    while stop < end and (is_lower(shapes[stop]) or is_upper(shapes[stop])):
        stop += 1
    if stop == unit or (stop < end and shapes[stop] not in (s.HYPHEN, s.SLASH)):
        return 0
    if stop - unit == 1:
        return unit if shapes[unit] in _UNIT_LETTERS else 0
    is_name = stop - unit > 2 and is_upper(shapes[unit]) and is_lower(shapes[unit + 1])
    return 0 if is_name or key_at(shapes, unit, stop) in _NUMBER_ENDINGS else unit


@routine
def _subject_end(shapes: Shapes, start: int, end: int, following: NDArray[np.int32]) -> int:
    """Where the verb starts in "im" or "youre"; `end` in any other word. `following` is a token's span."""
    key = key_at(shapes, start, end)
    if key not in _CONTRACTIONS or is_upper(shapes[end - 1]):
        return end
    if key == _ITS and key_at(shapes, np.int64(following[0]), np.int64(following[1])) not in _AFTER_IT_IS:
        return end
    return end - 1 - (key_at(shapes, end - 2, end) in _LONG_CLITICS)

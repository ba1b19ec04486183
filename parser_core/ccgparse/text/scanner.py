"""Finds the tokens in a text, in one pass over its shapes.

A full stop after a word is always a token of its own here. Whether it goes back to an
abbreviation is decided later, when the ends of sentences are known.
"""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.english.spelling import BEFORE_NT, CLITICS, ELISIONS, FUSED
from ccgparse.text import shapes as s
from ccgparse.text.shapes import (
    Shapes,
    is_digit,
    is_letter,
    is_lower,
    is_upper,
    key_at,
    key_of,
)

Spans = NDArray[np.int32]  # [token, (start, end)] in code points


def _shape_set(characters: bytes, *others: int) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), [*characters, *others])


_IN_WORD = _shape_set(
    bytes(code for code in range(128) if chr(code).isalnum()), s.UPPER, s.LOWER, s.CASELESS, s.MARK
)
_JOINS_PARTS = _shape_set(b"-/'`&@_+", s.INVISIBLE, s.ZERO_WIDTH_JOINER)
_REPEATS = _shape_set(b".-'`*=_~#")
_OPENS = _shape_set(b'([{"=' + bytes(range(s.SPACE + 1)), s.OPEN_QUOTE)
_ENDS_URL = _shape_set(
    b'"<>()[]{}`' + bytes(range(s.SPACE + 1)), s.OPEN_QUOTE, s.CLOSE_QUOTE, s.ELLIPSIS, s.DASH
)
_TRAILS_URL = _shape_set(b".,;:!?'*", s.INVISIBLE, s.ZERO_WIDTH_JOINER)
_PREFIXES = _shape_set(b"-+.#@'")
_BEFORE_FACE = _shape_set(b".!?" + bytes(range(s.SPACE + 1)))
_AFTER_FACE = _shape_set(b".,!?" + bytes(range(s.SPACE + 1)))
_EYES, _NOSES, _MOUTHS = _shape_set(b":;="), _shape_set(b"-'"), _shape_set(b"()DPpO/\\|")

_CLITICS = tuple(map(key_of, CLITICS))
_ELISIONS = tuple(map(key_of, ELISIONS))
_FUSED = tuple(map(key_of, FUSED))
_BEFORE_NT = tuple(map(key_of, BEFORE_NT.split()))
_NT, _TO, _OF = map(key_of, ["nt", "to", "of"])
_WWW, _SCHEME_END, _AND, _OR = map(key_of, ["www.", "://", "- and ", "- or "])
_LOWER_CASE = 0x2020  # the bits that lower two ASCII letters
_LONGEST_MAILBOX = 64


@kernel
def scan(shapes: Shapes, spans: Spans) -> int:
    """Write the tokens' spans, and return how many there are."""
    count = start = 0
    while start < len(shapes) - s.PADDING:
        shape = shapes[start]
        if shape <= s.SPACE or s.MARK <= shape <= s.ZERO_WIDTH_JOINER:
            start += 1
            continue
        end = start + 1
        if _IN_WORD[shape] or (_PREFIXES[shape] and _is_word_prefix(shapes, start)):
            end += shape == s.HYPHEN and shapes[end] == s.HYPHEN
            while _IN_WORD[shapes[end]]:
                end += 1
            has_parts = False
            if shapes[end] > s.SPACE:
                first_part_end = end
                end = _url_end(shapes, start, first_part_end)
                if end == first_part_end:
                    end = _word_end(shapes, start, end)
                    has_parts = end > first_part_end
            if has_parts:
                last = _clitic_start(shapes, start, end)
                for cut in (_clitic_start(shapes, start, last), last):  # should|n't|'ve
                    if start < cut < end:
                        spans[count, 0], spans[count, 1] = start, cut
                        count, start = count + 1, cut
            elif 5 <= end - start <= 6 and key_at(shapes, start, end) in _FUSED:
                spans[count, 0], spans[count, 1] = start, start + 3
                count, start = count + 1, start + 3
            elif 256 * shapes[end - 2] + shapes[end - 1] | _LOWER_CASE == _NT and _is_negated(
                shapes, start, end
            ):
                spans[count, 0], spans[count, 1] = start, end - 2
                count, start = count + 1, end - 2
        else:
            end = _punctuation_end(shapes, start)
        spans[count, 0], spans[count, 1] = start, end
        count, start = count + 1, end
    return count


@routine
def _is_word_prefix(shapes: Shapes, i: int) -> bool:
    """Whether a sign opens a word, as in -5, .25, #topic, @name, --flag and '90s."""
    shape = shapes[i]
    if not _OPENS[shapes[i - 1]]:
        return bool(shape == s.FULL_STOP and shapes[i - 1] == s.DOLLAR and is_digit(shapes[i + 1]))
    if shape == s.HYPHEN and not is_digit(shapes[i + 1]):
        if shapes[i - 1] == s.QUOTE and shapes[i - 2] > s.SPACE:  # it closes a quotation
            return False
        if shapes[i + 1] == s.HYPHEN:
            return is_lower(shapes[i + 2])
        # A longer word after one hyphen more often follows a dash or a bullet.
        return is_letter(shapes[i + 1]) and not (_IN_WORD[shapes[i + 2]] and _IN_WORD[shapes[i + 3]])
    if shape in (s.HYPHEN, s.PLUS, s.FULL_STOP):
        return is_digit(shapes[i + 1])
    if shape in (s.HASH, s.AT):
        return is_letter(shapes[i + 1])
    if shape == s.APOSTROPHE and is_digit(shapes[i + 1]) and is_digit(shapes[i + 2]):
        return bool(shapes[i + 3] == 115)  # s
    return False


@routine
def _is_negated(shapes: Shapes, start: int, end: int) -> bool:
    """Whether a word that ends in "nt" is like "dont"."""
    stem = key_at(shapes, start, end - 2)
    if stem in _BEFORE_NT[-2:]:
        is_before_preposition = (
            key_at(shapes, end + 1, end + 3) in (_TO, _OF) and not _IN_WORD[shapes[end + 3]]
        )
        return bool(shapes[end] == s.SPACE and not is_before_preposition)
    return stem in _BEFORE_NT


@routine
def face_end(shapes: Shapes, start: int) -> int:
    """The end of an emoticon such as :-) or ;P that starts here; `start` if there is none."""
    if not (_EYES[shapes[start]] and _BEFORE_FACE[shapes[start - 1]]):
        return start
    mouth = end = start + 1 + _NOSES[shapes[start + 1]]
    while _MOUTHS[shapes[end]] and shapes[end] == shapes[mouth]:
        end += 1
    return end if end > mouth and _AFTER_FACE[shapes[end]] else start


@routine
def _word_end(shapes: Shapes, start: int, end: int) -> int:
    """Extend a word's first run of letters and digits over its further parts and its suffix."""
    while True:
        shape, after = shapes[end], shapes[end + 1]
        if _IN_WORD[shape]:
            end += 1
        elif shape == s.FULL_STOP:
            if after in (s.HYPHEN, s.SLASH) and _IN_WORD[shapes[end + 2]]:  # U.S.-led
                end += 3
            elif _IN_WORD[after] and not _lacks_space(shapes, end):
                end += 2
            else:
                break
        elif (_JOINS_PARTS[shape] and _IN_WORD[after]) or (
            shape in (s.COMMA, s.COLON) and is_digit(after) and is_digit(shapes[end - 1])
        ):
            end += 2
        else:
            break
    is_short_name = end - start <= 2 and is_upper(shapes[start]) and is_upper(shapes[end - 1])
    if is_short_name and shape in (s.DOLLAR, s.HASH):  # US$, C#
        return end + 1
    if is_short_name and shape == s.PLUS and after == s.PLUS:
        return end + 2
    if shape == s.HYPHEN and (  # pre- and post-war
        key_at(shapes, end, end + 6) == _AND or key_at(shapes, end, end + 5) == _OR
    ):
        return end + 1
    return end


@routine
def _lacks_space(shapes: Shapes, stop: int) -> bool:
    """Whether a full stop has lost the space after it, as in `left.Then`, but not in e-mail."""
    if not (is_lower(shapes[stop - 1]) and is_upper(shapes[stop + 1]) and is_lower(shapes[stop + 2])):
        return False
    for i in range(stop + 1, stop + 1 + _LONGEST_MAILBOX):
        if shapes[i] == s.AT:
            return False
        if shapes[i] <= s.SPACE:
            break
    return True


@routine
def _url_end(shapes: Shapes, start: int, first_part_end: int) -> int:
    """The end of the URL that starts here; `first_part_end` if there is none."""
    i = first_part_end
    if shapes[i] == s.COLON and key_at(shapes, i, i + 3) == _SCHEME_END:
        i += 3
    elif i == start + 3 and key_at(shapes, start, i + 1) == _WWW:
        i += 1
    else:
        return first_part_end
    end = first_part_end
    in_brackets = False
    while True:
        shape = shapes[i]
        if shape == (s.CLOSE_ROUND if in_brackets else s.OPEN_ROUND):
            in_brackets = not in_brackets
        elif _ENDS_URL[shape]:
            return end
        i += 1
        if not in_brackets and not _TRAILS_URL[shape]:
            end = i


@routine
def _clitic_start(shapes: Shapes, start: int, end: int) -> int:
    """Where the word's last clitic starts; `end` if it has none."""
    for cut in range(max(start + 1, end - 3), end - 1):
        if key_at(shapes, cut, end) in _CLITICS:
            return cut
    return end


@routine
def _punctuation_end(shapes: Shapes, start: int) -> int:
    shape = shapes[start]
    if _EYES[shape] and face_end(shapes, start) > start:
        return face_end(shapes, start)
    end = start + 1
    if shape == s.APOSTROPHE:
        for stop in range(start + 2, start + 5):
            if not _IN_WORD[shapes[stop]] and key_at(shapes, start, stop) in _ELISIONS:
                return stop
    if _REPEATS[shape]:
        limit = start + 2 if shape in (s.APOSTROPHE, s.BACKTICK) else len(shapes)
        while shapes[end] == shape and end < limit:
            end += 1
    elif shape == s.FLAG_HALF and shapes[end] == s.FLAG_HALF:
        end += 1
    while True:  # accents, skin tones and joined emoji
        if shapes[end] == s.MARK:
            end += 1
        elif shapes[end] == s.ZERO_WIDTH_JOINER and shapes[end + 1] == s.SYMBOL:
            end += 2
        else:
            return end

"""Kernels that append to an output buffer. Each takes a position and returns the next one."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine

Bytes = NDArray[np.uint8]

SCORE_DECIMALS = 4
LONGEST_ESCAPE = 6  # \u001f
_QUOTE, _BACKSLASH, _MINUS, _POINT, _ZERO = b'"\\-.0'
_TEN = np.uint64(10)
_HEX_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)


class Phrases(NamedTuple):
    """Ready-made pieces of output: piece i is `text[i, : lengths[i]]`."""

    text: Bytes
    lengths: NDArray[np.int64]


def phrases_of(pieces: Iterable[str]) -> Phrases:
    encoded = [piece.encode(errors="surrogateescape") for piece in pieces]
    text = np.array(encoded, np.bytes_)
    return Phrases(text.view(np.uint8).reshape(-1, text.itemsize), np.array([*map(len, encoded)], np.int64))


@routine
def put_phrase(out: Bytes, at: int, phrases: Phrases, phrase: int) -> int:
    """Indices are unsigned, because Numba tests each signed index for being negative."""
    row, start = np.uint64(phrase), np.uint64(at)
    length = phrases.lengths[row]
    for i in range(np.uint64(length)):
        out[start + i] = phrases.text[row, i]
    return at + length


@routine
def put_natural(out: Bytes, at: int, number: int) -> int:
    if number < 100:  # as most are; no branch then depends on the number of digits
        end = at + 1 + (number >= 10)
        out[np.uint64(at)] = _ZERO + np.uint64(number) // _TEN
        out[np.uint64(end - 1)] = _ZERO + np.uint64(number) % _TEN
        return end
    end, rest = at + 1, number // 10
    while rest:
        end, rest = end + 1, rest // 10
    for i in range(end - 1, at - 1, -1):
        out[i] = _ZERO + number % 10
        number //= 10
    return end


@routine
def put_score(out: Bytes, at: int, score: float) -> int:
    """A finite number, rounded, without trailing zeros but with one decimal at least."""
    unit = 10**SCORE_DECIMALS
    rest = round(abs(float(score)) * unit)
    if score < 0 and rest:
        out[at] = _MINUS
        at += 1
    at = put_natural(out, at, rest // unit)
    out[at] = _POINT
    while True:
        rest, unit, at = rest % unit, unit // 10, at + 1
        out[at] = _ZERO + rest // unit
        if rest % unit == 0:
            return at + 1


@routine
def put_json_string(out: Bytes, at: int, text: Bytes, start: int, end: int) -> int:
    """UTF-8 as a JSON string. All of Unicode's line breaks are escaped, for readers of JSON Lines."""
    out[at] = _QUOTE
    at += 1
    i = start
    while i < end:
        byte = text[i]
        code = -1
        if byte < 0x20:
            code = byte
        elif byte == 0xC2 and text[i + 1] == 0x85:
            code, i = 0x85, i + 1
        elif byte == 0xE2 and text[i + 1] == 0x80 and 0xA8 <= text[i + 2] <= 0xA9:
            code, i = 0x2028 + (text[i + 2] & 1), i + 2
        if code >= 0:
            out[at], out[at + 1] = _BACKSLASH, 117  # u
            for digit in range(4):
                out[at + 2 + digit] = _HEX_DIGITS[(code >> (12 - 4 * digit)) & 15]
            at += LONGEST_ESCAPE
        else:
            if byte in (_QUOTE, _BACKSLASH):
                out[at] = _BACKSLASH
                at += 1
            out[at] = byte
            at += 1
        i += 1
    out[at] = _QUOTE
    return at + 1

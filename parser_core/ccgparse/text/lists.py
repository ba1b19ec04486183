"""Finds the items of lists, each of which starts a sentence."""

from ccgparse.base.kernels import routine
from ccgparse.text import shapes as s
from ccgparse.text import stops
from ccgparse.text.scanner import Spans
from ccgparse.text.shapes import Shapes, is_digit, is_letter, is_upper, key_at, key_of, line_breaks
from ccgparse.text.stops import Kinds

# A marker is its style and its place in the list, so that the next one is greater by 1.
_NUMBER, _LETTER, _ROMAN, _DASH = range(1000, 5000, 1000)
_NUMERALS = tuple(map(key_of, ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]))
_DASHES = (s.HYPHEN, s.ASTERISK, s.PLUS)


@routine
def mark_items(shapes: Shapes, spans: Spans, kinds: Kinds) -> None:
    """In one paragraph. If it is one line, a list's next marker may stand anywhere in it."""
    is_one_line = line_breaks(shapes, spans[0, 0], spans[len(spans) - 1, 0]) == 0
    last = 0
    for token in range(len(spans) - 1):
        start = spans[token, 0]
        if (
            shapes[start] == s.BULLET
            and (shapes[start - 1] <= s.SPACE)
            and (token == 0 or last or not is_one_line)
        ):
            kinds[token], last = stops.ITEM, max(last, 1)
        if spans[token, 1] - start > 4 or shapes[start - 1] > s.SPACE:
            continue
        marker = _marker(shapes, spans, token, last)
        if not marker:
            continue
        before = shapes[spans[token - 1, 0]] if token else s.EDGE
        starts_line = token == 0 or line_breaks(shapes, spans[token - 1, 1], start) > 0
        if marker == _DASH:
            is_item = starts_line and (
                last == _DASH or before in (s.EDGE, s.COLON) or is_upper(shapes[spans[token + 1, 0]])
            )
        elif marker == last + 1:
            is_item = starts_line or (is_one_line and before != s.COMMA)
        else:
            is_first = marker % 1000 == 1 and not is_upper(shapes[start])
            is_item = token == 0 or (is_first and (starts_line or (before == s.COLON and marker < _LETTER)))
        if is_item:
            last = marker
            if before != s.BULLET:
                kinds[token] = stops.ITEM
            if kinds[token + 1] == stops.FULL_STOP:
                kinds[token + 1] = stops.OTHER


@routine
def _marker(shapes: Shapes, spans: Spans, token: int, last: int) -> int:
    """Such as 2. or b) or iv.), before more text; otherwise 0."""
    start, end = spans[token, 0], spans[token, 1]
    if end - start == 1 and shapes[start] in _DASHES and shapes[end] == s.SPACE:
        return _DASH
    after = end + 1 + (shapes[end] == s.FULL_STOP and shapes[end + 1] == s.CLOSE_ROUND)
    if shapes[end] not in (s.FULL_STOP, s.CLOSE_ROUND) or shapes[after] != s.SPACE or token + 2 >= len(spans):
        return 0
    number = 0
    for i in range(start, end):
        number = 10 * number + shapes[i] - 48 if is_digit(shapes[i]) else 1000
    if number < 1000:
        return _NUMBER + number
    letter = _LETTER + (shapes[start] & 31) if end - start == 1 and is_letter(shapes[start]) else 0
    for place in range(len(_NUMERALS)):
        if key_at(shapes, start, end) == _NUMERALS[place] and letter != last + 1:
            return _ROMAN + place + 1
    return 0 if is_upper(shapes[start]) and shapes[end] == s.FULL_STOP else letter  # an initial

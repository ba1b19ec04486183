"""Evidence that a sentence ends between two words although no stop does, as after a greeting or a heading."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.english import full_stops
from ccgparse.text import shapes as s
from ccgparse.text.lexicon import WEIGHTS, Lexicon, flags_of, word_key_at
from ccgparse.text.scanner import Spans
from ccgparse.text.shapes import Shapes, is_alphanumeric, is_digit, is_lower, is_upper

# A gap is described by facts about the two tokens on each side of it, and about the sentence so far.
_WORD, _FORM, _STARTS, _ENDS = range(4)
_FAR_LEFT, _LEFT, _RIGHT, _FAR_RIGHT = range(0, 16, 4)
_FIRST_WORD, _LENGTH, _LOWER_CASE, _REST, _NOTHING = range(16, 21)
FACTS = _NOTHING + 1
# Each feature is a hash of three facts.
TEMPLATES = np.array(
    [
        (_NOTHING, _NOTHING, _NOTHING),
        (_LEFT + _WORD, _NOTHING, _NOTHING),
        (_RIGHT + _WORD, _RIGHT + _FORM, _NOTHING),
        (_FAR_LEFT + _FORM, _LEFT + _FORM, _RIGHT + _FORM),
        (_LEFT + _FORM, _RIGHT + _FORM, _FAR_RIGHT + _FORM),
        (_LEFT + _FORM, _RIGHT + _WORD, _NOTHING),
        (_LEFT + _WORD, _LEFT + _FORM, _RIGHT + _FORM),
        (_FAR_LEFT + _WORD, _LEFT + _WORD, _NOTHING),
        (_FAR_LEFT + _WORD, _FAR_LEFT + _FORM, _LEFT + _FORM),
        (_RIGHT + _WORD, _FAR_RIGHT + _WORD, _FAR_RIGHT + _FORM),
        (_RIGHT + _FORM, _FAR_RIGHT + _WORD, _FAR_RIGHT + _FORM),
        (_LEFT + _FORM, _LEFT + _ENDS, _RIGHT + _STARTS),
        (_LEFT + _FORM, _RIGHT + _STARTS, _FAR_RIGHT + _FORM),
        (_LEFT + _FORM, _LEFT + _STARTS, _RIGHT + _STARTS),
        (_RIGHT + _STARTS, _FAR_RIGHT + _FORM, _FAR_RIGHT + _STARTS),
        (_LENGTH, _LEFT + _FORM, _RIGHT + _STARTS),
        (_LENGTH, _LOWER_CASE, _RIGHT + _STARTS),
        (_LOWER_CASE, _LEFT + _ENDS, _FAR_RIGHT + _FORM),
        (_FIRST_WORD, _LENGTH, _NOTHING),
        (_FIRST_WORD, _LEFT + _FORM, _NOTHING),
        (_REST, _LEFT + _FORM, _RIGHT + _FORM),
    ]
)
_FAR = 24  # tokens
_MARKS = (s.AT, s.SLASH, s.COLON, s.FULL_STOP)

Facts = NDArray[np.int64]


@routine
def may_break(shapes: Shapes, spans: Spans, token: int) -> bool:
    start, end = spans[token, 0], spans[token, 1]
    is_set_off = shapes[start - 1] <= s.SPACE
    return is_set_off and (is_upper(shapes[start]) or (end - start > 7 and _form(shapes, start, end) > 7))


@routine
def is_break(shapes: Shapes, spans: Spans, lexicon: Lexicon, token: int, facts: Facts) -> bool:
    """`spans` run from the sentence's first token to the paragraph's last. `facts` is scratch space."""
    if not may_break(shapes, spans, token):
        return False
    find_facts(shapes, spans, lexicon, token, facts)
    score = 0.0
    for template in range(len(TEMPLATES)):
        score += lexicon.weights[feature_of(facts, template)]
    return score > 0


@routine
def feature_of(facts: Facts, template: int) -> int:
    key = template + 1
    for i in range(3):
        key = (key * 1000003 + facts[TEMPLATES[template, i]]) % 2147483629
    return key * 48271 % 2147483647 % WEIGHTS


@routine
def find_facts(shapes: Shapes, spans: Spans, lexicon: Lexicon, token: int, facts: Facts) -> None:
    for i in range(FACTS):
        facts[i] = 0
    for other in range(max(token - 2, 0), min(token + 2, len(spans))):
        start, end, at = spans[other, 0], spans[other, 1], 4 * (other - token + 2)
        facts[at + _WORD] = key = word_key_at(shapes, start, end, facts[_NOTHING])
        flags = flags_of(lexicon, key)
        facts[at + _FORM] = _form(shapes, start, end)
        facts[at + _STARTS] = flags // full_stops.STARTS % full_stops.GRADES
        facts[at + _ENDS] = flags // full_stops.ENDS % full_stops.GRADES
    facts[_FIRST_WORD] = word_key_at(shapes, spans[0, 0], spans[0, 1], facts[_NOTHING])
    facts[_LENGTH] = min(token, 4 + token // 4, 4 + _FAR // 4)
    facts[_REST] = min(len(spans) - token, 4)
    for other in range(max(token - _FAR, 0), token):
        facts[_LOWER_CASE] = min(facts[_LOWER_CASE] + is_lower(shapes[spans[other, 0]]), 5)


@routine
def _form(shapes: Shapes, start: int, end: int) -> int:
    """Its case and digits, and the marks that addresses and dates have; or the mark that it is."""
    if not is_alphanumeric(shapes[start]):
        return -2 * int(shapes[start] + 0) - (end - start > 1)
    form = (
        1
        + is_upper(shapes[start])
        + (end - start > 1 and is_upper(shapes[end - 1]))
        + 4 * is_digit(shapes[start])
    )
    for i in range(start, end):
        for bit in range(len(_MARKS)):
            form |= (shapes[i] == _MARKS[bit]) << (3 + bit)
    return form

"""Cuts running text into tokenised sentences."""

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from ccgparse.english import full_stops
from ccgparse.text import shapes as s
from ccgparse.text import stops
from ccgparse.text.batch import TokenBatch
from ccgparse.text.lexicon import LEXICON, Lexicon, flags_of
from ccgparse.text.scanner import Spans
from ccgparse.text.shapes import Shapes, is_alphanumeric, is_digit, is_lower, is_upper, key_at
from ccgparse.text.stops import Kinds
from ccgparse.text.tokeniser import scan_text, to_batch

_LOOK_AHEAD = 4  # tokens
_LONGEST_ABBREVIATION = 5


def split_text(text: str) -> TokenBatch:
    """The text's sentences, with offsets into it. A blank line always ends a sentence."""
    scanned = scan_text(text)
    first_tokens = np.zeros(len(scanned.spans) + 1, np.int32)
    count = _find_sentences(scanned.shapes, scanned.spans, scanned.kinds, LEXICON, first_tokens)
    return to_batch(scanned, first_tokens[: count + 1], np.zeros(count, np.int32))


@njit(cache=True, nogil=True)
def _find_sentences(
    shapes: Shapes, spans: Spans, kinds: Kinds, lexicon: Lexicon, first_tokens: NDArray[np.int32]
) -> int:
    """Write each sentence's first token, and return the number of sentences.

    Nothing looks across a blank line, so paragraphs may be split apart or together.
    """
    count = token = 0
    while token < len(spans):
        limit = token + 1
        while limit < len(spans) and not _has_blank_line(shapes, spans[limit - 1, 1], spans[limit, 0]):
            limit += 1
        while token < limit:
            token += _sentence_length(shapes, spans[token:limit], kinds[token:limit], lexicon)
            count += 1
            first_tokens[count] = token
    return count


@register_jitable
def _has_blank_line(shapes: Shapes, start: int, end: int) -> bool:
    breaks = 0
    for i in range(start, end):
        if shapes[i] == s.PARAGRAPH:
            breaks += 2
        elif shapes[i] == s.LINE_FEED or (shapes[i] == s.CARRIAGE_RETURN and shapes[i + 1] != s.LINE_FEED):
            breaks += 1
    return breaks > 1


@register_jitable
def _sentence_length(shapes: Shapes, spans: Spans, kinds: Kinds, lexicon: Lexicon) -> int:
    """The number of tokens in the first sentence of the rest of a paragraph."""
    first_word = 0
    while first_word < len(spans) and not is_alphanumeric(shapes[spans[first_word, 1] - 1]):
        first_word += 1
    token = first_word + 1
    while token < len(spans):
        if kinds[token] < stops.FULL_STOP:
            token += 1
            continue
        stop = token
        while token < len(spans):  # closing marks and footnotes such as [12] stay with the stop
            if kinds[token] != stops.OTHER:
                if kinds[token] == stops.EXCLAMATION or (
                    kinds[token] == stops.FULL_STOP and kinds[stop] != stops.FULL_STOP
                ):
                    stop = token
                token += 1
            elif _is_footnote(shapes, spans, token):
                token += 3
            else:
                break
        if token < len(spans) and _is_break(shapes, spans, kinds, lexicon, first_word, stop, token):
            return token
    return len(spans)


@register_jitable
def _is_footnote(shapes: Shapes, spans: Spans, token: int) -> bool:
    return bool(
        token + 2 < len(spans)
        and shapes[spans[token, 0]] == s.OPEN_SQUARE
        and is_digit(shapes[spans[token + 1, 0]])
        and shapes[spans[token + 2, 0]] == s.CLOSE_SQUARE
        and not (token + 3 < len(spans) and is_lower(shapes[spans[token + 3, 0]]))  # [4] shows that
    )


@register_jitable
def _is_break(
    shapes: Shapes,
    spans: Spans,
    kinds: Kinds,
    lexicon: Lexicon,
    first_word: int,
    stop: int,
    following: int,
) -> bool:
    """Whether a new sentence starts at `following`, the first token past a stop and its closers."""
    kind = kinds[stop]
    if kind == stops.LEADING_STOP or shapes[spans[following, 0]] in (s.COMMA, s.SEMICOLON, s.COLON):
        return False
    word = following
    while not is_alphanumeric(shapes[spans[word, 1] - 1]):
        word += 1
        if word == len(spans) or word - following > _LOOK_AHEAD:
            return word < len(spans) and kind == stops.FULL_STOP
    start, end = int(spans[word, 0]), int(spans[word, 1])
    flags = flags_of(lexicon, key_at(shapes, start, end))
    is_starter = flags & full_stops.STARTER != 0 and is_upper(shapes[start])
    if kind == stops.ABBREVIATION_STOP:
        is_initial = end - start == 1 and shapes[end] == s.FULL_STOP
        return is_starter and not is_initial and stop > first_word + 1
    if kind == stops.ELLIPSIS:
        return is_upper(shapes[start]) and end - start > 1

    is_closed = kinds[following - 1] == stops.CLOSER
    length_before = spans[stop - 1, 1] - spans[stop - 1, 0]
    if _is_all_lower(shapes, start, end):
        if is_closed or kinds[following - 2] >= stops.FULL_STOP:
            return False
        # Either the writer uses no capitals, or a short word is an abbreviation not on the list.
        return is_lower(shapes[spans[first_word, 0]]) or (
            kind == stops.FULL_STOP and length_before > _LONGEST_ABBREVIATION
        )
    if kind == stops.FULL_STOP:
        is_list_number = stop == first_word + 1 and is_digit(shapes[spans[stop - 1, 0]])
        return not (is_list_number and length_before <= 3)
    if is_closed and not (is_starter and end - start > 1):  # "Why?" Ada asked.
        for token in range(following + 1, min(following + _LOOK_AHEAD, len(spans))):
            key = key_at(shapes, int(spans[token, 0]), int(spans[token, 1]))
            if flags_of(lexicon, key) & full_stops.SPEECH_VERB:
                # With more words after the verb, it is a sentence of its own.
                return token + 1 < len(spans) and is_alphanumeric(shapes[spans[token + 1, 0]])
    return True


@register_jitable
def _is_all_lower(shapes: Shapes, start: int, end: int) -> bool:
    """False for iPhone and p53, which keep their first letter small at a sentence's start."""
    for i in range(start, end):
        if is_upper(shapes[i]) or is_digit(shapes[i]):
            return False
    return is_lower(shapes[start])

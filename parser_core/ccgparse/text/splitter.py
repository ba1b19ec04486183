"""Cuts running text into tokenised sentences."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.english import full_stops
from ccgparse.text import gaps, stops
from ccgparse.text import shapes as s
from ccgparse.text.batch import TokenBatch
from ccgparse.text.lexicon import Lexicon, english_lexicon, flags_at
from ccgparse.text.lists import mark_items
from ccgparse.text.options import USUAL_SPLITTING, Splitting
from ccgparse.text.scanner import Spans
from ccgparse.text.shapes import Shapes, is_alphanumeric, is_digit, is_lower, is_upper, line_breaks
from ccgparse.text.stops import Kinds
from ccgparse.text.tokeniser import scan_text, to_batch

# In tokens, but for the last.
_LOOK_AHEAD, _LONGEST_CITATION, _LONGEST_ASIDE, _LONGEST_OPENING = 4, 16, 40, 8
_LONGEST_ABBREVIATION = 5
_I = ord("I")


def split_text(text: str, splitting: Splitting = USUAL_SPLITTING) -> TokenBatch:
    """The text's sentences, with offsets into it. A blank line always ends a sentence."""
    scanned = scan_text(text, splitting)
    first_tokens, facts = np.zeros(len(scanned.spans) + 1, np.int32), np.empty(gaps.FACTS, np.int64)
    count = _find_sentences(
        *scanned[1:4], english_lexicon(), 1 if splitting.line_breaks else 2, facts, first_tokens
    )
    return to_batch(scanned, first_tokens[: count + 1], np.zeros(count, np.int32), splitting)


@kernel
def _find_sentences(
    shapes: Shapes,
    spans: Spans,
    kinds: Kinds,
    lexicon: Lexicon,
    breaks_between_paragraphs: int,
    facts: gaps.Facts,
    first_tokens: NDArray[np.int32],
) -> int:
    """Write each sentence's first token, and return the number of sentences.

    Nothing looks across a blank line, so paragraphs may be split apart or together.
    """
    count = token = 0
    while token < len(spans):
        limit = token + 1
        while (
            limit < len(spans)
            and line_breaks(shapes, spans[limit - 1, 1], spans[limit, 0]) < breaks_between_paragraphs
        ):
            limit += 1
        mark_items(shapes, spans[token:limit], kinds[token:limit])
        while token < limit:
            token += _sentence_length(shapes, spans[token:limit], kinds[token:limit], lexicon, facts)
            count += 1
            first_tokens[count] = token
    return count


@routine
def _sentence_length(shapes: Shapes, spans: Spans, kinds: Kinds, lexicon: Lexicon, facts: gaps.Facts) -> int:
    """The number of tokens in the first sentence of the rest of a paragraph."""
    first_word = 0
    while first_word < len(spans) and not is_alphanumeric(shapes[spans[first_word, 1] - 1]):
        first_word += 1
    token = first_word + 1
    while token < len(spans):
        if kinds[token] == stops.ITEM:
            return token
        if kinds[token] < stops.FULL_STOP:
            is_past_marker = kinds[0] != stops.ITEM or token > first_word + 3
            is_open = kinds[token - 1] < stops.FULL_STOP and is_past_marker
            if is_open and gaps.is_break(shapes, spans, lexicon, token, facts):
                return token
            token += max(_bracketed(shapes, spans, token), 1)  # no sentence ends in an aside
            continue
        stop, token = _past_stop(shapes, spans, kinds, token)
        if token < len(spans) and _is_break(shapes, spans, kinds, lexicon, first_word, stop, token):
            return token
    return len(spans)


@routine
def _past_stop(shapes: Shapes, spans: Spans, kinds: Kinds, stop: int) -> tuple[int, int]:
    """The strongest stop of a run, and the token after its closing marks, citations and footnotes."""
    token, size = stop, 1
    while size and token < len(spans):
        kind = kinds[token]
        if kind == stops.EXCLAMATION or (kind == stops.FULL_STOP and kinds[stop] != stops.FULL_STOP):
            stop = token
        size = 1
        if kind < stops.CLOSER:
            size = 3 * _is_footnote(shapes, spans, token) + _citation(shapes, spans, kinds, token)
        token += size
    return stop, token


@routine
def _bracketed(shapes: Shapes, spans: Spans, token: int) -> int:
    """The tokens from a round bracket up to the next, if that soon closes it; otherwise 0."""
    if shapes[spans[token, 0]] == s.OPEN_ROUND:
        for last in range(token + 1, min(token + _LONGEST_ASIDE, len(spans))):
            if shapes[spans[last, 0]] in (s.OPEN_ROUND, s.CLOSE_ROUND):
                return last - token if shapes[spans[last, 0]] == s.CLOSE_ROUND else 0
    return 0


@routine
def _citation(shapes: Shapes, spans: Spans, kinds: Kinds, token: int) -> int:
    """Its length, if brackets that hold no sentence follow a quotation or come before a stop."""
    size = _bracketed(shapes, spans, token)
    after = token + size + 1
    if not 0 < size < _LONGEST_CITATION or kinds[after - 2] in (stops.FULL_STOP, stops.EXCLAMATION):
        return 0
    is_closed = after < len(spans) and kinds[after] == stops.FULL_STOP
    follows_a_quotation = shapes[spans[token - 1, 0]] in (s.QUOTE, s.CLOSE_QUOTE, s.APOSTROPHE)
    return size + 1 if follows_a_quotation or (is_closed and is_digit(shapes[spans[after - 2, 0]])) else 0


@routine
def _is_footnote(shapes: Shapes, spans: Spans, token: int) -> bool:
    return bool(
        token + 2 < len(spans)
        and shapes[spans[token, 0]] == s.OPEN_SQUARE
        and is_digit(shapes[spans[token + 1, 0]])
        and shapes[spans[token + 2, 0]] == s.CLOSE_SQUARE
        and not (token + 3 < len(spans) and is_lower(shapes[spans[token + 3, 0]]))  # [4] shows that
    )


@routine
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
    flags = flags_at(lexicon, shapes, start, end)
    is_starter = flags & full_stops.STARTER != 0 and is_upper(shapes[start])
    if kind == stops.ABBREVIATION_STOP:
        is_initial = end - start == 1 and shapes[end] == s.FULL_STOP
        is_opening = stop == first_word + 1 or _is_opening_phrase(shapes, spans[first_word:stop], lexicon)
        return is_starter and not is_initial and not is_opening
    if kind == stops.ELLIPSIS:
        return is_upper(shapes[start]) and (end - start > 1 or shapes[start] == _I)

    is_closed = kinds[following - 1] == stops.CLOSER
    length_before = spans[stop - 1, 1] - spans[stop - 1, 0]
    if _is_all_lower(shapes, start, end):
        if is_closed or (kind == stops.FULL_STOP and kinds[following - 2] >= stops.FULL_STOP):
            return False
        if is_lower(shapes[spans[first_word, 0]]):  # the writer uses no capitals
            return True
        before = int(spans[stop - 1, 0])
        if kind == stops.EXCLAMATION:  # but not in "Yahoo! is", or in speech such as "Dear me! how late"
            return first_word == 0 and is_lower(shapes[before]) and shapes[start - 1] <= s.SPACE
        # A short word that is not known may be an abbreviation that is not on the list.
        is_word = flags_at(lexicon, shapes, before, int(spans[stop - 1, 1])) & full_stops.ORDINARY != 0
        return length_before > _LONGEST_ABBREVIATION or (
            is_word and is_lower(shapes[before]) and spans[stop - 1, 1] == spans[stop, 0]
        )
    if kind == stops.FULL_STOP:
        is_list_number = stop == first_word + 1 and is_digit(shapes[spans[stop - 1, 0]])
        return not (is_list_number and length_before <= 3)
    if is_closed and not (is_starter and end - start > 1):  # "Why?" Ada asked.
        for token in range(following + 1, min(following + _LOOK_AHEAD, len(spans))):
            if flags_at(lexicon, shapes, int(spans[token, 0]), int(spans[token, 1])) & full_stops.SPEECH_VERB:
                # With more words after the verb, it is a sentence of its own.
                return token + 1 < len(spans) and is_alphanumeric(shapes[spans[token + 1, 0]])
    return True


@routine
def _is_opening_phrase(shapes: Shapes, spans: Spans, lexicon: Lexicon) -> bool:
    """Whether these words, such as "By 6 a.m", still wait for their clause."""
    for token in range(min(len(spans), _LONGEST_OPENING)):
        flags = flags_at(lexicon, shapes, int(spans[token, 0]), int(spans[token, 1]))
        if (
            flags & full_stops.SUBJECT
            or shapes[spans[token, 0]] == s.COMMA
            or not (token or flags & full_stops.OPENER)
        ):
            return False
    return len(spans) < _LONGEST_OPENING


@routine
def _is_all_lower(shapes: Shapes, start: int, end: int) -> bool:
    """False for iPhone and p53, which keep their first letter small at a sentence's start."""
    for i in range(start, end):
        if is_upper(shapes[i]) or is_digit(shapes[i]):
            return False
    return is_lower(shapes[start])

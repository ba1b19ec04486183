"""Cuts sentences into words as CCGbank or Universal Dependencies does, keeping each as it was written."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel
from ccgparse.text import stops
from ccgparse.text.batch import TokenBatch, bounds_of, encode
from ccgparse.text.lexicon import english_lexicon
from ccgparse.text.options import USUAL_SPLITTING, Splitting
from ccgparse.text.scanner import Spans, scan
from ccgparse.text.shapes import MARK, PADDING, Shapes, fill_shapes, join_accents, shape_table
from ccgparse.text.ud_words import cut_as_ud


class ScannedText(NamedTuple):
    """A text's tokens, before they are grouped into sentences."""

    codes: NDArray[np.uint32]
    shapes: Shapes
    spans: Spans
    kinds: stops.Kinds
    places: NDArray[np.int32] | None  # of each shape in `codes`, if an accent is a character of its own there

    @property
    def written(self) -> Spans:
        """The tokens in `codes`."""
        return self.spans if self.places is None else self.places[self.spans]


def tokenise_sentences(sentences: Sequence[str], splitting: Splitting = USUAL_SPLITTING) -> TokenBatch:
    """One sentence for each string, with offsets into that string."""
    scanned = scan_text("\0".join(sentences), splitting)
    origins = bounds_of(np.fromiter(map(len, sentences), np.int32, len(sentences)) + 1)
    first_tokens = np.searchsorted(scanned.written[:, 0], origins).astype(np.int32)
    return to_batch(scanned, first_tokens, origins, splitting)


def scan_text(text: str, splitting: Splitting = USUAL_SPLITTING) -> ScannedText:
    codes = encode(text, "utf-32-le").view(np.uint32)
    shapes = np.zeros(len(codes) + PADDING, np.uint8)
    fill_shapes(codes, shape_table(), shapes)
    places = np.empty(len(codes) + 1, np.int32)
    if has_marks := MARK in shapes:
        join_accents(codes, shapes, places)
    spans = np.empty((len(codes), 2), np.int32)
    spans = spans[: scan(shapes, spans)]
    kinds = np.empty(len(spans), np.uint8)
    stops.classify(shapes, spans, english_lexicon(), kinds)
    scanned = ScannedText(codes, shapes, spans, kinds, places if has_marks else None)
    if splitting.abbreviations:
        written = scanned.written
        found = 1 + np.flatnonzero(np.isin(kinds[1:], (stops.FULL_STOP, stops.ABBREVIATION_STOP)))
        words = zip(written[found - 1, 0].tolist(), written[found, 0].tolist(), strict=True)
        is_own = np.array(
            [text[start:stop].lower() in splitting.abbreviations for start, stop in words], bool
        )
        kinds[found[is_own]] = stops.LEADING_STOP
    return scanned


def to_batch(
    scanned: ScannedText, first_tokens: NDArray[np.int32], origins: NDArray[np.int32], splitting: Splitting
) -> TokenBatch:
    """Sentence i starts at token `first_tokens[i]`, and its offsets count from `origins[i]`."""
    if splitting.as_ud:
        spans, kinds, first_tokens = cut_as_ud(scanned.shapes, scanned.spans, scanned.kinds, first_tokens)
        scanned = scanned._replace(spans=spans, kinds=kinds)
    codes, kinds, spans = scanned.codes, scanned.kinds, scanned.written
    widest_character = 1 if codes.max(initial=0) < 0x80 else 4
    batch = TokenBatch(
        np.empty(widest_character * len(codes), np.uint8),
        np.zeros(len(spans) + 1, np.int32),
        np.empty_like(spans),
        np.zeros_like(first_tokens),
    )
    n_words = _gather(codes, spans, kinds, first_tokens, origins, *batch)
    return TokenBatch(
        batch.text[: batch.word_bounds[n_words]].copy(),
        batch.word_bounds[: n_words + 1],
        batch.offsets[:n_words],
        batch.sentence_bounds,
    )


@kernel
def _gather(
    codes: NDArray[np.uint32],
    spans: Spans,
    kinds: stops.Kinds,
    first_tokens: NDArray[np.int32],
    origins: NDArray[np.int32],
    text: NDArray[np.uint8],
    word_bounds: NDArray[np.int32],
    offsets: NDArray[np.int32],
    sentence_bounds: NDArray[np.int32],
) -> int:
    """Write the words as UTF-8. An abbreviation takes its stop, unless that ends the sentence."""
    n_words = size = 0
    for sentence in range(len(first_tokens) - 1):
        first, stop = first_tokens[sentence], first_tokens[sentence + 1]
        final = stop - 1
        while final > first and kinds[final] == stops.CLOSER:
            final -= 1
        for token in range(first, stop):
            start, end = spans[token, 0], spans[token, 1]
            extends_word = token > first and (
                kinds[token] == stops.JOINED or (kinds[token] >= stops.ABBREVIATION_STOP and token != final)
            )
            if not extends_word:
                offsets[n_words, 0] = start - origins[sentence]
                n_words += 1
            for i in range(start, end):
                code = int(codes[i])
                if code < 0x80:
                    text[size] = code
                    size += 1
                else:
                    trailing = 1 if code < 0x800 else 2 if code < 0x10000 else 3
                    text[size] = ((0xFF80 >> trailing) & 0xFF) | (code >> 6 * trailing)
                    for k in range(1, trailing + 1):
                        text[size + k] = 0x80 | ((code >> 6 * (trailing - k)) & 0x3F)
                    size += trailing + 1
            offsets[n_words - 1, 1] = end - origins[sentence]
            word_bounds[n_words] = size
        sentence_bounds[sentence + 1] = n_words
    return n_words

"""Cutting a request into pieces of about equal work."""

import pickle
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.decoders.options import Constraints
from ccgparse.engine.messages import Pack, Piece
from ccgparse.pipeline.options import CHARACTERS_PER_WORD, Output, Source
from ccgparse.text.batch import TokenBatch

# A piece of fewer words is quick: it waits neither for larger ones in its slice nor for the tagger process.
QUICK_WORDS = 128
_BYTES_PER_EXTRA_WORD = 64  # long words take time and room to write, and do so for each parse


def as_records(records: list[bytes], first: int) -> list[bytes]:
    """The `Pack` that leaves records as they are."""
    return records


def piece_of(source: Source, output: Output, pack: Pack = as_records, first: int = 0) -> Piece:
    return Piece(source, output, pack, first, len(source.items), source.estimated_words() * output.effort)


def cut_items(piece: Piece, words: int) -> list[Piece]:
    """In the front end, by the size of each item. Running text must be so short that it stays whole."""
    source = piece.content
    assert isinstance(source, Source)
    if piece.words <= words:
        return [piece]
    sizes = source.sizes()
    lengths = sizes if source.kind == "tokens" else sizes / CHARACTERS_PER_WORD
    return [
        Piece(source.part(start, stop), piece.output, piece.pack, piece.first + start, stop - start, work)
        for start, stop, work in _spans(lengths, piece.output, words)
    ]


def cut_batch(
    piece: Piece, batch: TokenBatch, constraints: Sequence[Constraints | None], words: int
) -> list[Piece]:
    """In a worker, which has tokenised the piece and checked its constraints."""
    return [
        Piece(
            pickle.dumps((batch.slice(start, stop), constraints[start:stop])),
            piece.output,
            piece.pack,
            piece.first + start,
            stop - start,
            work,
        )
        for start, stop, work in _spans(batch.lengths, piece.output, words)
    ]


def sentences_to_begin(piece: Piece, batch: TokenBatch) -> int:
    """All, unless its words, now that they are known, are far more work than was estimated. One at least."""
    words = 2 * piece.words + QUICK_WORDS
    effort, each_byte = piece.output.effort, piece.output.nbest / _BYTES_PER_EXTRA_WORD
    if batch.n_words * effort + len(batch.text) * each_byte <= words:
        return batch.n_sentences
    ends = batch.sentence_bounds[1:]
    return max(int(np.searchsorted(ends * effort + batch.word_bounds[ends] * each_byte, words)), 1)


def rest_of(
    piece: Piece, batch: TokenBatch, constraints: Sequence[Constraints | None], done: int
) -> Piece | None:
    """What follows its first `done` sentences, with their share of its estimated work."""
    if not (count := batch.n_sentences - done):
        return None
    rest = batch.slice(done, batch.n_sentences)
    words = piece.words * (rest.n_words + count) // (batch.n_words + batch.n_sentences)
    content = pickle.dumps((rest, constraints[done:]))
    return Piece(content, piece.output, piece.pack, piece.first + done, count, max(words, 1))


def halves(piece: Piece) -> list[Piece]:
    """Nothing if it is one item, or already tokenised."""
    source = piece.content
    if not isinstance(source, Source) or not (half := len(source.items) // 2):
        return []
    spans = (0, half), (half, len(source.items))
    return [piece_of(source.part(*span), piece.output, piece.pack, piece.first + span[0]) for span in spans]


def _spans(lengths: NDArray[np.number], output: Output, words: int) -> Iterable[tuple[int, int, int]]:
    """Each piece's first sentence, the one after its last, and its work. 1 word gives single sentences."""
    work_before = np.append(0, np.cumsum(lengths + 1) * output.effort).astype(np.int64)
    count = max(-(-work_before[-1] // words), 1)  # so that the last piece is not tiny
    starts = np.flatnonzero(np.diff(work_before[:-1] * count // max(work_before[-1], 1), prepend=-1))
    stops = np.append(starts, len(lengths))[1:]
    work = work_before[stops] - work_before[starts]
    return zip(starts.tolist(), stops.tolist(), work.tolist(), strict=True)

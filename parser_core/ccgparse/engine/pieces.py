"""Cutting tokenised input into pieces, and putting their records back in order."""

import pickle
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from ccgparse.decoders.options import Constraints
from ccgparse.engine.buckets import BUCKET_WIDTH
from ccgparse.engine.messages import Divided, Piece
from ccgparse.pipeline.options import Output, Source
from ccgparse.text.batch import TokenBatch

MIN_PIECE_WORDS = 128
MAX_PIECE_WORDS = 2048
_LAST_BUCKET = 25


def seal(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def bucket_of(lengths: NDArray[np.int32]) -> NDArray[np.int32]:
    """Bucket 0 holds sentences of up to 10 words, bucket 1 of 11 to 20; the last holds all over 250."""
    return np.clip((lengths - 1) // BUCKET_WIDTH, 0, _LAST_BUCKET)


def divide(
    batch: TokenBatch, output: Output, workers: int, constraints: Sequence[Constraints | None] = ()
) -> Divided:
    """Sort by length and cut within buckets, into enough pieces to occupy all workers.

    The longest go first, so that a request does not end with one worker on its slowest sentences.
    """
    order = np.argsort(-batch.lengths, kind="stable")
    batch = batch.take(order)
    buckets = bucket_of(batch.lengths)
    constraints = [constraints[i] for i in order] if constraints else ()
    words_before = (batch.sentence_bounds + np.arange(batch.n_sentences + 1)) * output.effort
    piece_words = np.clip(words_before[-1] // (2 * workers), MIN_PIECE_WORDS, MAX_PIECE_WORDS)
    starts = np.diff(buckets, prepend=-1) | np.diff(words_before[:-1] // piece_words, prepend=-1)
    pieces = [
        Piece(
            seal(batch.slice(start, stop)),
            output,
            int(buckets[start]),
            stop - start,
            int(words_before[stop] - words_before[start]),
            constraints=_seal_if_any(constraints[start:stop]),
        )
        for start, stop in pairwise([*np.flatnonzero(starts).tolist(), batch.n_sentences])
    ]
    return Divided(pieces, np.argsort(order))


def whole_piece(source: Source, output: Output, words: int) -> Piece:
    """A small source as one piece, in the bucket of its estimated sentence length."""
    sentences = len(source.items)
    return Piece(source, output, words // sentences // BUCKET_WIDTH, sentences, words * output.effort)


def single_sentences(piece: Piece) -> list[Piece]:
    assert isinstance(piece.content, bytes)
    batch: TokenBatch = pickle.loads(piece.content)
    constraints = pickle.loads(piece.constraints) if piece.constraints else ()
    return [
        Piece(
            seal(batch.slice(i, i + 1)),
            piece.output,
            piece.bucket,
            1,
            (length + 1) * piece.output.effort,
            constraints=_seal_if_any(constraints[i : i + 1]),
        )
        for i, length in enumerate(batch.lengths.tolist())
    ]


def _seal_if_any(constraints: Sequence[Constraints | None]) -> bytes | None:
    return seal(constraints) if any(constraints) else None


def in_input_order(records: Iterable[list[bytes]], rank: NDArray[np.intp]) -> list[bytes]:
    return np.fromiter(chain.from_iterable(records), object, len(rank))[rank].tolist()

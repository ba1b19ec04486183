"""A batch of tokenised sentences, held as a few flat arrays."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ccgparse.base.errors import InputError

# Bounds are 32-bit.
MAX_TEXT_BYTES = 2**31 - 1


class TokenBatch(NamedTuple):
    """Sentences as columns. Words are numbered through the whole batch."""

    text: NDArray[np.uint8]  # the words' UTF-8 end to end, as the user wrote them
    word_bounds: NDArray[np.int32]  # word w is text[word_bounds[w] : word_bounds[w + 1]]
    offsets: NDArray[np.int32]  # [word, (start, end)] in code points; -1 for given tokens
    sentence_bounds: NDArray[np.int32]  # sentence s starts at word sentence_bounds[s]

    @property
    def n_sentences(self) -> int:
        return len(self.sentence_bounds) - 1

    @property
    def n_words(self) -> int:
        return len(self.word_bounds) - 1

    @property
    def lengths(self) -> NDArray[np.int32]:
        """The number of words in each sentence."""
        return self.sentence_bounds[1:] - self.sentence_bounds[:-1]

    def words(self, sentence: int) -> list[str]:
        first, last = self.sentence_bounds[sentence], self.sentence_bounds[sentence + 1]
        bounds = self.word_bounds[first : last + 1]
        data = self.text[bounds[0] : bounds[-1]].tobytes()
        return [data[start:end].decode() for start, end in pairwise((bounds - bounds[0]).tolist())]

    def all_words(self) -> list[str]:
        # UTF-8 never uses the byte that parts them.
        parted = np.insert(self.text, self.word_bounds[1:], 0xFF).tobytes()
        return parted.decode(errors="surrogateescape").split("\udcff")[:-1]

    def words_of(self, sentences: ArrayLike) -> NDArray[np.intp]:
        """The numbers of these sentences' words, in the order that `take` gives them."""
        chosen = np.asarray(sentences, dtype=np.intp)
        return ranges(self.sentence_bounds[:-1][chosen], self.sentence_bounds[1:][chosen])

    def take(self, indices: ArrayLike) -> "TokenBatch":
        """A new batch of the given sentences, in the given order."""
        chosen = np.asarray(indices, dtype=np.intp)
        first, last = self.sentence_bounds[:-1][chosen], self.sentence_bounds[1:][chosen]
        words = ranges(first, last)
        return TokenBatch(
            self.text[ranges(self.word_bounds[first], self.word_bounds[last])],
            bounds_of(self.word_bounds[words + 1] - self.word_bounds[words]),
            self.offsets.take(words, axis=0),
            bounds_of(last - first),
        )

    def slice(self, start: int, stop: int) -> "TokenBatch":
        """Sentences start to stop, sharing this batch's text and offsets."""
        sentences = self.sentence_bounds[start : stop + 1]
        words = self.word_bounds[sentences[0] : sentences[-1] + 1]
        return TokenBatch(
            self.text[words[0] : words[-1]],
            words - words[0],
            self.offsets[sentences[0] : sentences[-1]],
            sentences - sentences[0],
        )


def from_tokens(sentences: Sequence[Sequence[str]]) -> TokenBatch:
    """A batch of sentences that are already split into words."""
    words = list(chain.from_iterable(sentences))
    joined = "".join(words)
    text = encode(joined)
    word_bounds = bounds_of(np.fromiter(map(len, words), np.int32, len(words)))
    if len(text) != len(joined):
        character_starts = np.flatnonzero((text & 0xC0) != 0x80)
        word_bounds = np.append(character_starts, len(text))[word_bounds].astype(np.int32)
    return TokenBatch(
        text,
        word_bounds,
        np.full((len(words), 2), -1, np.int32),
        bounds_of(np.fromiter(map(len, sentences), np.int32, len(sentences))),
    )


def concatenate(batches: Sequence[TokenBatch]) -> TokenBatch:
    if len(batches) == 1:
        return batches[0]
    if not batches:
        return from_tokens([])
    return TokenBatch(
        np.concatenate([batch.text for batch in batches]),
        bounds_of(np.concatenate([np.diff(batch.word_bounds) for batch in batches])),
        np.concatenate([batch.offsets for batch in batches]),
        bounds_of(np.concatenate([batch.lengths for batch in batches])),
    )


def encode(text: str, encoding: str = "utf-8") -> NDArray[np.uint8]:
    """The text's bytes, as a writable array so that kernels see one array type."""
    try:
        data = bytearray(text, encoding)
    except UnicodeEncodeError as error:
        before = text[max(0, error.start - 20) : error.start].rpartition("\0")[2]
        raise InputError(
            f"the text is not valid Unicode: it has a lone surrogate, "
            f"U+{ord(text[error.start]):04X}, after {before!r}"
        ) from None
    if len(data) > MAX_TEXT_BYTES:
        raise InputError("the text is too large for one call: pass it in parts")
    return np.frombuffer(data, np.uint8)


def bounds_of(lengths: ArrayLike) -> NDArray[np.int32]:
    """Where each of several runs starts when they are laid end to end, and where the last ends."""
    sizes = np.asarray(lengths, dtype=np.int32)
    bounds = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def ranges(starts: NDArray[np.int32], stops: NDArray[np.int32]) -> NDArray[np.intp]:
    """The numbers from each start up to its stop, end to end."""
    lengths = stops - starts
    bounds = bounds_of(lengths)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)

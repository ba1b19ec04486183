"""What all formats share: the writer's interface and the records that it returns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ccgparse.search.results import ParseBatch
from ccgparse.tagger.beam import Beam
from ccgparse.text.batch import TokenBatch

UNKNOWN_POS = "X"


class Records(NamedTuple):
    """One record a sentence, end to end. A record does not depend on its position."""

    data: bytes
    bounds: NDArray[np.int64]

    def split(self) -> list[bytes]:
        return [self.data[start:end] for start, end in pairwise(self.bounds.tolist())]


class Writer(Protocol):
    @property
    def needs_pos(self) -> bool:
        """Whether `write` reads `beam.pos`."""

    def write(self, batch: TokenBatch, beam: Beam, parses: ParseBatch) -> Records: ...


def records_of(records: Iterable[bytes]) -> Records:
    parts = list(records)
    return Records(b"".join(parts), np.cumsum([0, *map(len, parts)], dtype=np.int64))


def tagged_words(
    batch: TokenBatch, beam: Beam, parses: ParseBatch, sentence: int, pos_tags: Sequence[str]
) -> Iterator[tuple[str, str, int]]:
    """Each word with its POS tag and category, for formats whose columns end at white space."""
    own = slice(batch.sentence_bounds[sentence], batch.sentence_bounds[sentence + 1])
    words = ["_".join(word.split()) or "_" for word in batch.words(sentence)]
    pos = [pos_tags[tag] for tag in beam.pos[own].tolist()] if pos_tags else [UNKNOWN_POS] * len(words)
    return zip(words, pos, parses.categories[own].tolist(), strict=True)

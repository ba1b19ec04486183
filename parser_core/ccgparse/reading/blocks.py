"""Gathers records into blocks for the engine, and traces each sentence back to its record."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ccgparse.corpus.records import PARAGRAPH_BREAK, Record, Reject
from ccgparse.pipeline.options import Source
from ccgparse.pipeline.reading import safe_cut
from ccgparse.pipeline.tokenising import tokenise

# Counted for each record, so that a block of blank lines or of rejects is no larger than any other.
_RECORD_COST = 16


class RecordBlock(NamedTuple):
    """Records that no sentence runs out of, and those rejected among them."""

    records: list[Record]
    rejects: list[Reject]

    def size(self) -> int:
        return sum(map(_cost, self.records)) + sum(map(_cost, self.rejects))


class Traced(NamedTuple):
    """A block as the engine takes it. Its sentence i starts in `block.records[origins[i]]`."""

    block: RecordBlock
    source: Source
    origins: list[int]
    words: int


def _cost(item: Record | Reject) -> int:
    return _RECORD_COST + len(item.reason if isinstance(item, Reject) else item.text)


def gather(items: Iterable[Record | Reject], size: int, *, running: bool) -> Iterator[RecordBlock]:
    """Blocks of about `size` characters. The last may be empty, so there is always one."""
    records: list[Record] = []
    rejects: list[Reject] = []
    room = size
    for item in items:
        if room <= 0:
            ready, records = _cut(records) if running else (records, [])
            if ready or rejects:
                yield RecordBlock(ready, rejects)
            rejects, room = [], size
        if isinstance(item, Record):
            records.append(item)
        else:
            rejects.append(item)
            if running:  # or a sentence would be made of the lines on either side
                records.append(PARAGRAPH_BREAK)
        room -= _cost(item)
    yield RecordBlock(records, rejects)


def _cut(records: list[Record]) -> tuple[list[Record], list[Record]]:
    """Part running text at a late sentence break, which may lie inside a record."""
    left = safe_cut("".join(record.text for record in records))
    for i, record in enumerate(records):
        if left == 0:
            return records[:i], records[i:]
        if left < len(record.text):
            head = record._replace(text=record.text[:left])
            tail = record._replace(text=record.text[left:], start=record.start + left)
            return [*records[:i], head], [tail, *records[i + 1 :]]
        left -= len(record.text)
    return records, []


def trace(block: RecordBlock, input: str) -> Traced:
    """Running text goes to the engine as one string, so that short documents share its batches."""
    texts = [record.text for record in block.records]
    if input != "text":
        source = Source("spaced" if input == "tokens" else "sentences", texts)
        return Traced(block, source, list(range(len(texts))), tokenise(source).n_words)
    source = Source("text", ["".join(texts)])
    batch = tokenise(source)
    bounds = np.cumsum([0, *map(len, texts)])
    origins = np.searchsorted(bounds, batch.offsets[batch.sentence_bounds[:-1], 0], "right") - 1
    shifts = np.array([record.start for record in block.records], np.int64) - bounds[:-1]
    # The engine adds `offset` to its [word, 2] array, so a column moves each word into its own record.
    column = np.repeat(shifts[origins], batch.lengths).astype(np.int32)[:, None]
    return Traced(block, source._replace(offset=column), origins.tolist(), batch.n_words)

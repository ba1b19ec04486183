"""Gathers records into blocks for the engine, and traces each sentence back to its record."""

from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import numpy as np

from ccgparse.pipeline.options import Source
from ccgparse.pipeline.tokenising import tokenise
from ccgparse.reading.file_reader import FileReader
from ccgparse.reading.options import Reading
from ccgparse.reading.paragraphs import safe_cut, whole_paragraphs
from ccgparse.reading.records import PARAGRAPH_BREAK, Item, Record, Reject
from ccgparse.text.options import Splitting

BLOCK_SIZE = 1 << 16  # characters
# Counted for each record, so that a block of blank lines or of rejects is no larger than any other.
_RECORD_COST = 16


class RecordBlock(NamedTuple):
    """Records that no sentence runs out of, and those rejected among them."""

    records: list[Record]
    rejects: list[Reject]

    def size(self) -> int:
        return sum(map(_cost, self.records)) + sum(map(_cost, self.rejects))

    def records_begun(self) -> int:
        return sum(1 for record in self.records if record.line and not record.start)


class Traced(NamedTuple):
    """A block as the engine takes it. Its sentence i starts in `origins[i]`."""

    block: RecordBlock
    source: Source
    origins: list[Record]
    words: int


def _cost(item: Record | Reject) -> int:
    return _RECORD_COST + len(item.reason if isinstance(item, Reject) else item.text)


def read_items(
    file: IO[bytes], name: str, type: str, reading: Reading, longest: int | None = None
) -> Iterable[Item]:
    items = FileReader(file, name, type, reading, longest)
    is_wrapped = type == reading.input == "text" and not reading.splitting.line_breaks
    return whole_paragraphs(items) if is_wrapped else items


def gather(items: Iterable[Item], size: int, reading: Reading) -> Iterator[RecordBlock | None]:
    """Blocks of about `size` characters. The last may be empty, so there is always one.

    A None is passed on, after all that is ready.
    """
    records: list[Record] = []
    rejects: list[Reject] = []
    room, running = size, reading.input == "text"
    for item in items:
        if room <= 0 or item is None:
            ready, records = _cut(records, reading.splitting) if running else (records, [])
            if ready or rejects:
                yield RecordBlock(ready, rejects)
            rejects, room = [], size
        if item is None:
            yield None
            continue
        if isinstance(item, Record):
            records.append(item)
        else:
            rejects.append(item)
            if running:  # or a sentence would be made of the lines on either side
                records.append(PARAGRAPH_BREAK)
        room -= _cost(item)
    yield RecordBlock(records, rejects)


def _cut(records: list[Record], splitting: Splitting) -> tuple[list[Record], list[Record]]:
    """Part running text at a late sentence break, which may lie inside a record."""
    left = safe_cut("".join(record.text for record in records), splitting)
    for i, record in enumerate(records):
        if left == 0:
            return records[:i], records[i:]
        if left < len(record.text):
            head = record._replace(text=record.text[:left])
            tail = record._replace(text=record.text[left:], start=record.start + left)
            return [*records[:i], head], [tail, *records[i + 1 :]]
        left -= len(record.text)
    return records, []


def source_of(block: RecordBlock, reading: Reading) -> Source:
    """Running text goes to the engine as one string, so that short documents share its batches."""
    texts = [record.text for record in block.records]
    if reading.input == "text":
        return Source("text", ["".join(texts)], splitting=reading.splitting)
    if any(record.words for record in block.records):
        return Source("tokens", [record.words or record.text.split() for record in block.records])
    return Source("spaced" if reading.input == "tokens" else "sentences", texts, splitting=reading.splitting)


def trace(block: RecordBlock, reading: Reading) -> Traced:
    source = source_of(block, reading)
    batch = tokenise(source)
    if source.kind != "text":
        return Traced(block, source, block.records, batch.n_words)
    bounds = np.cumsum([0, *(len(record.text) for record in block.records)])
    origins = np.searchsorted(bounds, batch.offsets[batch.sentence_bounds[:-1], 0], "right") - 1
    shifts = np.array([record.start for record in block.records], np.int64) - bounds[:-1]
    # The engine adds `offset` to its [word, 2] array, so a column moves each word into its own record.
    column = np.repeat(shifts[origins], batch.lengths).astype(np.int32)[:, None]
    records = [block.records[i] for i in origins.tolist()]
    return Traced(block, source._replace(offset=column), records, batch.n_words)

"""What a corpus job is, and how its input falls into shards. The same job always gives the same shards."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ccgparse.base.errors import InputError
from ccgparse.corpus.inputs import InputFile
from ccgparse.pipeline.options import Output
from ccgparse.reading.blocks import BLOCK_SIZE, RecordBlock, gather, read_items
from ccgparse.reading.options import Reading
from ccgparse.reading.records import PARAGRAPH_BREAK, Item, Record


@dataclass(frozen=True, kw_only=True)
class CorpusJob:
    """All that is needed to make any shard, on any machine that sees the same paths."""

    directory: Path
    reading: Reading
    output: Output
    parquet: bool
    shard_size: int
    arithmetic: str | None = None  # None on a GPU, whose scores depend a little on the batch anyway


@dataclass(frozen=True, eq=False)
class Shard:
    name: str
    blocks: list[RecordBlock]  # at least one
    input_bytes: int  # its share of the files on disk, for the progress line
    is_last: bool  # of its group of files


def shard_name(group: int, number: int) -> str:
    return f"part-{group:06}-{number:06}"


def read_shards(
    job: CorpusJob, group: int, files: Sequence[InputFile], skip: Container[str]
) -> Iterator[Shard]:
    """A group's shards. Those to skip are read too, since only that finds where the next begins."""
    return (shard for shard in _GroupReader(job, files).shards(group) if shard.name not in skip)


class _GroupReader:
    def __init__(self, job: CorpusJob, files: Sequence[InputFile]) -> None:
        self._job = job
        self._files = files
        self._bytes_before = 0
        self._open: IO[bytes] | None = None

    def shards(self, group: int) -> Iterator[Shard]:
        blocks: list[RecordBlock] = []
        number = size = counted = position = 0
        for block in gather(self._items(), min(BLOCK_SIZE, self._job.shard_size), self._job.reading):
            assert block  # only a pipe pauses
            if size >= self._job.shard_size:
                yield Shard(shard_name(group, number), blocks, position - counted, is_last=False)
                blocks, number, size, counted = [], number + 1, 0, position
            blocks.append(block)
            size += block.size()
            position = self._bytes_before + (self._open.tell() if self._open and not self._open.closed else 0)
        total = sum(file.size for file in self._files)
        yield Shard(shard_name(group, number), blocks, total - counted, is_last=True)

    def _items(self) -> Iterator[Item]:
        for file in self._files:
            with file.path.open("rb") as self._open:
                yield from read_items(self._open, file.name, file.type, self._job.reading)
            self._bytes_before += file.size
            if self._job.reading.input == "text":
                yield PARAGRAPH_BREAK


def check_readable(files: Sequence[InputFile], reading: Reading) -> None:
    """Refuse input with no good record, which means a wrong option and not a bad line."""
    first = None
    for file in files:
        with file.path.open("rb") as opened:
            for item in read_items(opened, file.name, file.type, reading):
                if not isinstance(item, Record):
                    first = first or item
                elif not item.text.isspace():
                    return
    if first:
        raise InputError(f"no record can be read. {first.file}, line {first.line}: {first.reason}")

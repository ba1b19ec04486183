"""What a corpus job is, and how its input falls into shards. The same job always gives the same shards."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.corpus.blocks import RecordBlock, gather
from ccgparse.corpus.inputs import InputFile
from ccgparse.corpus.records import PARAGRAPH_BREAK, FileReader, Reading, Record, Reject
from ccgparse.pipeline.options import Output
from ccgparse.pipeline.reading import BLOCK_BYTES


@dataclass(frozen=True, kw_only=True)
class CorpusJob:
    """All that is needed to make any shard, on any machine that sees the same paths."""

    directory: Path
    reading: Reading
    output: Output
    parquet: bool
    shard_size: int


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
        self._running = job.reading.input == "text"
        self._reader = FileReader(files[0], job.reading)
        self._bytes_before = 0

    def shards(self, group: int) -> Iterator[Shard]:
        blocks: list[RecordBlock] = []
        number = size = counted = position = 0
        for block in gather(self._items(), min(BLOCK_BYTES, self._job.shard_size), running=self._running):
            if size >= self._job.shard_size:
                yield Shard(shard_name(group, number), blocks, position - counted, is_last=False)
                blocks, number, size, counted = [], number + 1, 0, position
            blocks.append(block)
            size += block.size()
            position = self._bytes_before + self._reader.position
        total = sum(file.size for file in self._files)
        yield Shard(shard_name(group, number), blocks, total - counted, is_last=True)

    def _items(self) -> Iterator[Record | Reject]:
        for file in self._files:
            self._bytes_before += self._reader.position
            self._reader = FileReader(file, self._job.reading)
            yield from self._reader
            if self._running:
                yield PARAGRAPH_BREAK


def check_readable(files: Sequence[InputFile], reading: Reading) -> None:
    """Refuse input with no good record, which means a wrong option and not a bad line."""
    first = None
    for file in files:
        for item in FileReader(file, reading):
            if isinstance(item, Record):
                return
            first = first or item
    if first:
        raise InputError(f"no record can be read. {first.file}, line {first.line}: {first.reason}")

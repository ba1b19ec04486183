"""One file as a stream of sources, for a caller that stops at the first fault."""

from collections.abc import Iterable, Iterator
from typing import IO

from ccgparse.base.errors import InputError
from ccgparse.pipeline.options import Source
from ccgparse.reading.blocks import gather, read_items, source_of, trace
from ccgparse.reading.options import Reading
from ccgparse.reading.records import MAX_RUNNING_LINE, Item, Record, Reject


def read_sources(
    file: IO[bytes], name: str, type: str, reading: Reading, size: int
) -> Iterator[tuple[Source | None, list[Record] | None]]:
    """Sources of about `size` characters, and None whenever a pipe pauses: the time to print results.

    With each comes the record in which each of its sentences starts, or None for a text file.
    Offsets in running text count from the start of a text file, or of a record.
    """
    faults: list[Reject] = []
    offset = 0
    for block in gather(
        _until_fault(read_items(file, name, type, reading, MAX_RUNNING_LINE), faults), size, reading
    ):
        if block is None:
            yield None, None
        elif block.records and reading.input == "text" and type != "text":
            traced = trace(block, reading)
            yield traced.source, traced.origins
        elif block.records:
            source = source_of(block, reading)
            if source.kind == "text":
                source, offset = source._replace(offset=offset), offset + len(source.items[0])
            if offset > MAX_RUNNING_LINE:
                raise InputError(
                    f"{name} has more than {MAX_RUNNING_LINE:,} characters: split it, or use --input lines"
                )
            yield source, None if type == "text" else block.records
    for fault in faults:
        raise InputError(f"cannot read {name}, line {fault.line}: {fault.reason}")


def _until_fault(items: Iterable[Item], faults: list[Reject]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Reject):
            faults.append(item)
            return
        yield item

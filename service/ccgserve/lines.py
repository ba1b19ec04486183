"""Cuts a body into lines as it arrives, holding no more than one line's limit."""

import re
from collections.abc import AsyncGenerator, AsyncIterable

_SPACE = re.compile(rb"\s*")


async def read_lines(
    chunks: AsyncIterable[bytes], limit: int
) -> AsyncGenerator[tuple[bytes | None, int], None]:
    """Each line without its newline, or None for one of more than `limit` bytes, and the lines that it spans.

    Blank lines that follow in the same chunk are part of its span, so that they cost no Python each.
    """
    line = bytearray()
    async for chunk in chunks:
        start = 0
        while (end := chunk.find(b"\n", start)) >= 0:
            line += chunk[start:end]
            start = chunk.rindex(b"\n", end, _SPACE.match(chunk, end).end()) + 1  # type: ignore[union-attr]
            yield bytes(line) if len(line) <= limit else None, chunk.count(b"\n", end, start)
            line.clear()
        if len(line) <= limit:
            line += chunk[start:]
    if line:
        yield bytes(line) if len(line) <= limit else None, 1

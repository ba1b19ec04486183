"""Cuts a body into lines as it arrives, holding no more than one line's limit."""

from collections.abc import AsyncGenerator, AsyncIterable


async def read_lines(chunks: AsyncIterable[bytes], limit: int) -> AsyncGenerator[bytes | None, None]:
    """Each line without its newline, or None for one of more than `limit` bytes."""
    start = bytearray()
    async for chunk in chunks:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield bytes(start) + end if len(start) + len(end) <= limit else None
            start.clear()
        if len(start) <= limit:
            start += rest
    if start:
        yield bytes(start) if len(start) <= limit else None

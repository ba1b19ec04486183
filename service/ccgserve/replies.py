"""Puts a reply together from its chunks."""

import asyncio
import re
import struct
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from isal import isal_zlib
from starlette.responses import Response

from ccgparse.engine.core import Engine
from ccgparse.engine.queue import Flow
from ccgparse.formats import FORMATS
from ccgparse.pipeline.options import Output, Source
from ccgserve.chunks import MIN_GZIP_BYTES, Chunk, Chunker, Deflated, deflate

_ZERO_WEIGHT = re.compile(r"q=0(\.0*)?")
# RFC 1952: deflate, with no name, time or system. And RFC 1951's last block, empty.
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
_LAST_BLOCK = b"\x03\0"


async def parsed_chunks(
    engine: Engine, source: Source, output: Output, chunker: Chunker, members: bytes, flow: Flow | None = None
) -> list[Chunk]:
    """The whole answer. Where that is a JSON object, it begins with `members`."""
    format = FORMATS[output.format]
    if format.assemble:  # needs all the records, and does work for each that others should not wait for
        chunks = [await asyncio.to_thread(chunker, await engine.parse(source, output, flow), 0)]
    else:
        chunks = await engine.parse_packed(source, output, chunker, flow)
    if output.format == "json":
        return [b'{%b,"sentences":[' % members, *chunks, b"]}\n"]
    chunks = [chunker.text(format.preface), *chunks, chunker.text(format.ending)]
    return [b'{%b,"output":"' % members, *chunks, b'"}\n'] if chunker.in_line else chunks


@lru_cache(64)
def accepts_gzip(accept_encoding: str) -> bool:
    codings = (item.partition(";") for item in accept_encoding.lower().replace(" ", "").split(","))
    wanted = {name: not _ZERO_WEIGHT.fullmatch(weight) for name, _, weight in codings}
    return wanted.get("gzip", wanted.get("*", False))


class Gzip:
    """One gzip stream. It compresses only the chunks that were too small for a worker to."""

    def __init__(self) -> None:
        self._header = _GZIP_HEADER
        self._crc = self._size = 0

    def encode(self, chunks: Iterable[Chunk], *, last: bool) -> bytes:
        """All of `chunks` can be decoded from what has been returned so far."""
        parts, self._header = [self._header], b""
        for _, alike in groupby(chunks, type):
            run = [*alike]
            for chunk in run if isinstance(run[0], Deflated) else [deflate(plain(run))]:
                assert isinstance(chunk, Deflated)
                parts.append(chunk.data)
                self._crc = isal_zlib.crc32_combine(self._crc, chunk.crc, chunk.size)
                self._size += chunk.size
        if last:
            parts += _LAST_BLOCK, struct.pack("<II", self._crc, self._size % 2**32)
        return b"".join(parts)


def plain(chunks: Iterable[Chunk]) -> bytes:
    """Chunks of which none is compressed."""
    return b"".join(chunks)  # type: ignore[arg-type]


def whole_reply(chunks: list[Chunk], chunker: Chunker) -> Response:
    media_type = "application/json" if chunker.format == "json" else FORMATS[chunker.format].media_type
    size = sum(chunk.size if isinstance(chunk, Deflated) else len(chunk) for chunk in chunks)
    if not chunker.gzip or size < MIN_GZIP_BYTES:
        return Response(plain(chunks), media_type=media_type)
    headers = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(Gzip().encode(chunks, last=True), 200, headers, media_type)

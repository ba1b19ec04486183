"""A request's body as its headers declare it: inflated, and in UTF-8."""

import asyncio
import codecs
import zlib
from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import aclosing, suppress
from email.message import Message
from functools import lru_cache

from starlette.requests import Request

from ccgserve.errors import Refusal, idle, invalid, too_large

# Python has these as text encodings, but they are no character sets. Some take quadratic time.
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape", "utf-7"}
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_INFLATED_BYTES = 1 << 18  # at a time

Chunks = AsyncGenerator[bytes, None]


class Body:
    def __init__(self, request: Request) -> None:
        """Refuses a coding or a character set that it does not know."""
        self._request = request
        self._charset = _charset_of(request.headers.get("content-type", ""))
        coding = request.headers.get("content-encoding", "").strip().lower()
        if coding not in ("", "identity", "gzip", "x-gzip"):
            raise _unsupported("Content-Encoding", "should be gzip, or left out")
        self._is_gzip = coding.endswith("gzip")

    def decoded(self, chunks: Chunks) -> Chunks:
        """As they arrive, with no limit."""
        return self._in_utf8(self._inflated(chunks))

    async def read(self, limit: int, idle_seconds: float) -> bytes:
        """The limit holds as it was sent, and once it is inflated."""
        if int(self._request.headers.get("content-length", 0)) > limit:
            raise too_large("body", limit)
        chunks = _within(_unless_idle(self._request.stream(), idle_seconds), limit)
        if self._is_gzip:
            chunks = _within(self._inflated(chunks), limit)
        async with aclosing(self._in_utf8(chunks)) as decoded:
            return b"".join([chunk async for chunk in decoded])

    def _inflated(self, chunks: Chunks) -> Chunks:
        return _inflate(chunks) if self._is_gzip else chunks

    def _in_utf8(self, chunks: Chunks) -> Chunks:
        return chunks if self._charset == "utf-8" else _transcode(chunks, self._charset)


def _unsupported(header: str, message: str) -> Refusal:
    return Refusal(415, "unsupported_media_type", f"{header}: {message}", header)


@lru_cache(64)
def _charset_of(content_type: str) -> str:
    headers = Message()
    headers["Content-Type"] = content_type[:200]
    with suppress(LookupError, ValueError):
        name = codecs.lookup(headers.get_content_charset() or "utf-8").name
        if name not in _NOT_CHARSETS:
            "a".encode(name)  # fails for a codec that is not for text, such as zlib
            return name
    raise _unsupported("Content-Type", "its charset is not a known one")


async def _unless_idle(chunks: Chunks, seconds: float) -> Chunks:
    while True:
        try:
            async with asyncio.timeout(seconds):
                chunk = await anext(chunks)
        except TimeoutError:
            raise idle(seconds) from None
        if not chunk:  # Starlette ends a body so
            return
        yield chunk


async def _within(chunks: AsyncIterable[bytes], limit: int) -> Chunks:
    size = 0
    async for chunk in chunks:
        if (size := size + len(chunk)) > limit:
            raise too_large("body", limit)
        yield chunk


async def _inflate(chunks: AsyncIterable[bytes]) -> Chunks:
    """A little at a time, so that a body that swells holds neither memory nor the event loop."""
    member = zlib.decompressobj(_GZIP_WINDOW)
    async for chunk in chunks:
        has_more = bool(chunk)
        while has_more:
            if member.eof:  # files that were compressed apart may be joined
                member = zlib.decompressobj(_GZIP_WINDOW)
            try:
                plain = member.decompress(chunk, _INFLATED_BYTES)
            except zlib.error:
                raise invalid("body", "not gzip, as Content-Encoding says, or damaged") from None
            yield plain
            await asyncio.sleep(0)
            chunk = member.unused_data if member.eof else member.unconsumed_tail
            has_more = bool(chunk) or (len(plain) == _INFLATED_BYTES and not member.eof)
    if not member.eof:
        raise invalid("body", "its gzip data is cut short")


async def _transcode(chunks: AsyncIterable[bytes], charset: str) -> Chunks:
    decoder = codecs.getincrementaldecoder(charset)()
    try:
        async for chunk in chunks:
            yield decoder.decode(chunk).encode()
        yield decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        cause = getattr(error, "reason", error)
        raise invalid("body", f"not {charset}, as Content-Type says: {cause}") from None

"""Gzip for replies, of which the workers have compressed most."""

import re
import struct
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import Any

from isal import isal_zlib

from ccgserve.chunks import Chunk, Deflated, Plain, deflate

_ZERO_WEIGHT = re.compile(r"q=0(\.0*)?")
# RFC 1952: deflate, with no name, time or system. And RFC 1951's last block, empty.
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
_LAST_BLOCK = b"\x03\0"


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

    def encode(self, chunks: Iterable[Chunk], *, last: bool) -> list[Plain]:
        """All of `chunks` can be decoded from what has been returned so far."""
        parts: list[Plain] = [self._header]
        self._header = b""
        for _, alike in groupby(chunks, type):
            run: list[Any] = [*alike]
            for chunk in run if isinstance(run[0], Deflated) else [deflate(b"".join(run))]:
                parts.append(chunk.data)
                self._crc = isal_zlib.crc32_combine(self._crc, chunk.crc, chunk.size)
                self._size += chunk.size
        if last:
            parts += _LAST_BLOCK, struct.pack("<II", self._crc, self._size % 2**32)
        return parts

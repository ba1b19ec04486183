"""Parts of a reply, which the workers join and compress so that the front end only has to send them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import orjson
from isal import isal_zlib

from ccgparse.formats import FORMATS

# Less than this, such as one sentence, gains too little from compression of its own.
MIN_GZIP_BYTES = 4096


class Deflated(NamedTuple):
    """Deflate blocks that refer to nothing outside them and end on a byte, so any others may follow."""

    data: bytes
    crc: int  # of the plain bytes
    size: int  # likewise


Plain = bytes | memoryview
Chunk = Plain | Deflated


def size_of(chunks: Iterable[Chunk]) -> int:
    """The bytes that they hold."""
    return sum(len(chunk.data if isinstance(chunk, Deflated) else chunk) for chunk in chunks)


def deflate(plain: bytes) -> Deflated:
    stream = isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS)
    data = stream.compress(plain) + stream.flush(isal_zlib.Z_SYNC_FLUSH)
    return Deflated(data, isal_zlib.crc32(plain), len(plain))


def chunk_of(data: bytes, *, gzip: bool) -> Chunk:
    if len(data) < MIN_GZIP_BYTES:
        return data
    return deflate(data) if gzip else memoryview(data)  # a view reaches the front end uncopied


@dataclass(frozen=True)
class Chunker:
    """The engine's `Pack` for one reply, or with `in_line` for one line of a stream."""

    format: str
    gzip: bool
    in_line: bool = False

    def __call__(self, records: list[bytes], first: int) -> Chunk:
        return chunk_of(self.join(records, first), gzip=self.gzip)

    def join(self, records: list[bytes], first: int) -> bytes:
        if self.format != "json":
            return self._text(FORMATS[self.format].join(records, first + 1))
        # A record ends with a newline, and has no other.
        items = [record[:-1] for record in records] if self.in_line else records
        return b",".join([b"", *items] if first else items)

    def opening(self, members: bytes) -> bytes:
        """What stands before the records. A JSON object begins with `members`, which end in a comma."""
        if self.format == "json":
            return b'{%b"sentences":[' % members
        preface = self._text(FORMATS[self.format].preface)
        return b'{%b"output":"%b' % (members, preface) if self.in_line else preface

    def closing(self, members: bytes = b"") -> bytes:
        """What stands after them. `members` end a line that is cut short, and begin with a comma."""
        if self.format == "json":
            return b"]%b}\n" % members
        ending = self._text(FORMATS[self.format].ending)
        return b'%b"%b}\n' % (ending, members) if self.in_line else ending

    def _text(self, data: bytes) -> bytes:
        """In a line, a document stands inside a JSON string."""
        return orjson.dumps(data.decode())[1:-1] if self.in_line else data

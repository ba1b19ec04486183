"""Parts of a reply, which the workers join and compress so that the front end only has to send them."""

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


Chunk = bytes | memoryview | Deflated


def deflate(plain: bytes) -> Deflated:
    stream = isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS)
    data = stream.compress(plain) + stream.flush(isal_zlib.Z_SYNC_FLUSH)
    return Deflated(data, isal_zlib.crc32(plain), len(plain))


@dataclass(frozen=True)
class Chunker:
    """The engine's `Pack` for one reply, or with `in_line` for one line of a stream."""

    format: str
    gzip: bool
    in_line: bool = False

    def __call__(self, records: list[bytes], first: int) -> Chunk:
        if self.format == "json":
            # A record ends with a newline, and has no other.
            items = [record[:-1] for record in records] if self.in_line else records
            data = b",".join([b"", *items] if first else items)
        else:
            data = self.text(FORMATS[self.format].join(records, first + 1))
        if len(data) < MIN_GZIP_BYTES:
            return data
        return deflate(data) if self.gzip else memoryview(data)  # a view reaches the front end uncopied

    def text(self, data: bytes) -> bytes:
        """In a line, a document stands inside a JSON string."""
        return orjson.dumps(data.decode())[1:-1] if self.in_line else data

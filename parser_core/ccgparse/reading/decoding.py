"""From a file's bytes to lines of text, as they arrive."""

import codecs
import re
import select
from collections.abc import Iterable, Iterator
from typing import IO

from ccgparse.base.files import plain_stream

SURROGATE = re.compile("[\ud800-\udfff]")
_LONE_RETURN = re.compile(r"\r(?!\r?\n)")  # a CRLF that Windows has translated again is CR CR LF
_BLOCK_BYTES = 1 << 14
_PAUSE_SECONDS = 0.005
_MARK, _FIRST_MARK = "ccgparse.mark", 0xDC00


def _mark(error: UnicodeError) -> tuple[str, int]:
    """As `surrogateescape`, but also for the bytes below 128 that UTF-16 can fail on."""
    assert isinstance(error, UnicodeDecodeError)
    return chr(_FIRST_MARK + error.object[error.start]), error.end


codecs.register_error(_MARK, _mark)


def read_blocks(file: IO[bytes], name: str, encoding: str) -> Iterator[str | None]:
    """Text with its bad bytes marked for `encoding_fault`, and None whenever a pipe has nothing yet."""
    decoder, stream, prefix = (
        codecs.getincrementaldecoder(encoding)(_MARK),
        plain_stream(file, name),
        "\ufeff",
    )
    read = getattr(stream, "read1", stream.read)  # one read, so that a pause or damage withholds nothing
    while True:
        if not _has_bytes(file):
            yield None
        data = read(_BLOCK_BYTES) or b""
        if text := decoder.decode(data, final=not data):
            yield text.removeprefix(prefix)
            prefix = ""
        if not data:
            return


def _has_bytes(file: IO[bytes]) -> bool:
    try:
        return file.seekable() or bool(select.select([file], [], [], _PAUSE_SECONDS)[0])
    except (OSError, AttributeError):  # Windows can wait only on sockets
        return False


def with_line_feeds(blocks: Iterable[str | None]) -> Iterator[str | None]:
    """Turns each carriage return that ends a line by itself into a line feed, so no offset moves."""
    held = ""  # those that a line feed in the next block may follow
    for block in blocks:
        if block is not None:
            block = held + block
            stop = max(len(block.rstrip("\r")), len(block) - 2)
            block, held = _LONE_RETURN.sub("\n", block[:stop]), block[stop:]
        yield block
    yield "\n" * len(held)


def lines_of(blocks: Iterable[str | None], limit: int) -> Iterator[str | None]:
    """As `readline(limit)` gives them. Only a line feed ends a line."""
    held: list[str] = []
    room = limit
    for block in blocks:
        if block is None:
            yield None
            continue
        start = 0
        while (stop := block.find("\n", start, start + room) + 1 or start + room) <= len(block):
            yield "".join([*held, block[start:stop]]) if held else block[start:stop]
            held, room, start = [], limit, stop
        if start < len(block):
            held.append(block[start:])
            room -= len(block) - start
    if held:
        yield "".join(held)


def encoding_fault(line: str, encoding: str) -> str | None:
    if "\0" in line:
        cause = "it has a NUL byte, as UTF-16 and binary files do"
    elif not line.isascii() and (found := SURROGATE.search(line)):
        cause = f"it has the byte 0x{ord(found[0]) % 256:02X}"
        if found[0] == chr(_FIRST_MARK + 0xFF):
            cause += ", as UTF-16 does"
    else:
        return None
    return f"the line is not {encoding.upper()}: {cause}. --encoding can name another encoding"

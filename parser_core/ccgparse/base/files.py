"""Reading text: UTF-8 with or without a byte-order mark, plain or compressed."""

import bz2
import codecs
import gzip
import lzma
import select
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import RawIOBase, TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from ccgparse.base.errors import InputError

T = TypeVar("T")

ENCODING = "utf-8-sig"
OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)
_PAUSE_SECONDS = 0.005


def _decompressed(file: BinaryIO | RawIOBase, suffix: str) -> Any:
    return OPENERS[suffix](file) if suffix in OPENERS else file


@contextmanager
def _explaining_read_errors(name: Path | str) -> Iterator[None]:
    try:
        yield
    except READ_ERRORS as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error


def as_text(file: BinaryIO, suffix: str, errors: str = "strict", newline: str | None = None) -> TextIOWrapper:
    return TextIOWrapper(_decompressed(file, suffix), ENCODING, errors, newline)


def read_lines(path: Path) -> Iterator[str]:
    try:
        with _explaining_read_errors(path), path.open("rb") as file, as_text(file, path.suffix) as lines:
            yield from lines
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text") from error


def parse_lines(path: Path, parse: Callable[[str], T], skip: tuple[str, ...] = ()) -> Iterator[T]:
    """Parse each line that is not blank and has no prefix in `skip`; errors name the file and line."""
    for number, line in enumerate(read_lines(path), start=1):
        if (text := line.strip()) and not text.startswith(skip):
            try:
                yield parse(text)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error


def read_blocks(file: RawIOBase, name: str, size: int) -> Iterator[str | None]:
    """Text as it arrives, up to any bad byte, and None whenever a pipe has nothing yet."""
    decoder = codecs.getincrementaldecoder(ENCODING)()
    stream, line = _decompressed(file, Path(name).suffix), 1
    while True:
        with _explaining_read_errors(name):
            if not select.select([file], [], [], _PAUSE_SECONDS)[0]:
                yield None
            data = stream.read(size) or b""
        try:
            yield decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            before = error.object[: error.start]
            yield before.decode()
            line += before.count(b"\n")
            raise InputError(
                f"{name} is not UTF-8: line {line} has the byte 0x{error.object[error.start]:02X}"
            ) from None
        if not data:
            return
        line += data.count(b"\n")

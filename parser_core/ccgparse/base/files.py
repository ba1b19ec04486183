"""Reading files of text, plain or compressed. A byte-order mark is dropped."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any, Literal, TypeVar

from ccgparse.base.errors import InputError
from ccgparse.base.extras import require

T = TypeVar("T")

ENCODING = "utf-8-sig"
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)


def _open_zstd(file: IO[bytes], mode: str) -> Any:
    import pyarrow

    if mode == "rb":
        return pyarrow.CompressedInputStream(file, "zstd")
    # Unlike the others, this closes the file that it is given, which its caller has yet to sync.
    return pyarrow.CompressedOutputStream(open(file.fileno(), mode, closefd=False), "zstd")


_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file),
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}


def compression_of(name: Path | str) -> str:
    """A suffix in lower case, or nothing. Says so if a library is missing for it."""
    suffix = Path(name).suffix.lower()
    if suffix == ".zst":
        require("pyarrow", "parquet", str(name))
    return suffix if suffix in _OPENERS else ""


def plain_stream(file: IO[bytes], name: Path | str, mode: Literal["rb", "wb"] = "rb") -> Any:
    """The file itself, or a stream through the compression that its name has."""
    return _OPENERS[suffix](file, mode) if (suffix := compression_of(name)) else file


def read_lines(path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as file, TextIOWrapper(plain_stream(file, path), ENCODING) as lines:
            yield from lines
    except READ_ERRORS as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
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

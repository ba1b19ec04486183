"""Reading corpus files, plain or compressed."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TypeVar

from ccgparse.base.errors import InputError

T = TypeVar("T")

OPENERS: dict[str, Callable[..., IO[str]]] = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}


def read_lines(path: Path) -> Iterator[str]:
    try:
        with OPENERS.get(path.suffix, open)(path, "rt", encoding="utf-8-sig") as lines:
            yield from lines
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def parse_lines(path: Path, parse: Callable[[str], T], skip: tuple[str, ...] = ()) -> Iterator[T]:
    """Parse each line that is not blank and has no prefix in `skip`; errors name the file and line."""
    for number, line in enumerate(read_lines(path), start=1):
        if (text := line.strip()) and not text.startswith(skip):
            try:
                yield parse(text)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error

"""The parse command's output: standard output, or a file that is compressed as its name says."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from ccgparse.base.files import compression_of, plain_stream
from ccgparse.base.writing import PARTIAL

_EMPTY_ARCHIVE_BYTES = 32


@contextmanager
def open_output(name: str | None) -> Iterator[IO[bytes]]:
    """A file that holds something is replaced only by a run that succeeds."""
    if name is None or name == "-":
        yield sys.stdout.buffer
        return
    compression_of(name)
    target = Path(name).resolve()
    is_replaced = target.is_file() and target.stat().st_size > 0 and not name.startswith("/dev/")
    written = target.with_name(target.name + PARTIAL) if is_replaced else Path(name)
    try:
        with written.open("wb") as file, closing(plain_stream(file, name, "wb")) as stream:
            if is_replaced:
                shutil.copymode(target, written)
            yield stream
    except BaseException:
        if is_replaced and written.exists():
            if written.stat().st_size > _EMPTY_ARCHIVE_BYTES * bool(compression_of(name)):
                print(
                    f"ccgparse: {name} is as it was, and the results so far are in {written}", file=sys.stderr
                )
            else:
                written.unlink()
        raise
    if is_replaced:
        written.replace(target)

"""A command's output: standard output, or a file that is compressed as its name says."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import IO

from ccgparse.base.errors import InputError
from ccgparse.base.files import compression_of, plain_stream
from ccgparse.base.writing import FileName, is_among, new_partial, whole_file

STANDARD_OUTPUT, _STANDARD_ERROR = 1, 2
_EMPTY_ARCHIVE_BYTES = 32


@contextmanager
def open_output(name: str | None, in_use: Iterable[FileName]) -> Iterator[IO[bytes]]:
    """Never one of the files `in_use`. One that holds something is replaced only by a run that succeeds."""
    if is_among(STANDARD_OUTPUT if name is None or name == "-" else name, in_use):
        raise InputError(
            f"{name or 'standard output'} is also an input or another output, and writing would destroy it"
        )
    if name is None or name == "-":
        yield sys.stdout.buffer
        return
    empty_size = _EMPTY_ARCHIVE_BYTES if compression_of(name) else 0
    target, is_new = Path(os.path.realpath(name)), not os.path.exists(name)
    is_replaced = target.is_file() and target.stat().st_size > 0 and not _is_open_already(name)
    if is_replaced and not os.access(target, os.W_OK):
        raise InputError(f"{name} is read-only")
    written = new_partial(target) if is_replaced else target
    try:
        if is_replaced:
            shutil.copymode(target, written)
        with (
            whole_file(target, written, keep_failed=True) if is_replaced else open(name, "ab") as file,
            closing(plain_stream(file, name, "wb")) if empty_size else nullcontext(file) as stream,
        ):
            yield stream
    except BaseException:
        if (is_new or is_replaced) and written.exists():
            if written.stat().st_size <= empty_size:
                written.unlink()
            elif is_replaced:
                print(
                    f"ccgparse: {name} is as it was, and the results so far are in {written}", file=sys.stderr
                )
        raise


def _is_open_already(name: str) -> bool:
    """As /dev/stdout and /dev/fd/3 are. The shell may have opened such a file to add to it."""
    is_descriptor = os.path.realpath(Path(name).parent) == os.path.realpath("/dev/fd")
    return is_descriptor or is_among(name, (STANDARD_OUTPUT, _STANDARD_ERROR))

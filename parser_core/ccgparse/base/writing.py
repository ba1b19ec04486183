"""Writes files so that each is either whole or absent, whatever stops the program.

A file is replaced and never rewritten, so a process that has the old one mapped keeps it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

PARTIAL = ".partial"


@contextmanager
def whole_file(path: Path, partial: Path | None = None) -> Iterator[BinaryIO]:
    """The file is written as `partial`, and gets its name only when all its bytes are on the disk."""
    partial = partial or path.with_name(path.name + PARTIAL)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        path.parent.mkdir(exist_ok=True)
        partial.replace(path)
    except OSError as error:
        if error.errno and not error.filename:
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from None
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        file.write(data.encode() if isinstance(data, str) else data)


@contextmanager
def written_aside(folder: Path, *, last: str) -> Iterator[Path]:
    """A folder whose files then move into `folder`, ending with the one named `last`.

    A write that fails spoils nothing that was there before.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".writing-") as name:
        aside = Path(name)
        yield aside
        for file in sorted(aside.rglob("*"), key=lambda file: file.name == last):
            if file.is_file():
                target = folder / file.relative_to(aside)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)

"""The one way to write: a file is whole or absent, and nothing is lost that the user did not ask to replace.

A file is replaced and never rewritten, so a process that has the old one mapped keeps it.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ccgparse.base.errors import InputError

PARTIAL = ".partial"
_ASIDE = ".writing-"

FileName = Path | str | int  # a path, or a descriptor


def is_among(file: FileName, others: Iterable[FileName]) -> bool:
    """Whether a regular file is one of the others, under any name or link."""
    found = _stat(file)
    if not (found and stat.S_ISREG(found.st_mode)):
        return False
    return any(other and os.path.samestat(found, other) for other in map(_stat, others))


def _stat(file: FileName) -> os.stat_result | None:
    with suppress(OSError):
        return os.stat(file)
    return None


def check_folder(folder: Path, manifest: str, own: Iterable[str] = ()) -> None:
    """Refuse a folder that holds others' files. One with a `manifest` is the caller's to judge."""
    if not folder.exists() or (folder / manifest).exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, and the output needs a folder")
    for name in sorted(os.listdir(folder)):
        is_left_over = name.startswith(_ASIDE) or (name.startswith(manifest) and name.endswith(PARTIAL))
        if not is_left_over and name not in own:
            raise InputError(f"{folder} holds {name} and no {manifest}: choose a new or empty folder")


def new_partial(path: Path) -> Path:
    """Make an empty NAME.partial, or NAME.2.partial and so on if that is taken."""
    names = (path.with_name(f"{path.name}{f'.{n}' * (n > 1)}{PARTIAL}") for n in count(1))
    while True:
        with suppress(FileExistsError):
            (partial := next(names)).touch(exist_ok=False)
            return partial


@contextmanager
def whole_file(path: Path, partial: Path | None = None, *, keep_failed: bool = False) -> Iterator[BinaryIO]:
    """The file is written as `partial`, and gets its name only when all its bytes are on the disk."""
    partial = partial or new_partial(path)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        path.parent.mkdir(exist_ok=True)
        partial.replace(path)
    except BaseException as error:
        if not keep_failed:
            partial.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.errno and not error.filename:
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from None
        raise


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
    with TemporaryDirectory(dir=folder, prefix=_ASIDE) as name:
        aside = Path(name)
        yield aside
        for file in sorted(aside.rglob("*"), key=lambda file: file.name == last):
            if file.is_file():
                target = folder / file.relative_to(aside)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)

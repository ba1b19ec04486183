"""Finds a corpus's files, and tells whether they have changed."""

import glob
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.extras import require


class InputFile(NamedTuple):
    path: Path
    name: str  # from the folder that holds all the files, so a job does not depend on where it is started
    type: str
    size: int
    modified: int

    def is_unchanged(self) -> bool:
        found = self.path.stat()
        return (found.st_size, found.st_mtime_ns) == (self.size, self.modified)


def find_files(inputs: Sequence[str], output: Path, type_of: Callable[[str], str]) -> list[InputFile]:
    """The files of each file, folder or glob in turn, each once, and none from the output folder."""
    paths: dict[Path, Path] = {}
    for given in inputs:
        found = [(path.resolve(), path) for path in _expand(given)]
        found = [(real, path) for real, path in found if not real.is_relative_to(output)]
        if not found:
            raise InputError(f"there are no input files at {given}")
        for real, path in found:
            paths.setdefault(real, path)
    root = os.path.commonpath([path.parent for path in paths.values()])
    return [_describe(path, path.relative_to(root), type_of) for path in paths.values()]


def _expand(given: str) -> Iterator[Path]:
    for match in [given] if os.path.lexists(given) else sorted(glob.glob(given, recursive=True)):
        if not os.path.isdir(match):
            yield Path(os.path.abspath(match))
            continue
        for folder, folders, names in os.walk(os.path.abspath(match), onerror=_raise, followlinks=True):
            folders[:] = _visible(folders)
            yield from (Path(folder, name) for name in _visible(names))


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _raise(error: OSError) -> None:
    raise error


def _describe(path: Path, name: Path, type_of: Callable[[str], str]) -> InputFile:
    found = path.stat()
    if not path.is_file():
        raise InputError(f"{path} is not a regular file, so a job could not resume from it")
    printable = os.fsencode(name).decode(errors="backslashreplace")
    if (type := type_of(printable)) == "parquet":
        require("pyarrow", "parquet", f"reading {name}")
    return InputFile(path, printable, type, found.st_size, found.st_mtime_ns)


def group_files(files: Iterable[InputFile], size: int) -> list[list[InputFile]]:
    """Runs of files that are each read as one stream, so that small files share shards."""
    groups: list[list[InputFile]] = []
    room = 0
    for file in files:
        if file.size > room or not groups:
            groups.append([])
            room = size
        groups[-1].append(file)
        room -= file.size
    return groups


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

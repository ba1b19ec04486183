"""A digest of all the source that a module's kernels can have compiled into them."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

# At the top level only, since a kernel sees only its module's globals. Parsing each file would slow a start.
_IMPORT = re.compile(rb"^(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


@cache
def source_digest(module: str, file: str) -> str:
    """Of the module, and of those in its package that it imports, directly or through others."""
    path = Path(file)
    root = path.parents[module.count(".") + (path.name == "__init__.py")]
    found, waiting = {path}, [path]
    while waiting:
        _, imported = _read(root, waiting.pop())
        waiting += imported - found
        found |= imported
    return hashlib.sha256(b"".join(sorted(_read(root, path)[0] for path in found))).hexdigest()


@cache
def _read(root: Path, path: Path) -> tuple[bytes, frozenset[Path]]:
    """The file's digest, and the files under `root` that it imports."""
    source = path.read_bytes()
    imported = frozenset(file for name in _imported_names(source) if (file := _file_of(root, name)))
    return hashlib.sha256(source).digest(), imported


def _imported_names(source: bytes) -> Iterator[str]:
    for origin, members, whole in _IMPORT.findall(source):
        yield (origin or whole).decode()
        yield from (f"{origin.decode()}.{member.decode()}" for member in re.findall(rb"\w+", members))


@cache
def _file_of(root: Path, name: str) -> Path | None:
    stem = root.joinpath(*name.split("."))
    return next((file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()), None)

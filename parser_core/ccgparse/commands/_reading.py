"""The parse command's inputs: plain or compressed files, the terminal, and a file of constraints."""

import json
import os
import stat
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from io import FileIO
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.base.files import OPENERS, read_lines
from ccgparse.pipeline.options import Source
from ccgparse.pipeline.reading import read_sources

_USUAL_COMPRESSION = 3
_BAR_DELAY_SECONDS = 1.0


class Inputs:
    """Files to read in order, where - is standard input."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._stats = [os.stat(sys.stdin.fileno() if path == "-" else path) for path in paths]
        for path, found in zip(paths, self._stats, strict=True):
            if stat.S_ISDIR(found.st_mode):
                raise InputError(f"{path}: Is a directory. For a folder of files, use `ccgparse corpus`")
        self._are_files = all(stat.S_ISREG(found.st_mode) for found in self._stats)
        self._bytes_read = 0
        self.is_typed = "-" in paths and sys.stdin.isatty()

    def includes(self, file: os.stat_result) -> bool:
        return any(os.path.samestat(found, file) for found in self._stats)

    def text_bytes(self) -> int | None:
        """About how much text there is; None for a pipe."""
        ratios = (_USUAL_COMPRESSION if Path(path).suffix in OPENERS else 1 for path in self._paths)
        size = sum(found.st_size * ratio for found, ratio in zip(self._stats, ratios, strict=True))
        return size if self._are_files else None

    def sources(self, kind: str) -> Iterator[Source | None]:
        for path in self._paths:
            if path == "-" and self.is_typed:
                unit = "text, with a blank line after each part" if kind == "text" else "a sentence a line"
                print(f"ccgparse: reading from the terminal. Type {unit}; Ctrl-D ends.", file=sys.stderr)
            before = self._bytes_read
            with FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else FileIO(path) as file:
                for source in read_sources(file, "standard input" if path == "-" else path, kind):
                    self._bytes_read = before + file.tell() if self._are_files else 0
                    yield source

    def with_progress(self, runs: Iterable[list[bytes]]) -> Generator[list[bytes], None, None]:
        """Draw a bar as the runs are taken: of the files' bytes, or a count of a pipe's sentences."""
        from tqdm import tqdm

        total = sum(found.st_size for found in self._stats) if self._are_files else None
        unit = "B" if self._are_files else " sentences"
        with tqdm(total=total, unit=unit, unit_scale=True, delay=_BAR_DELAY_SECONDS, leave=False) as bar:
            for records in runs:
                bar.update(self._bytes_read - bar.n if self._are_files else len(records))
                yield records


def read_constraints(path: str) -> Iterator[object]:
    """One JSON object a line. A blank line leaves its sentence free."""
    for number, line in enumerate(read_lines(Path(path)), start=1):
        try:
            yield json.loads(line) if line.strip() else None
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number}: not JSON: {getattr(error, 'msg', 'too large')}"
            ) from None

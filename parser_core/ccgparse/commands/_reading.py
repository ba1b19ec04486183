"""The parse command's inputs: plain or compressed files, the terminal, and a file of constraints."""

import json
import os
import stat
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from io import FileIO
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.base.files import compression_of, read_lines
from ccgparse.pipeline.options import CHARACTERS_PER_WORD, Source
from ccgparse.reading.file_types import UNREADABLE, why_unreadable
from ccgparse.reading.options import Reading
from ccgparse.reading.origins import ORIGIN_KEYS, ORIGIN_WRITERS, with_origins
from ccgparse.reading.records import Record
from ccgparse.reading.sources import read_sources

_USUAL_COMPRESSION = 3
_BAR_DELAY_SECONDS = 1.0
_MOST_OWED = 4096


class Inputs:
    """Files to read in order, where - is standard input."""

    def __init__(self, paths: Sequence[str], type_of: Callable[[str], str]) -> None:
        self._paths = paths
        self.types = list(map(type_of, paths))
        self.files = [sys.stdin.fileno() if path == "-" else path for path in paths]
        self._stats = list(map(os.stat, self.files))
        for path, found in zip(paths, self._stats, strict=True):
            if stat.S_ISDIR(found.st_mode):
                raise InputError(f"{path}: Is a directory. For a folder of files, use `ccgparse corpus`")
            if type_of(path) == UNREADABLE:
                raise InputError(f"cannot read {path}: {why_unreadable(path)}")
        self._are_files = all(stat.S_ISREG(found.st_mode) for found in self._stats)
        self._positions: deque[int] = deque(maxlen=_MOST_OWED)  # the bytes read by each source that is owed
        self._origins: deque[list[Record] | None] = deque()  # of each source that is owed
        self.is_typed = "-" in paths and sys.stdin.isatty()

    def text_bytes(self) -> int | None:
        """About how much text there is; None for a pipe."""
        ratios = (_USUAL_COMPRESSION if compression_of(path) else 1 for path in self._paths)
        size = sum(found.st_size * ratio for found, ratio in zip(self._stats, ratios, strict=True))
        return size if self._are_files else None

    def sources(self, reading: Reading, size: int) -> Iterator[Source | None]:
        before = 0
        for path, type, found in zip(self._paths, self.types, self._stats, strict=True):
            if path == "-" and self.is_typed:
                is_running = reading.input == "text" and not reading.splitting.line_breaks
                unit = "text, with a blank line after each part" if is_running else "a sentence a line"
                print(f"ccgparse: reading from the terminal. Type {unit}; Ctrl-D ends.", file=sys.stderr)
            with FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else FileIO(path) as file:
                name = "standard input" if path == "-" else path
                for source, origins in read_sources(file, name, type, reading, size):
                    if source:
                        self._origins.append(origins)
                    if source and self._are_files:
                        self._positions.append(before + (found.st_size if file.closed else file.tell()))
                    yield source
            before += found.st_size

    def with_origins(self, format: str, runs: Iterable[list[bytes]]) -> Iterator[list[bytes]]:
        """The sources' results, with any line and id, and with the file if there are several."""
        keys = [key for key in ORIGIN_KEYS if key != "file" or len(self._paths) > 1]
        for results in runs:
            origins = self._origins.popleft()
            if origins is not None and format in ORIGIN_WRITERS:
                results = with_origins(format, origins, results, keys)
            yield results

    def with_progress(self, runs: Iterable[list[bytes]]) -> Generator[list[bytes], None, None]:
        """Draw a bar as the runs are taken: of the files' bytes, or a count of a pipe's sentences."""
        from tqdm import tqdm

        total = sum(found.st_size for found in self._stats) if self._are_files else None
        unit = "B" if self._are_files else " sentences"
        with tqdm(total=total, unit=unit, unit_scale=True, delay=_BAR_DELAY_SECONDS, leave=False) as bar:
            for records in runs:
                bar.update(self._positions.popleft() - bar.n if self._are_files else len(records))
                yield records


def measured(sources: Iterator[Source | None], limit: int) -> tuple[int | None, Iterator[Source | None]]:
    """A pipe's size if it ends within `limit` characters and without a pause, and all its sources again."""
    read: list[Source | None] = []
    size, faults = 0, list[InputError]()

    def again() -> Iterator[Source | None]:
        yield from read
        for fault in faults:  # what came before it is still answered
            raise fault
        yield from sources

    try:
        for source in sources:
            read.append(source)
            if source is None or (size := size + source.estimated_words() * CHARACTERS_PER_WORD) > limit:
                return None, again()
    except InputError as error:
        faults.append(error)
    return size, again()


def read_constraints(path: str) -> Iterator[object]:
    """One JSON object a line. A blank line leaves its sentence free."""
    for number, line in enumerate(read_lines(Path(path)), start=1):
        try:
            yield json.loads(line) if line.strip() else None
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number}: not JSON: {getattr(error, 'msg', 'too large')}"
            ) from None

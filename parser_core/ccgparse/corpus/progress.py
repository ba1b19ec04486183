"""The progress line on standard error."""

import sys
import time
from collections.abc import Collection
from datetime import timedelta

from ccgparse.corpus.writing import Receipt

_LOG_SECONDS = 10


class Progress:
    """Rewrites one line on a terminal, and adds a line now and then to a log."""

    def __init__(self, total_bytes: int, finished: Collection[Receipt]) -> None:
        self._total = max(1, total_bytes)
        self._bytes = self._bytes_before = sum(receipt.input_bytes for receipt in finished)
        self._sentences = self._sentences_before = sum(receipt.sentences for receipt in finished)
        self._shards = len(finished)
        self._on_terminal = sys.stderr.isatty()
        self._started = time.monotonic()
        self._next_line = 0.0
        self._width = 0

    def add(self, receipt: Receipt) -> None:
        self._bytes += receipt.input_bytes
        self._sentences += receipt.sentences
        self._shards += 1
        seconds = time.monotonic() - self._started
        if self._on_terminal:
            line = self._line(seconds)
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(line)
        elif seconds >= self._next_line:
            print(self._line(seconds), file=sys.stderr, flush=True)
            self._next_line = seconds + _LOG_SECONDS

    def close(self) -> None:
        if self._width:
            print(file=sys.stderr)

    def _line(self, seconds: float) -> str:
        rate = (self._sentences - self._sentences_before) / seconds
        line = f"ccgparse: {self._bytes / self._total:.1%}, {self._shards:,} shards, "
        line += f"{self._sentences:,} sentences, {rate:,.0f} a second"
        if gained := self._bytes - self._bytes_before:
            line += f", {timedelta(seconds=round(seconds * (self._total - self._bytes) / gained))} left"
        return line

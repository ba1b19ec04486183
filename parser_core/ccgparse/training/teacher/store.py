"""Readings kept on disk by sentence, so that the transformer never reads a sentence twice."""

import sqlite3
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import orjson

from ccgparse.taggers.large.reader import Reader, Reading, Sentences
from ccgparse.taggers.torch_device import torch_device

_CHUNK = 500  # sentences between commits


class ReadingStore:
    """A reader that remembers. Several processes may share one file."""

    def __init__(self, path: Path, device: str = "cpu") -> None:
        self._device = device
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, timeout=600)
        self._database.execute("PRAGMA journal_mode=WAL")
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS readings (sentence BLOB PRIMARY KEY, syntax BLOB, vectors BLOB)"
        )

    @cached_property
    def _reader(self) -> Reader:
        return Reader(torch_device(self._device))

    def close(self) -> None:
        self._database.close()

    def read(self, sentences: Sentences) -> list[Reading]:
        self.fill(sentences)
        return [self._stored(words) for words in sentences]

    def fill(self, sentences: Sentences) -> None:
        """Read the sentences that are not here yet."""
        missing = [words for words in dict.fromkeys(map(tuple, sentences)) if not self._row("1", words)]
        for start in range(0, len(missing), _CHUNK):
            chunk = missing[start : start + _CHUNK]
            rows = [
                (orjson.dumps(words), orjson.dumps(reading[:3]), reading.vectors.tobytes())
                for words, reading in zip(chunk, self._reader.read(chunk), strict=True)
            ]
            with self._database:
                self._database.executemany("INSERT OR IGNORE INTO readings VALUES (?, ?, ?)", rows)

    def _stored(self, words: Sequence[str]) -> Reading:
        syntax, vectors = self._row("syntax, vectors", words)
        pos, heads, relations = map(tuple, orjson.loads(syntax))
        return Reading(pos, heads, relations, np.frombuffer(vectors, np.float16).reshape(len(words), -1))

    def _row(self, columns: str, words: Sequence[str]) -> tuple[bytes, ...]:
        query = f"SELECT {columns} FROM readings WHERE sentence = ?"
        return self._database.execute(query, [orjson.dumps(words)]).fetchone()

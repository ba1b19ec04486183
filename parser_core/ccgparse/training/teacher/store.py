"""Analyses kept on disk by sentence, so that the transformer never reads a sentence twice."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import orjson

from ccgparse.training.teacher.analyser import DEFAULT_PIPELINE, Analyser, Analysis

_CHUNK = 1000  # sentences between commits


class AnalysisStore:
    """Several processes may share one file."""

    def __init__(self, path: Path, pipeline: str = DEFAULT_PIPELINE) -> None:
        self._pipeline = pipeline
        self._database = sqlite3.connect(path, timeout=600)
        self._database.execute("PRAGMA journal_mode=WAL")
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS analyses (sentence TEXT PRIMARY KEY, syntax BLOB, vectors BLOB)"
        )

    @cached_property
    def _analyser(self) -> Analyser:
        return Analyser(self._pipeline)

    def close(self) -> None:
        self._database.close()

    def __contains__(self, words: Sequence[str]) -> bool:
        query = "SELECT 1 FROM analyses WHERE sentence = ?"
        return self._database.execute(query, [" ".join(words)]).fetchone() is not None

    def __getitem__(self, words: Sequence[str]) -> Analysis:
        query = "SELECT syntax, vectors FROM analyses WHERE sentence = ?"
        syntax, vectors = self._database.execute(query, [" ".join(words)]).fetchone()
        pos, heads, relations = orjson.loads(syntax)
        return Analysis(
            words, pos, heads, relations, np.frombuffer(vectors, np.float16).reshape(len(words), -1)
        )

    def fill(self, sentences: Iterable[Sequence[str]]) -> None:
        """Analyse the sentences that are not here yet."""
        missing = [words for words in dict.fromkeys(map(tuple, sentences)) if words not in self]
        for start in range(0, len(missing), _CHUNK):
            rows = [
                (" ".join(a.words), orjson.dumps([a.pos, a.heads, a.relations]), a.vectors.tobytes())
                for a in self._analyser.analyse(missing[start : start + _CHUNK])
            ]
            with self._database:
                self._database.executemany("INSERT OR IGNORE INTO analyses VALUES (?, ?, ?)", rows)

"""Counts what a pipeline does."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from ccgparse.derivations.results import RankedParses, Status

_STATUS_NAMES = [status.name.lower() for status in Status]


@dataclass
class Tally:
    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    sentences: dict[str, int] = field(default_factory=dict)  # by status
    words: dict[str, int] = field(default_factory=dict)  # by status
    steps: int = 0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - started

    def count(self, ranked: RankedParses) -> None:
        self.steps += int(ranked.parses.steps.sum())
        best = ranked.bounds[:-1]
        status = ranked.parses.status[best]
        counts = np.bincount(status).tolist(), np.bincount(status, ranked.batch.lengths[best]).tolist()
        for name, sentences, words in zip(_STATUS_NAMES, *counts, strict=False):
            if sentences:
                self.sentences[name] = self.sentences.get(name, 0) + sentences
                self.words[name] = self.words.get(name, 0) + int(words)

"""Counts what a pipeline does."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from ccgparse.derivations.results import RankedParses, Status

_STATUS_NAMES = [status.name.lower() for status in Status]


@dataclass
class Tally:
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # by stage
    sentences: dict[str, int] = field(default_factory=Counter)  # by status
    words: dict[str, int] = field(default_factory=Counter)  # by status
    steps: int = 0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[name] += time.perf_counter() - started

    def count(self, ranked: RankedParses) -> None:
        self.steps += int(ranked.parses.steps.sum())
        best = ranked.bounds[:-1]
        status = ranked.parses.status[best]
        counts = np.bincount(status).tolist(), np.bincount(status, ranked.batch.lengths[best]).tolist()
        for name, sentences, words in zip(_STATUS_NAMES, *counts, strict=False):
            if sentences:
                self.sentences[name] += sentences
                self.words[name] += int(words)

"""Decides which requests are let in: none while starting or draining, and only so many words."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from ccgparse.engine.core import Engine
from ccgserve.errors import Refusal


class Gate:
    def __init__(self, engine: Engine, max_words: int) -> None:
        self._engine = engine
        self._max_words = max_words
        self._open_requests = 0
        self._draining = False
        self._drained = asyncio.Event()
        self.words = 0

    def check_open(self) -> None:
        if self._draining:
            raise Refusal(503, "draining", "the server is shutting down")
        if not self._engine.running:
            raise Refusal(503, "starting", "the server is starting; a first start also compiles the parser")

    @contextmanager
    def request(self) -> Iterator[None]:
        """Spans a request from before its body is read, so that a drain waits for uploads too."""
        self.check_open()
        self._open_requests += 1
        try:
            yield
        finally:
            self._open_requests -= 1
            if self._draining and not self._open_requests:
                self._drained.set()

    @contextmanager
    def queued(self, words: int) -> Iterator[None]:
        """An empty queue takes any request, or one larger than the queue could never be served."""
        if self.words and self.words + words > self._max_words:
            raise Refusal(
                429,
                "overloaded",
                f"{self.words:,} words are waiting; {words:,} more would pass {self._max_words:,}",
            )
        self.words += words
        try:
            yield
        finally:
            self.words -= words

    async def drain(self) -> None:
        self._draining = True
        if self._open_requests:
            await self._drained.wait()

"""Decides which requests are let in: none while starting or draining, and only so many words."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from ccgparse.engine.core import Engine
from ccgserve.errors import Refusal


class Gate:
    def __init__(self, engine: Engine, max_words: int, max_requests: int) -> None:
        self._engine = engine
        self._max_requests = max_requests
        self._draining = asyncio.Event()
        self._drained = asyncio.Event()
        self._dequeued = asyncio.Event()
        self.max_words = max_words
        self.open_requests = 0
        self.words = 0

    @property
    def is_ready(self) -> bool:
        return self._engine.ready and not self._draining.is_set()

    def check_open(self) -> None:
        if self._draining.is_set():
            raise Refusal(503, "draining", "the server is shutting down")
        if not self._engine.running:
            raise Refusal(503, "starting", "the server is starting; a first start also compiles the parser")

    @contextmanager
    def request(self) -> Iterator[None]:
        """Spans a request from before its body is read, so that a drain waits for uploads too."""
        self.check_open()
        if self.open_requests >= self._max_requests:
            raise Refusal(429, "overloaded", f"{self.open_requests:,} requests are open, which is the limit")
        self.open_requests += 1
        try:
            yield
        finally:
            self.open_requests -= 1
            if self._draining.is_set() and not self.open_requests:
                self._drained.set()

    def check_room(self, words: int) -> None:
        """An empty queue takes any request, or one larger than the queue could never be served."""
        if self.words and self.words + words > self.max_words:
            message = f"{self.words:,} words are waiting; {words:,} more would pass {self.max_words:,}"
            raise Refusal(429, "overloaded", message)

    @contextmanager
    def queued(self, words: int) -> Iterator[None]:
        self.check_room(words)
        self.enqueue(words)
        try:
            yield
        finally:
            self.dequeue(words)

    async def wait_for_room(self) -> None:
        """For streams, which wait where requests are refused. Any room will do, so none is starved."""
        while self.words >= self.max_words:
            self._dequeued.clear()
            await self._dequeued.wait()

    def enqueue(self, words: int) -> None:
        self.words += words

    def dequeue(self, words: int) -> None:
        self.words -= words
        self._dequeued.set()

    async def wait_for_drain(self) -> None:
        await self._draining.wait()

    async def drain(self) -> None:
        self._draining.set()
        if self.open_requests:
            await self._drained.wait()

"""Decides which requests are let in: none while starting or draining, and only so many words."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from ccgparse.engine.core import Engine
from ccgserve.errors import Refusal


class Gate:
    """No request counts for over half of `max_words`, and a further tenth is kept for small requests."""

    def __init__(self, engine: Engine, max_words: int, max_requests: int) -> None:
        self._engine = engine
        self._draining = asyncio.Event()
        self._drained = asyncio.Event()
        self._dequeued = asyncio.Event()
        self._counted_words = self._small_words = 0
        self.max_requests = max_requests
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
        """Spans a request from before its body is read until its reply has left, and a drain waits for it."""
        self.check_open()
        if self.open_requests >= self.max_requests:
            raise Refusal(429, "overloaded", f"{self.open_requests:,} requests are open, which is the limit")
        self.open_requests += 1
        try:
            yield
        finally:
            self.open_requests -= 1
            if self._draining.is_set() and not self.open_requests:
                self._drained.set()

    def is_small(self, words: int) -> bool:
        return words <= self.max_words // 500

    def check_room(self, words: int) -> None:
        if not self._has_room(words):
            message = f"{self.words:,} words are waiting; {words:,} more would pass {self.max_words:,}"
            raise Refusal(429, "overloaded", message)

    async def wait_for_room(self, words: int) -> None:
        """For streams, which wait where requests are refused. Any room will do, so large lines get in."""
        while self._counted_words >= self.max_words and not self._has_room(words):
            self._dequeued.clear()
            await self._dequeued.wait()

    def recount(self, before: int, after: int, *, is_small: bool) -> None:
        """One request's words have changed."""
        self.words += after - before
        self._counted_words += self._counted(after) - self._counted(before)
        self._small_words += (after - before) * is_small
        self._dequeued.set()

    async def wait_for_drain(self) -> None:
        await self._draining.wait()

    async def drain(self) -> None:
        self._draining.set()
        if self.open_requests:
            await self._drained.wait()

    def _counted(self, words: int) -> int:
        return min(words, (self.max_words + 1) // 2)

    def _has_room(self, words: int) -> bool:
        if self._counted_words + self._counted(words) <= self.max_words:
            return True
        return self.is_small(words) and self._small_words + words <= self.max_words // 10


class Charge:
    """The words that one request still has waiting. They are counted from its making until its closing."""

    def __init__(self, gate: Gate, words: int) -> None:
        self._gate, self._total, self._left, self._share = gate, words, 0, 1.0
        self._set(words)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def pay(self, share: float) -> None:
        self._share -= share
        self._set(round(self._total * self._share))

    def close(self) -> None:
        self._set(0)

    def _set(self, left: int) -> None:
        self._gate.recount(self._left, left, is_small=self._gate.is_small(self._total))
        self._left = left

"""Reads JSON that holds very many values in a process of its own.

Reading it takes tenths of a second, and holds the interpreter's lock throughout. So it would stop the event
loop even from a thread, and in a worker it would stop the side lane.
"""

import asyncio
import socket
from collections.abc import Callable
from typing import Any

import numpy as np

from ccgparse.base.gc_pause import gc_paused
from ccgparse.engine.channel import receive, send
from ccgparse.engine.messages import Failure, Setup
from ccgparse.engine.process import ChildProcess
from ccgparse.model.folder import ModelFolder
from ccgserve.errors import Refusal
from ccgserve.requests import Job, Reading, Terms

# About 10 ms of reading, at worst. The largest body of ordinary sentences has fewer.
_MOST_VALUES = 80_000

Read = Callable[[bytes, Terms, ModelFolder], Reading]


class Reader:
    """The process starts when it is first needed, and again if it has died."""

    def __init__(self, folder: ModelFolder, timeout: float) -> None:
        self._folder, self._timeout = folder, timeout
        self._child: ChildProcess | None = None
        self._is_free = asyncio.Lock()

    async def read(self, read: Read, body: bytes, terms: Terms) -> Reading:
        if len(body) <= _MOST_VALUES or _most_values_in(body) <= _MOST_VALUES:
            return read(body, terms, self._folder)
        await self._is_free.acquire()
        # Shielded, or the bodies of requests that gave up would pile up on the way to the process.
        answer = await asyncio.shield(self._ask((read, body, terms)))
        if isinstance(answer, Failure):
            cause = f"the process that reads large requests failed: {answer.cause}"
            return Reading(None, Refusal(500, "internal_error", cause))
        return answer

    async def close(self) -> None:
        if self._child:
            self._child.kill()
            await self._child.ended

    async def _ask(self, task: object) -> Any:
        try:
            if self._child is None or self._child.ended.done():
                setup = Setup(self._folder.path, worker=f"{__name__}:{ReaderProcess.__name__}")
                self._child = await ChildProcess.spawn("reader", setup, lambda report: None)
                await self._child.ask(setup, self._timeout)
            return await self._child.ask(task, self._timeout)
        finally:
            self._is_free.release()


class ReaderProcess:
    def __init__(self, setup: Setup) -> None:
        self._folder = ModelFolder.open(setup.model)

    def serve(self, channel: socket.socket) -> None:
        while True:
            with gc_paused():
                send(channel, (self._read(*receive(channel)), None))

    def _read(self, read: Read, body: bytes, terms: Terms) -> Reading:
        id, job = read(body, terms, self._folder)
        return Reading(id, Job(job.source.sealed(), job.output) if isinstance(job, Job) else job)


def _most_values_in(body: bytes) -> int:
    codes = np.frombuffer(body, np.uint8)
    return sum(int(np.count_nonzero(codes == mark)) for mark in b",[{")

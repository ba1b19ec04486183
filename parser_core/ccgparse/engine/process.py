"""The front end's handle on one child process.

Children are new interpreters that never import the caller's main module, so scripts need no
`__main__` guard.
"""

import asyncio
import os
import signal
import subprocess
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, Literal

from ccgparse.base.interpreters import start_module
from ccgparse.engine.channel import Channel, socket_pair
from ccgparse.engine.messages import Failure, Report, Setup

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)

Role = Literal["worker", "tagger", "reader"]
Reply = Callable[[Any], None]


class ChildProcess(Channel):
    """Answers come in the order of their tasks. Every task gets one: a `Failure` if the process dies."""

    def __init__(self, process: subprocess.Popen, on_report: Callable[[Report], None]) -> None:
        super().__init__()
        self._process = process
        self._on_report = on_report
        self._loop = asyncio.get_running_loop()
        self._replies: deque[tuple[Reply, float | None]] = deque()
        self._deadline: asyncio.TimerHandle | None = None
        self._hung = False
        self.task_began = 0.0  # of the one that it is on, by the loop's clock
        self.side_lane: ChildProcess | None = None  # the same process's second thread
        self.ended: asyncio.Future[str] = self._loop.create_future()

    @classmethod
    async def spawn(cls, role: Role, setup: Setup, on_report: Callable[[Report], None]) -> "ChildProcess":
        ours, theirs = zip(*(socket_pair() for _ in range(1 + setup.has_side_lane)), strict=True)
        with ExitStack() as stack:
            descriptors = [stack.enter_context(end).fileno() for end in theirs]
            process = start_module(
                ["ccgparse.engine.child", role, *map(str, [os.getpid(), *descriptors])],
                dict.fromkeys(_THREAD_VARIABLES, str(setup.threads)),
                pass_fds=[*descriptors, *([] if setup.tagger_socket is None else [setup.tagger_socket])],
                process_group=0,  # Ctrl-C is for the parent alone
            )
        loop, handle = asyncio.get_running_loop(), partial(cls, process, on_report)
        try:
            child, *side_lanes = [(await loop.create_unix_connection(handle, sock=end))[1] for end in ours]
        except BaseException:
            process.kill()
            process.wait()
            raise
        child.side_lane = next(iter(side_lanes), None)
        return child

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_busy(self) -> bool:
        return bool(self._replies)

    def send(self, task: object, reply: Reply, timeout: float | None = None) -> None:
        """The process is killed if it spends more than `timeout` seconds on this task."""
        if self.ended.done():
            self._loop.call_soon(reply, Failure(self.ended.result()))
            return
        self.write(task)
        self._replies.append((reply, timeout))
        if len(self._replies) == 1:
            self._restart_deadline()

    async def ask(self, task: object, timeout: float | None = None) -> Any:
        answers: asyncio.Queue[object] = asyncio.Queue()
        self.send(task, answers.put_nowait, timeout)
        return await answers.get()

    def kill(self, *, hung: bool = False) -> None:
        self._hung |= hung
        self._process.kill()
        self.transport.abort()
        if self.side_lane:
            self.side_lane.kill(hung=hung)

    def message_received(self, message: tuple[object, Report | None]) -> None:
        answer, report = message
        reply, _ = self._replies.popleft()
        self._restart_deadline()
        reply(answer)
        if report:
            self._on_report(report)

    def connection_lost(self, exc: Exception | None) -> None:
        self._process.kill()
        code = self._process.wait()
        cause = f"ended by signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exited with {code}"
        self.ended.set_result(f"process {self.pid} {'hung and was killed' if self._hung else cause}")
        unanswered, self._replies = self._replies, deque()
        self._restart_deadline()
        for reply, _ in unanswered:
            reply(Failure(self.ended.result()))

    def _restart_deadline(self) -> None:
        self.task_began = self._loop.time()
        if self._deadline:
            self._deadline.cancel()
        timeout = self._replies[0][1] if self._replies else None
        self._deadline = None if timeout is None else self._loop.call_later(timeout, self._kill_hung)

    def _kill_hung(self) -> None:
        self.kill(hung=True)

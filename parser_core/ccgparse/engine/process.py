"""The front end's handle on one child process.

Children are new interpreters that never import the caller's main module, so scripts need no
`__main__` guard. They talk over a socket pair, which the kernel frees whichever side dies.
"""

import asyncio
import os
import pickle
import signal
import socket
import struct
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from ccgparse.engine.messages import Failure, Tally

HEADER = struct.Struct("<Q")  # the size of the message that follows
_BUFFER_BYTES = 1 << 21
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)

Reply = Callable[[Any], None]


class ChildProcess(asyncio.BufferedProtocol):
    """Answers come in the order of their tasks. Every task gets one: a `Failure` if the process dies."""

    _transport: asyncio.Transport

    def __init__(self, process: subprocess.Popen, on_tally: Callable[[Tally], None]) -> None:
        self._process = process
        self._on_tally = on_tally
        self._loop = asyncio.get_running_loop()
        self._replies: deque[tuple[Reply, float | None]] = deque()
        self._deadline: asyncio.TimerHandle | None = None
        self._buffer = bytearray(_BUFFER_BYTES)
        self._filled = 0
        self._hung = False
        self.ended: asyncio.Future[str] = self._loop.create_future()

    @classmethod
    async def spawn(cls, on_tally: Callable[[Tally], None]) -> "ChildProcess":
        ours, theirs = socket.socketpair()
        with theirs:
            for end in (ours, theirs):
                end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "ccgparse.engine.worker",
                    str(theirs.fileno()),
                    str(os.getpid()),
                ],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=os.environ
                | dict.fromkeys(_THREAD_VARIABLES, "1")
                | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                process_group=0,  # Ctrl-C is for the parent alone
            )
        child = cls(process, on_tally)
        try:
            await child._loop.create_unix_connection(lambda: child, sock=ours)
        except BaseException:
            process.kill()
            process.wait()
            raise
        return child

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def load(self) -> int:
        """Tasks sent and not yet answered."""
        return len(self._replies)

    def send(self, task: object, reply: Reply, timeout: float | None = None) -> None:
        """The process is killed if it spends more than `timeout` seconds on this task."""
        if self.ended.done():
            self._loop.call_soon(reply, Failure(self.ended.result()))
            return
        data = pickle.dumps(task, pickle.HIGHEST_PROTOCOL)
        self._replies.append((reply, timeout))
        if len(self._replies) == 1:
            self._restart_deadline()
        if not self._transport.is_closing():
            self._transport.writelines((HEADER.pack(len(data)), data))

    def kill(self) -> None:
        self._process.kill()
        self._transport.abort()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def get_buffer(self, sizehint: int) -> memoryview:
        return memoryview(self._buffer)[self._filled :]

    def buffer_updated(self, nbytes: int) -> None:
        self._filled += nbytes
        while self._filled >= HEADER.size:
            end = HEADER.size + HEADER.unpack_from(self._buffer)[0]
            view = memoryview(self._buffer)
            if self._filled < end:
                if end > len(view):
                    self._buffer = bytearray(end)
                    self._buffer[: self._filled] = view[: self._filled]
                return
            answer, tally = pickle.loads(view[HEADER.size : end])
            if len(view) > _BUFFER_BYTES:
                self._buffer = bytearray(_BUFFER_BYTES)
            self._buffer[: self._filled - end] = bytes(view[end : self._filled])
            self._filled -= end
            reply, _ = self._replies.popleft()
            self._restart_deadline()
            reply(answer)
            self._on_tally(tally)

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
        if self._deadline:
            self._deadline.cancel()
        timeout = self._replies[0][1] if self._replies else None
        self._deadline = None if timeout is None else self._loop.call_later(timeout, self._kill_hung)

    def _kill_hung(self) -> None:
        self._hung = True
        self.kill()

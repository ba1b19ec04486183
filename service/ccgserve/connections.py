"""Closes the connections that are silent, that take none of their reply, or that are too many."""

import asyncio
import fcntl
import logging
import resource
import struct
import sys
import termios
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from ccgserve.settings import Settings

logger = logging.getLogger(__name__)

# Longer than the minute for which proxies commonly reuse an idle connection.
KEEP_ALIVE_SECONDS = 75
# For the event loop, logs, files that are being read, and connections that are on their way out.
_SPARE_DESCRIPTORS = 48
_DESCRIPTORS_A_WORKER = 2
_FOR_PROBES = 8  # connections that parse requests cannot take
_WARNING_SECONDS = 60

Reason = Literal["header_timeout", "keep_alive", "write_timeout", "too_many"]


@dataclass(eq=False)
class Connection:
    transport: asyncio.Transport
    write_seconds: float  # for which its client may take none of its reply
    unsent: int = 0
    read_by: float = 0.0

    def must_read_within(self, seconds: float) -> None:
        self.read_by = time.monotonic() + seconds

    def unsent_bytes(self) -> int:
        """In this process, and on Linux also those in the kernel that the client has not acknowledged."""
        size = self.transport.get_write_buffer_size()
        with suppress(OSError, ValueError):
            answer = fcntl.ioctl(self.transport.get_extra_info("socket"), termios.TIOCOUTQ, bytes(4))
            size += struct.unpack("i", answer)[0]
        return size


class Connections:
    """One sweep applies the timeouts, so that a request sets no timer for them."""

    def __init__(self, settings: Settings, workers: int) -> None:
        self._header_seconds = settings.header_timeout_seconds
        self._write_seconds = settings.write_timeout_seconds or settings.request_timeout_seconds
        self._open: set[Connection] = set()
        # Those with no request under way, the longest so first, and when and why each is to be closed.
        self._waiting: dict[Connection, tuple[float, Reason]] = {}
        self._next_warning = 0.0
        spare = _SPARE_DESCRIPTORS + _DESCRIPTORS_A_WORKER * workers
        self.limit = max(min(settings.max_connections, _raise_descriptor_limit() - spare), _FOR_PROBES + 1)
        self.max_requests = self.limit - _FOR_PROBES
        self.closed = Counter[Reason]()

    def __len__(self) -> int:
        return len(self._open)

    def opened(self, transport: asyncio.Transport) -> Connection:
        self._open.add(connection := Connection(transport, self._write_seconds))
        self.awaits_head(connection)
        if len(self._open) > self.limit:
            self._warn()
            sent = (other for other in self._waiting if not other.transport.get_write_buffer_size())
            self._close(next(sent), "too_many")
        return connection

    def awaits_head(self, connection: Connection) -> None:
        self._wait(connection, self._header_seconds, "header_timeout")

    def awaits_request(self, connection: Connection) -> None:
        self._wait(connection, KEEP_ALIVE_SECONDS, "keep_alive")

    def is_busy(self, connection: Connection) -> None:
        self._waiting.pop(connection, None)

    def lost(self, connection: Connection) -> None:
        self._open.discard(connection)
        self._waiting.pop(connection, None)

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(min(1, self._header_seconds / 4, self._write_seconds / 4))
            self._sweep(time.monotonic())

    async def wait_until_sent(self) -> None:
        """A container's kernel buffers end with it."""
        while any(connection.unsent_bytes() for connection in self._open):
            await asyncio.sleep(0.05)

    def _wait(self, connection: Connection, seconds: float, reason: Reason) -> None:
        self._waiting.pop(connection, None)
        if connection in self._open:
            self._waiting[connection] = time.monotonic() + seconds, reason

    def _sweep(self, now: float) -> None:
        for connection in [*self._open]:
            unsent = connection.transport.get_write_buffer_size() and connection.unsent_bytes()
            if unsent != connection.unsent:
                connection.unsent, connection.read_by = unsent, now + self._write_seconds
            elif unsent and now > connection.read_by:
                self._close(connection, "write_timeout")
            elif not unsent and (wait := self._waiting.get(connection)) and now > wait[0]:
                self._close(connection, wait[1])

    def _close(self, connection: Connection, reason: Reason) -> None:
        self.closed[reason] += 1
        self.lost(connection)
        connection.transport.abort()

    def _warn(self) -> None:
        if (now := time.monotonic()) >= self._next_warning:
            self._next_warning = now + _WARNING_SECONDS
            message = "%d connections are open, which is the limit; closing the longest idle"
            logger.warning(message + " (see --max-connections and `ulimit -n`)", self.limit)


def _raise_descriptor_limit() -> int:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # macOS has a lower limit than it reports
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit

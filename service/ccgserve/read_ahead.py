"""Keeps a stream's input for a client that sends all of it before it reads, as `requests` and `httpx` do."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request

from ccgserve.bodies import Chunks
from ccgserve.disconnects import wait_for_disconnect
from ccgserve.errors import Refusal
from ccgserve.outbox import Outbox

_POLL_SECONDS = 0.2
# When no more can be kept: how long the client has to begin reading, and then to read why it failed.
_GRACE_SECONDS, _REFUSAL_SECONDS = 2, 10
# More than socket buffers hold. A client that has taken so much reads while it sends, and only pauses.
_PROOF_OF_READING_BYTES = 64 << 20
_SMALL_CHUNK_BYTES = 16 << 10


class ReadAhead:
    """Receives one chunk ahead, unless the client takes none of its reply: each side would wait for ever."""

    def __init__(self, request: Request, outbox: Outbox) -> None:
        self._request, self._outbox = request, outbox
        self._incoming = request.stream()
        self._kept: deque[bytes] = deque()  # an empty chunk ends the body
        self._size = 0
        self._arrived, self._emptied = asyncio.Event(), asyncio.Event()
        self._has_ended = False
        self._last_progress = (0, 0), 0.0  # the reply's sent and unsent bytes, and since when

    async def chunks(self) -> Chunks:
        while True:
            if not self._kept:
                self._emptied.set()
                self._arrived.clear()
                await self._arrived.wait()
            if not (chunk := self._kept.popleft()):
                return
            self._count(-len(chunk))
            yield chunk

    async def run(self) -> None:
        """Raises `ClientDisconnect`, or a `Refusal` if there is no room for what the client still sends."""
        while not self._has_ended:
            if self._kept and not self._must_keep_more():
                self._emptied.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._emptied.wait()
            else:
                await self.receive()
        await wait_for_disconnect(self._request.receive)
        raise ClientDisconnect

    async def receive(self) -> None:
        chunk = await anext(self._incoming)
        self._has_ended = not chunk
        self._count(len(chunk))
        if chunk and self._kept and len(self._kept[-1]) < _SMALL_CHUNK_BYTES:
            chunk = self._kept.pop() + chunk  # or a trickle would take far more memory than is counted
        self._kept.append(chunk)
        self._arrived.set()

    def release(self) -> None:
        self._kept.clear()
        self._count(-self._size)

    def _count(self, size: int) -> None:
        self._size += size
        self._outbox.budget.hold(size)

    def _must_keep_more(self) -> bool:
        if (seconds := self._seconds_unread()) < _POLL_SECONDS:
            return False
        budget, connection = self._outbox.budget, self._outbox.connection
        is_too_large = self._size > budget.most_stream_input
        if not is_too_large and budget.has_room_for_input():
            connection.must_read_within(connection.write_seconds)  # sending is progress too
            return True
        if seconds < _GRACE_SECONDS:
            return False
        connection.must_read_within(_REFUSAL_SECONDS)
        advice = "send less in one stream, or read the answers while sending"
        if is_too_large:
            message = f"over {budget.most_stream_input:,} bytes were sent while no answer was read: {advice}"
            raise Refusal(413, "too_large", message, "body")
        raise Refusal(429, "overloaded", f"the server has no room to keep more input: {advice}", "body")

    def _seconds_unread(self) -> float:
        """For how long a reply has waited, of which the client has taken nothing."""
        outbox, now = self._outbox, time.monotonic()
        if not outbox.is_sending or outbox.sent > _PROOF_OF_READING_BYTES:
            return 0
        if (progress := (outbox.sent, outbox.connection.unsent_bytes())) != self._last_progress[0]:
            self._last_progress = progress, now
        return now - self._last_progress[1]

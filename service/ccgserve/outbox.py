"""One reply's way to its client: whole if it is small, and otherwise in parts as the client takes them."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from starlette.requests import ClientDisconnect, Request
from starlette.types import Send

from ccgparse.engine.caller import Caller
from ccgserve.budget import ReplyBudget
from ccgserve.chunks import MIN_GZIP_BYTES, Chunk, Plain, size_of
from ccgserve.compression import Gzip, accepts_gzip
from ccgserve.disconnects import wait_for_disconnect
from ccgserve.uvicorn_overrides import connection_of

Headers = list[tuple[bytes, bytes]]

_GZIP_HEADERS = [(b"content-encoding", b"gzip"), (b"vary", b"Accept-Encoding")]
# What a connection takes without waiting. Smaller parts are joined, since a write costs more than a copy.
_WRITE_BYTES = 64 << 10


class Outbox(Caller):
    """Its work pauses while its client is behind."""

    def __init__(self, request: Request, send: Send, budget: ReplyBudget, headers: Headers) -> None:
        super().__init__()
        self._request, self._send = request, send
        self._gzip = Gzip() if accepts_gzip(request.headers.get("accept-encoding", "")) else None
        self._one_at_a_time = asyncio.Lock()
        self._held = 0
        self.connection = connection_of(request.scope)
        self.sent = 0  # bytes that the connection has taken
        self.budget = budget
        self.headers = headers
        self.is_small = False
        self.has_begun = False

    @property
    def compresses(self) -> bool:
        return self._gzip is not None

    @property
    def is_sending(self) -> bool:
        return self._one_at_a_time.locked()

    @property
    def is_over_share(self) -> bool:
        return self._held > self.budget.share

    def may_run(self) -> bool:
        """Work pauses only while a client or a worker is being waited for, so every pause ends.

        A reply that holds over its share has one piece parsed at a time: later ones could not be sent yet.
        """
        budget = self.budget
        is_behind = self.is_over_share and (self.is_sending or self.at_work > 0)
        if is_behind or (budget.senders and not budget.has_room(is_small=self.is_small)):
            budget.has_paused_work = True
            return False
        return True

    def hold(self, size: int) -> None:
        self._held += size
        self.budget.hold(size)

    async def begin(self) -> None:
        """As a reply of unknown length."""
        await self._start(_GZIP_HEADERS if self._gzip else [])

    async def send(self, chunks: list[Chunk], *, last: bool) -> None:
        """Returns once the connection has taken them. Raises `ClientDisconnect` if it closed first."""
        self.budget.senders += 1
        try:
            async with self._one_at_a_time:
                await self._write(await self._encoded(chunks, last), last)
        finally:
            self.budget.senders -= 1
            self.budget.resume_work()

    async def abort(self) -> None:
        """The only way to say that a reply which has begun is not whole."""
        self.connection.transport.abort()
        with suppress(TimeoutError):  # uvicorn tells only the last of several pipelined requests
            await asyncio.wait_for(wait_for_disconnect(self._request.receive), 1)

    async def _encoded(self, chunks: list[Chunk], last: bool) -> list[Plain]:
        """Begins the reply if need be, with its length if this is all of it."""
        is_whole = last and not self.has_begun
        if is_whole and all(type(c) is bytes for c in chunks) and size_of(chunks) < MIN_GZIP_BYTES:
            self._gzip = None
        parts: list[Plain] = self._gzip.encode(chunks, last=last) if self._gzip else chunks  # type: ignore[assignment]
        if is_whole:
            length = (b"content-length", b"%d" % sum(map(len, parts)))
            await self._start([length, *_GZIP_HEADERS] if self._gzip else [length])
        elif not self.has_begun:
            await self.begin()
        return parts

    async def _start(self, headers: Headers) -> None:
        self.has_begun = True
        await self._send({"type": "http.response.start", "status": 200, "headers": self.headers + headers})

    async def _write(self, parts: list[Plain], last: bool) -> None:
        *writes, end = [*_joined(parts)] or [b""]
        if writes or len(end) >= _WRITE_BYTES:
            # Each write waits for the one before. The last byte is kept back, so that a client which has
            # all of its reply and leaves is not taken for one that left early.
            view = memoryview(end)
            for data in (*writes, view[:-1], b""):
                await self._send({"type": "http.response.body", "body": data, "more_body": True})
            end = view[-1:]
        if self.connection.transport.is_closing():
            raise ClientDisconnect
        await self._send({"type": "http.response.body", "body": end, "more_body": not last})
        self.sent += sum(map(len, parts))


def _joined(parts: list[Plain]) -> Iterator[Plain]:
    for is_large, alike in groupby(parts, lambda part: len(part) >= _WRITE_BYTES):
        run = [*alike]
        yield from run if is_large else [b"".join(run)]

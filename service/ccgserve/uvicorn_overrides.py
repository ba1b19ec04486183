"""What the server changes in uvicorn, which has no settings for it. No other module overrides uvicorn."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from starlette.types import Scope
from uvicorn import Server
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ccgserve.connections import Connection, Connections

# Well above one read from a socket, which may also hold the end of the request before.
MAX_HEAD_BYTES = 1 << 20


class SignalFreeServer(Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the caller, which keeps answering probes while it drains."""
        yield


def connection_of(scope: Scope) -> Connection:
    """ASGI has no way to ask whether a client has gone, or to break a reply off."""
    connection: Connection = scope["state"]["connection"]
    return connection


class BoundedProtocol(HttpToolsProtocol):
    """Limits the size and the time of a request's line and headers, which uvicorn would not."""

    _head_bytes: int | None = None  # None outside a head
    _requests = 0  # whose heads have come, and whose replies have not ended

    def __init__(self, watched: Connections, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._watched = watched

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._connection = self._watched.opened(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watched.lost(self._connection)
        super().connection_lost(exc)

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()
        self.scope["state"]["connection"] = self._connection
        if not self._requests:
            self._watched.awaits_head(self._connection)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._requests += 1
        self._watched.is_busy(self._connection)
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        self._requests -= 1
        if not self._requests:
            self._watched.awaits_request(self._connection)
        super().on_response_complete()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
                self.send_400_response(f"The headers are larger than the limit of {MAX_HEAD_BYTES:,} bytes.")

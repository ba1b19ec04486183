"""What the server changes in uvicorn, which has no settings for it. No other module overrides uvicorn."""

from collections.abc import Iterator
from contextlib import contextmanager

from uvicorn import Server
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# Well above one read from a socket, which may also hold the end of the request before.
MAX_HEAD_BYTES = 1 << 20


class SignalFreeServer(Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the caller, which keeps answering probes while it drains."""
        yield


class BoundedProtocol(HttpToolsProtocol):
    """Limits a request's line and headers, which uvicorn would keep without end."""

    _head_bytes: int | None = None  # None outside a head

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
                self.send_400_response(f"The headers are larger than the limit of {MAX_HEAD_BYTES:,} bytes.")

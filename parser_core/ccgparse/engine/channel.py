"""Messages over a socket pair, which the kernel frees whichever side dies: a size, and then a pickle."""

import asyncio
import pickle
import socket
import struct
from typing import Any

_HEADER = struct.Struct("<Q")
_BUFFER_BYTES = 1 << 21


def seal(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def socket_pair() -> tuple[socket.socket, socket.socket]:
    ends = socket.socketpair()
    for end in ends:
        end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
    return ends


def send(channel: socket.socket, message: object) -> None:
    data = seal(message)
    channel.sendall(_HEADER.pack(len(data)) + data)


def receive(channel: socket.socket) -> Any:
    """Raises `EOFError` if the other side has gone."""
    (size,) = _HEADER.unpack(_read(channel, _HEADER.size))
    return pickle.loads(_read(channel, size))


def _read(channel: socket.socket, size: int) -> bytearray:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        if not (count := channel.recv_into(rest)):
            raise EOFError
        rest = rest[count:]
    return data


class Channel(asyncio.BufferedProtocol):
    """The same on an event loop."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self._buffer = self._usual_buffer = memoryview(bytearray(_BUFFER_BYTES))
        self._filled = 0

    def message_received(self, message: Any) -> None:
        raise NotImplementedError

    def write(self, message: object) -> None:
        data = seal(message)
        if not self.transport.is_closing():
            self.transport.writelines((_HEADER.pack(len(data)), data))

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer[self._filled :]

    def buffer_updated(self, nbytes: int) -> None:
        self._filled += nbytes
        while self._filled >= _HEADER.size:
            view = self._buffer
            end = _HEADER.size + _HEADER.unpack_from(view)[0]
            if self._filled < end:
                if end > len(view):
                    self._buffer = memoryview(bytearray(end))
                    self._buffer[: self._filled] = view[: self._filled]
                return
            message = pickle.loads(view[_HEADER.size : end])
            self._buffer = self._usual_buffer  # a larger one held this message alone
            self._buffer[: self._filled - end] = view[end : self._filled]
            self._filled -= end
            self.message_received(message)

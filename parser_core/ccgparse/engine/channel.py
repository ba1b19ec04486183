"""Messages over a socket pair, which the kernel frees whichever side dies.

A message is a header, the sizes of its parts, and the parts: a pickle, and then the contents of its
arrays and memoryviews. The receiver uses those where they arrive, with no further copy.
"""

import asyncio
import io
import pickle
import socket
import struct
from typing import Any

import numpy as np

_HEADER = struct.Struct("<QQ")
_ALIGNMENT = 8
_SOCKET_BYTES = 1 << 21


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        return (memoryview, (pickle.PickleBuffer(value),)) if type(value) is memoryview else NotImplemented


def socket_pair() -> tuple[socket.socket, socket.socket]:
    ends = socket.socketpair()
    for end in ends:
        end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BYTES)
    return ends


def send(channel: socket.socket, message: object) -> None:
    channel.sendall(b"".join(_encode(message)))


def receive(channel: socket.socket) -> Any:
    """Raises `EOFError` if the other side has gone."""
    size, count = _HEADER.unpack(_read(channel, _HEADER.size))
    return _decode(_read(channel, size), count)


class Channel(asyncio.BufferedProtocol):
    """The same on an event loop."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self._header = self._target = self._rest = _allocate(_HEADER.size)

    def message_received(self, message: Any) -> None:
        raise NotImplementedError

    def write(self, message: object) -> None:
        parts = _encode(message)
        if not self.transport.is_closing():
            self.transport.writelines(parts)

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._rest

    def buffer_updated(self, nbytes: int) -> None:
        self._rest = self._rest[nbytes:]
        if self._rest:
            return
        size, count = _HEADER.unpack(self._header)
        if self._target is self._header:
            self._target = self._rest = _allocate(size)
        else:
            body, self._target, self._rest = self._target, self._header, self._header
            self.message_received(_decode(body, count))


def _encode(message: object) -> list[bytes | memoryview]:
    file, buffers = io.BytesIO(), list[pickle.PickleBuffer]()
    _Pickler(file, pickle.HIGHEST_PROTOCOL, buffer_callback=buffers.append).dump(message)
    contents = [file.getbuffer(), *(buffer.raw() for buffer in buffers)]
    parts: list[bytes | memoryview] = [struct.pack(f"<{len(contents)}Q", *map(len, contents))]
    for content in contents:
        parts += content, bytes(-len(content) % _ALIGNMENT)
    return [_HEADER.pack(sum(map(len, parts)), len(contents)), *filter(None, parts)]


def _decode(body: memoryview, count: int) -> Any:
    sizes = struct.Struct(f"<{count}Q")
    contents, start = [], sizes.size
    for size in sizes.unpack_from(body):
        contents.append(body[start : start + size])
        start += size + -size % _ALIGNMENT
    return pickle.loads(contents[0], buffers=contents[1:])


def _allocate(size: int) -> memoryview:
    return np.empty(size, np.uint8).data  # unlike a bytearray, it is not filled with zeros first


def _read(channel: socket.socket, size: int) -> memoryview:
    data = rest = _allocate(size)
    while rest:
        if not (count := channel.recv_into(rest)):
            raise EOFError
        rest = rest[count:]
    return data

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ccgparse.engine.channel import Channel, receive, send

ARRAYS = [np.arange(3, dtype=np.uint8), np.arange(10**6, dtype=np.float64), np.empty((0, 2)), np.eye(5)[:, 1]]


class Echo(Channel):
    def message_received(self, message):
        self.write(message)


def test_messages_come_back_whole_with_arrays_that_kernels_can_take():
    ours, theirs = socket.socketpair()

    def converse():
        for message in [None, (ARRAYS, memoryview(b"odd")), "last"]:
            send(ours, message)
        return [receive(ours) for _ in range(3)]

    async def echo():
        loop = asyncio.get_running_loop()
        transport, _ = await loop.create_unix_connection(Echo, sock=theirs)
        with ThreadPoolExecutor() as thread:
            answers = await loop.run_in_executor(thread, converse)
        transport.close()
        return answers

    with ours:
        first, (arrays, view), last = asyncio.run(echo())
        with pytest.raises(EOFError):
            receive(ours)
    assert (first, view, last) == (None, b"odd", "last")
    for found, sent in zip(arrays, ARRAYS, strict=True):
        assert np.array_equal(found, sent) and found.flags.aligned and found.flags.writeable

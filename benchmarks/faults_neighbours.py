"""The fault run's bad neighbours: legal clients, and how long a lone sentence waits beside each."""

import http.client
import json
import random
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import cycle, islice
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.server import Server

MOST_WAIT = 1.0  # beside any neighbour, in the time that 1,000 news sentences take
MOST_WAIT_BESIDE_NEWS = 0.25  # at the 99th percentile
_LONE = b'{"text": "Owls hunt mice."}'
_NEWS = "bulk_news"

Neighbour = Callable[[float], None]  # is one until a `time.monotonic` time


def run(server: Server, sentences: Sequence[str], seconds: float) -> dict:
    """The server has one worker."""
    address = urlsplit(server.url).netloc
    with closing(http.client.HTTPConnection(address)) as connection:
        _post(connection, _body(text="Owls hunt.", decoder="combined"))  # which may have to compile
        started = time.monotonic()
        _post(connection, _body(sentences=[*islice(cycle(sentences), 4000)]))
        unit = (time.monotonic() - started) / 4
    beside = {name: _beside(server, one, seconds, unit) for name, one in _neighbours(address, sentences)}
    return {
        "seconds_for_1000_sentences": unit,
        "beside": beside,
        "checks": {
            "lone_sentence_never_refused": not any(one["refused"] for one in beside.values()),
            "lone_sentence_never_waits_long": all(one["longest_wait"] < MOST_WAIT for one in beside.values()),
            "lone_sentence_quick_beside_news": beside[_NEWS]["wait_p99"] < MOST_WAIT_BESIDE_NEWS,
        },
    }


def _neighbours(address: str, sentences: Sequence[str]) -> Iterator[tuple[str, Neighbour]]:
    def text(size: int) -> str:
        return (" ".join(sentences) * (1 + size // sum(map(len, sentences))))[:size]

    bodies = {
        _NEWS: _body(sentences=[*islice(cycle(sentences), 5000)]),
        "large_combined": _body(text=text(1_600_000), decoder="combined"),
        "large_nbest": _body(text=text(510_000), nbest=50),
        "slow_format": _body(text=text(510_000), format="latex"),
        "many_constraints": _body(
            tokens=[["Owls", "hunt"]] * 90_000, constraints=[{"spans": [[0, 2]]}] * 90_000
        ),
        "one_word_repeated": _body(sentences=[" ".join(["that"] * 20)] * 100),
        "comma_lists": _body(sentences=[", ".join(["red apples", "pears", "fruit"] * 30)] * 17),
        "longest_of_one_word": _body(tokens=[["that"] * 250] * 17),
        "longest_of_one_word_combined": _body(tokens=[["that"] * 250] * 17, decoder="combined"),
    }
    for name, body in bodies.items():
        yield name, partial(_ask_again_and_again, address, body)
    unread = _body(text=text(127_000), nbest=50)
    head = b"POST /v1/parse HTTP/1.1\r\nHost: a\r\n"
    yield (
        "unread_replies",
        partial(_hold, address, [head + b"Content-Length: %d\r\n\r\n" % len(unread) + unread] * 8),
    )
    stream = b"POST /v1/parse/stream HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"
    yield "idle_connections", partial(_hold, address, [b"", head, stream] * 50)


def _beside(server: Server, neighbour: Neighbour, seconds: float, unit: float) -> dict:
    """Waits are in units."""
    front_end, chance = psutil.Process(server.process.pid), random.Random(0)
    waits, statuses, memory = [], [], [front_end.memory_info().rss]
    end = time.monotonic() + seconds
    with (
        ThreadPoolExecutor(1) as thread,
        closing(http.client.HTTPConnection(urlsplit(server.url).netloc)) as lone,
    ):
        running = thread.submit(neighbour, end)
        while (started := time.monotonic()) < end:
            statuses.append(_post(lone, _LONE))
            waits.append((time.monotonic() - started) / unit)
            memory.append(front_end.memory_info().rss)
            time.sleep(chance.uniform(0, unit / 10))
        running.result()
        _post(lone, _LONE)  # behind the last of its work
    return {
        "lone_sentences": len(waits),
        "refused": len(statuses) - statuses.count(200),
        "wait_p99": float(np.percentile(waits, 99)),
        "longest_wait": max(waits),
        "front_end_growth_mb": (max(memory) - memory[0]) / 1e6,
    }


def _ask_again_and_again(address: str, body: bytes, end: float) -> None:
    while (left := end - time.monotonic()) > 0:
        # A reply that has begun is broken off at its deadline.
        with (
            closing(http.client.HTTPConnection(address)) as connection,
            suppress(http.client.IncompleteRead, ConnectionResetError),
        ):
            if (status := _post(connection, body, left)) not in (200, 504):
                raise RuntimeError(f"a legal request got {status}")


def _hold(address: str, openings: Sequence[bytes], end: float) -> None:
    host, _, port = address.rpartition(":")
    with ExitStack() as stack:
        for opening in openings:
            stack.enter_context(socket.create_connection((host, int(port)))).sendall(opening)
        time.sleep(max(end - time.monotonic(), 0))


def _body(**members: object) -> bytes:
    return json.dumps(members).encode()


def _post(connection: http.client.HTTPConnection, body: bytes, seconds: float = 300) -> int:
    connection.request("POST", "/v1/parse", body, {"X-Request-Timeout": str(seconds)})
    reply = connection.getresponse()
    while reply.read(1 << 20):
        pass
    return reply.status

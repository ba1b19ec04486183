"""The fault run's clients, which hold every answer against a quiet server's."""

import http.client
import json
import random
import threading
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from urllib.parse import urlsplit

_SCORE_TOLERANCE = 1e-3
_SOCKET_SECONDS = 300
# Left to itself, a stream fills the socket buffers with work that lasts long past the end of the run.
_STREAM_LINES_AHEAD = 16


def faults_in(found: list[dict], expected: list[dict]) -> Counter[str]:
    """How a reply's sentences differ from those that it should have."""
    found_words, expected_words = ([tuple(s["words"]) for s in side] for side in (found, expected))
    lost = Counter(expected_words) - Counter(found_words)
    repeated = Counter(found_words) - Counter(expected_words)
    if lost or repeated:
        return Counter(lost=lost.total(), repeated=repeated.total())
    if found_words != expected_words:
        return Counter(reordered=sum(a != b for a, b in zip(found_words, expected_words, strict=True)))
    return Counter(different=sum(not _same(a, b) for a, b in zip(found, expected, strict=True)))


def _same(a: dict, b: dict) -> bool:
    is_close = abs((a["score"] or 0) - (b["score"] or 0)) <= _SCORE_TOLERANCE
    return is_close and a | {"score": None} == b | {"score": None}


class Clients:
    """Made against an idle server, whose answers to `bodies` become the reference."""

    def __init__(self, url: str, bodies: Sequence[bytes], size: int) -> None:
        self._address, self._bodies, self._size = urlsplit(url).netloc, bodies, size
        self._lock = threading.Lock()
        self.counts: Counter[str] = Counter()
        with closing(self._connect()) as connection:
            self._replies = [_post(connection, body)[1] for body in bodies]
        if any(len(json.loads(reply)["sentences"]) != size for reply in self._replies):
            raise RuntimeError("the quiet server did not answer every sentence")
        # A stream's line is the same list without its newlines.
        self._lines = [reply.partition(b",")[2].replace(b"\n", b"") + b"\n" for reply in self._replies]

    def send_requests(self, times: Iterable[float], connections: int) -> None:
        """A request at each of the `time.monotonic` times, or as soon after as a connection is free."""
        schedule = enumerate(times)

        def send_all(_: int) -> None:
            with closing(self._connect()) as connection:
                while True:
                    with self._lock:
                        number, due = next(schedule, (0, None))
                    if due is None:
                        return
                    time.sleep(max(0.0, due - time.monotonic()))
                    self._request(connection, number % len(self._bodies))

        with ThreadPoolExecutor(connections) as threads:
            list(threads.map(send_all, range(connections)))

    def send_stream(self, end: float) -> None:
        """One stream that always has lines waiting, until `end`."""
        ahead = threading.Semaphore(_STREAM_LINES_AHEAD)
        with closing(self._connect()) as connection, ThreadPoolExecutor(1) as sender:
            connection.putrequest("POST", "/v1/parse/stream")
            connection.putheader("Transfer-Encoding", "chunked")
            connection.endheaders()
            reply = connection.getresponse()
            if reply.status != 200:
                raise RuntimeError(f"the stream was refused with {reply.status}")
            sending = sender.submit(self._send_lines, connection, ahead, end)
            answered = 0
            while line := reply.readline():
                id, _, rest = line.partition(b",")
                which = answered % len(self._bodies)
                if id != b'{"id":%d' % answered:
                    self._count(reordered=self._size)
                self._check(line, which, rest == self._lines[which])
                answered += 1
                ahead.release()
            missing = (sending.result() - answered) * self._size
            self._count(streamed=answered * self._size, lost=max(missing, 0), repeated=max(-missing, 0))

    def _send_lines(
        self, connection: http.client.HTTPConnection, ahead: threading.Semaphore, end: float
    ) -> int:
        for id in count():
            if (left := end - time.monotonic()) <= 0 or not ahead.acquire(timeout=left):
                break
            line = b'{"id":%d,%b\n' % (id, self._bodies[id % len(self._bodies)][1:])
            connection.send(b"%x\r\n%b\r\n" % (len(line), line))
        connection.send(b"0\r\n\r\n")
        return id

    def _request(self, connection: http.client.HTTPConnection, which: int) -> None:
        self._count(offered=self._size)
        try:
            status, reply = _post(connection, self._bodies[which])
        except (OSError, http.client.HTTPException):
            connection.close()
            status = 0
        if status == 200:
            self._check(reply, which, reply == self._replies[which])
        else:
            self._count(**{"refused" if status == 429 else "lost": self._size})

    def _check(self, reply: bytes, which: int, is_identical: bool) -> None:
        self._count(answered=self._size)
        if not is_identical:
            expected = json.loads(self._replies[which])["sentences"]
            self._count(**faults_in(json.loads(reply).get("sentences", []), expected))

    def _count(self, **sentences: int) -> None:
        with self._lock:
            self.counts.update(sentences)

    def _connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(self._address, timeout=_SOCKET_SECONDS)


def _post(connection: http.client.HTTPConnection, body: bytes) -> tuple[int, bytes]:
    connection.request("POST", "/v1/parse", body, {"Content-Type": "application/json"})
    reply = connection.getresponse()
    return reply.status, reply.read()


def random_arrivals(start: float, end: float, per_second: float, chance: random.Random) -> Iterable[float]:
    while (start := start + chance.expovariate(per_second)) < end:
        yield start

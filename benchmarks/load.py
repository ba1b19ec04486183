"""An HTTP load generator. Aim it at a running server with `python -m benchmarks.load URL CORPUS`."""

import argparse
import http.client
import itertools
import json
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from isal import igzip

REQUEST_SENTENCES = 500
CONNECTIONS = 8
# Enough that requests at a fixed rate do not wait for one another on this side.
OPEN_LOOP_CONNECTIONS = 64


class Sample(NamedTuple):
    status: int
    seconds: float


class Connection:
    """Reads replies into one buffer, so that the generator takes little from the server's cores."""

    def __init__(self, url: str, *, gzip: bool = False) -> None:
        parts = urlsplit(url)
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        self._http = kind(parts.netloc, timeout=300)
        self._path = parts.path.rstrip("/") + "/v1/parse"
        self._headers = {
            "Content-Type": "application/json",
            "Accept-Encoding": "gzip" if gzip else "identity",
        }
        self._buffer = bytearray()
        self._size = 0

    def post(self, body: bytes, sentences: int) -> int:
        """Return the status. A successful reply must hold a result for every sentence."""
        try:
            reply = self._send(body)
        except ConnectionError:  # the server closes a connection that has been idle
            self._http.close()
            reply = self._send(body)
        is_gzip = reply.getheader("Content-Encoding") == "gzip"
        if is_gzip or reply.length is None:
            self._buffer = bytearray(igzip.decompress(reply.read()) if is_gzip else reply.read())
            self._size = len(self._buffer)
        else:
            if reply.length > len(self._buffer):
                self._buffer = bytearray(2 * reply.length)
            self._size = reply.readinto(self._buffer)
        if reply.status == 200 and self._buffer.count(b'{"status":', 0, self._size) != sentences:
            raise RuntimeError(f"a reply did not hold {sentences} results")
        return reply.status

    def body(self) -> bytearray:
        """Of the last reply."""
        return self._buffer[: self._size]

    def close(self) -> None:
        self._http.close()

    def _send(self, body: bytes) -> http.client.HTTPResponse:
        self._http.request("POST", self._path, body, self._headers)
        return self._http.getresponse()


def read_corpus(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig") as lines:
        return [line.strip() for line in lines if line.strip()]


def request_bodies(sentences: Sequence[str], size: int) -> list[bytes]:
    """The corpus in order, in requests of exactly `size`; the last wraps round to the start."""
    repeated = itertools.cycle(sentences)
    chunks = (list(itertools.islice(repeated, size)) for _ in range(0, len(sentences), size))
    return [json.dumps({"sentences": chunk}, ensure_ascii=False).encode() for chunk in chunks]


def percentiles(seconds: Sequence[float]) -> dict[str, float]:
    cuts = statistics.quantiles(seconds, n=100, method="inclusive") if len(seconds) > 1 else [*seconds] * 99
    return {f"p{rank}_ms": 1000 * cuts[rank - 1] for rank in (50, 90, 99)} if cuts else {}


def run_load(
    url: str,
    sentences: Sequence[str],
    *,
    seconds: float,
    size: int = REQUEST_SENTENCES,
    connections: int = CONNECTIONS,
    rate: float | None = None,
    gzip: bool = False,
) -> dict:
    """Send requests for `seconds`, and wait for all of them.

    With no `rate`, each connection sends as soon as it has its reply. With one, in sentences a second,
    requests arrive at random times whatever the server does, and latency counts from when each was due.
    """
    bodies = itertools.cycle(request_bodies(sentences, size))
    started = time.perf_counter()
    schedule = None if rate is None else iter(list(_arrivals(started, seconds, rate / size)))

    def send_all(_: int) -> list[Sample]:
        samples = []
        with closing(Connection(url, gzip=gzip)) as connection:
            for due in _as_replies_come(started + seconds) if schedule is None else schedule:
                if (wait := due - time.perf_counter()) > 0:
                    time.sleep(wait)
                samples.append(Sample(connection.post(next(bodies), size), time.perf_counter() - due))
        return samples

    with ThreadPoolExecutor(connections) as threads:
        samples = list(itertools.chain.from_iterable(threads.map(send_all, range(connections))))
    elapsed = max(time.perf_counter() - started, seconds)
    answered = [sample.seconds for sample in samples if sample.status == 200]
    return {
        "request_sentences": size,
        "connections": connections,
        "offered_sentences_per_second": rate,
        "sentences_per_second": len(answered) * size / elapsed,
        "seconds": elapsed,
        "replies": Counter(str(sample.status) for sample in samples),
        **percentiles(answered),
    }


def _as_replies_come(end: float) -> Iterator[float]:
    yield time.perf_counter()
    while (now := time.perf_counter()) < end:
        yield now


def _arrivals(start: float, seconds: float, requests_per_second: float) -> Iterator[float]:
    gaps = random.Random(0)
    due = start
    while due < start + seconds:
        yield due
        due += gaps.expovariate(requests_per_second)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description="Load a running ccgserve.")
    parser.add_argument("url", help="such as http://127.0.0.1:8000")
    parser.add_argument("corpus", type=Path, help="one untokenised sentence a line")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--size", type=int, default=REQUEST_SENTENCES, help="sentences in a request")
    parser.add_argument("--connections", type=int, help=f"default: {CONNECTIONS}, or more with --rate")
    parser.add_argument("--rate", type=float, help="sentences a second to offer; default: all it can take")
    args = parser.parse_args()
    connections = args.connections or (OPEN_LOOP_CONNECTIONS if args.rate else CONNECTIONS)
    try:
        sentences = read_corpus(args.corpus)
        result = run_load(
            args.url, sentences, seconds=args.seconds, size=args.size, connections=connections, rate=args.rate
        )
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()

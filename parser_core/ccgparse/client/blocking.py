"""The client for callers with no event loop."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any, Self, overload

import httpx

from ccgparse.client.base import MODEL_PATH, PARSE_PATH, TOO_LARGE, BaseClient
from ccgparse.client.batches import RequestBatch, batches_of
from ccgparse.client.replies import check, reaching, rendering_in, results_in, seconds_to_wait
from ccgparse.results.sentence import Sentence


class Client(BaseClient[httpx.Client, Iterator[Any]]):
    """A server, with the methods of `ccgparse.Parser`. Threads may share one.

    Further keywords, such as `fields` and `decoder`, are the options of `POST /v1/parse`.
    """

    _http_class = httpx.Client

    @overload
    def parse(self, *, documents: Iterable[str], **request: Any) -> list[list[Sentence]]: ...
    @overload
    def parse(self, text: str | None = None, *, documents: None = None, **request: Any) -> list[Sentence]: ...
    def parse(self, text: str | None = None, **request: Any) -> Any:
        return list(self.stream(text, **request))

    @overload
    def render(self, *, documents: Iterable[str], format: str, **request: Any) -> list[str]: ...
    @overload
    def render(
        self, text: str | None = None, *, documents: None = None, format: str, **request: Any
    ) -> str: ...
    def render(self, text: str | None = None, *, format: str, **request: Any) -> Any:
        """The server's reply in that format. It is one request, since formats number their records."""
        (batch,) = batches_of(text, {"format": format, **request}, None)
        return rendering_in(check(self._send("POST", PARSE_PATH, batch.body())), "documents" in batch.inputs)

    def model(self) -> dict[str, Any]:
        """The reply of `GET /v1/model`."""
        return check(self._send("GET", MODEL_PATH)).json()

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _in_order(self, batches: Iterator[RequestBatch]) -> Iterator[Any]:
        owed: deque[Future[list[Any]]] = deque()
        abandoned = threading.Event()
        threads = ThreadPoolExecutor(self._concurrency)
        try:
            for batch in batches:
                owed.append(threads.submit(self._parse, batch, abandoned))
                while owed and (len(owed) == self._concurrency or owed[0].done()):
                    yield from owed.popleft().result()
            while owed:
                yield from owed.popleft().result()
        finally:
            abandoned.set()
            threads.shutdown(wait=False, cancel_futures=True)

    def _parse(self, batch: RequestBatch, abandoned: threading.Event) -> list[Any]:
        reply = self._send("POST", PARSE_PATH, batch.body(), abandoned)
        if reply.status_code == TOO_LARGE and batch.size > 1:
            return [result for half in batch.halves() for result in self._parse(half, abandoned)]
        return results_in(check(reply, batch.start), "documents" in batch.inputs)

    def _send(
        self, method: str, path: str, body: bytes | None = None, abandoned: threading.Event | None = None
    ) -> httpx.Response:
        abandoned = abandoned or threading.Event()
        deadline = time.monotonic() + self._retry_seconds
        while not abandoned.is_set():
            with reaching(self._http.base_url):
                reply = self._http.request(method, path, content=body)
            if (seconds := seconds_to_wait(reply, deadline)) is None:
                return reply
            abandoned.wait(seconds)
        raise CancelledError

"""The client for asyncio."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator
from typing import Any, Self, overload

import httpx

from ccgparse.client.base import MODEL_PATH, PARSE_PATH, TOO_LARGE, BaseClient
from ccgparse.client.batches import RequestBatch, batches_of
from ccgparse.client.replies import check, reaching, rendering_in, results_in, seconds_to_wait
from ccgparse.results.sentence import Sentence


class AsyncClient(BaseClient[httpx.AsyncClient, AsyncGenerator[Any, None]]):
    """`Client`, with methods to await. Cancelling a call closes its requests."""

    _http_class = httpx.AsyncClient

    @overload
    async def parse(self, *, documents: Iterable[str], **request: Any) -> list[list[Sentence]]: ...
    @overload
    async def parse(
        self, text: str | None = None, *, documents: None = None, **request: Any
    ) -> list[Sentence]: ...
    async def parse(self, text: str | None = None, **request: Any) -> Any:
        return [one async for one in self.stream(text, **request)]

    @overload
    async def render(self, *, documents: Iterable[str], format: str, **request: Any) -> list[str]: ...
    @overload
    async def render(
        self, text: str | None = None, *, documents: None = None, format: str, **request: Any
    ) -> str: ...
    async def render(self, text: str | None = None, *, format: str, **request: Any) -> Any:
        """The server's reply in that format. It is one request, since formats number their records."""
        (batch,) = batches_of(text, {"format": format, **request}, None)
        return rendering_in(
            check(await self._send("POST", PARSE_PATH, batch.body())), "documents" in batch.inputs
        )

    async def model(self) -> dict[str, Any]:
        """The reply of `GET /v1/model`."""
        return check(await self._send("GET", MODEL_PATH)).json()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    async def _in_order(self, batches: Iterator[RequestBatch]) -> AsyncGenerator[Any, None]:
        owed: deque[asyncio.Task[list[Any]]] = deque()
        try:
            for batch in batches:
                owed.append(asyncio.create_task(self._parse(batch)))
                while owed and (len(owed) == self._concurrency or owed[0].done()):
                    for result in await owed.popleft():
                        yield result
            while owed:
                for result in await owed.popleft():
                    yield result
        finally:
            for task in owed:
                task.cancel()
            await asyncio.gather(*owed, return_exceptions=True)

    async def _parse(self, batch: RequestBatch) -> list[Any]:
        reply = await self._send("POST", PARSE_PATH, batch.body())
        if reply.status_code == TOO_LARGE and batch.size > 1:
            return [result for half in batch.halves() for result in await self._parse(half)]
        return results_in(check(reply, batch.start), "documents" in batch.inputs)

    async def _send(self, method: str, path: str, body: bytes | None = None) -> httpx.Response:
        deadline = time.monotonic() + self._retry_seconds
        while True:
            with reaching(self._http.base_url):
                reply = await self._http.request(method, path, content=body)
            if (seconds := seconds_to_wait(reply, deadline)) is None:
                return reply
            await asyncio.sleep(seconds)

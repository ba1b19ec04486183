"""The client for asyncio."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from typing import Any, Self

import httpx

from ccgparse.client.base import MODEL_PATH, PARSE_PATH, TOO_LARGE, BaseClient
from ccgparse.client.batches import RequestBatch, batches_of
from ccgparse.client.replies import check, reaching, seconds_to_wait, sentences_in
from ccgparse.results.sentence import Sentence


class AsyncClient(BaseClient[httpx.AsyncClient, AsyncGenerator[Sentence, None]]):
    """`Client`, with methods to await. Cancelling a call closes its requests."""

    _http_class = httpx.AsyncClient

    async def parse(
        self,
        text: str | None = None,
        *,
        sentences: Iterable[str] | None = None,
        tokens: Iterable[Sequence[str]] | None = None,
        **options: Any,
    ) -> list[Sentence]:
        return [one async for one in self.stream(text, sentences=sentences, tokens=tokens, **options)]

    async def render(
        self,
        text: str | None = None,
        *,
        sentences: Iterable[str] | None = None,
        tokens: Iterable[Sequence[str]] | None = None,
        format: str,
        **options: Any,
    ) -> str:
        """The server's document in that format. It is one request, since formats number their records."""
        (batch,) = batches_of(text, sentences, tokens, {"format": format, **options}, None)
        return check(await self._send("POST", PARSE_PATH, batch.body())).text

    async def model(self) -> dict[str, Any]:
        """The reply of `GET /v1/model`."""
        return check(await self._send("GET", MODEL_PATH)).json()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    async def _in_order(self, batches: Iterator[RequestBatch]) -> AsyncGenerator[Sentence, None]:
        owed: deque[asyncio.Task[list[Sentence]]] = deque()
        try:
            for batch in batches:
                owed.append(asyncio.create_task(self._parse(batch)))
                while owed and (len(owed) == self._concurrency or owed[0].done()):
                    for sentence in await owed.popleft():
                        yield sentence
            while owed:
                for sentence in await owed.popleft():
                    yield sentence
        finally:
            for task in owed:
                task.cancel()
            await asyncio.gather(*owed, return_exceptions=True)

    async def _parse(self, batch: RequestBatch) -> list[Sentence]:
        reply = await self._send("POST", PARSE_PATH, batch.body())
        if reply.status_code == TOO_LARGE and batch.size > 1:
            return [sentence for half in batch.halves() for sentence in await self._parse(half)]
        return sentences_in(check(reply, batch.start))

    async def _send(self, method: str, path: str, body: bytes | None = None) -> httpx.Response:
        deadline = time.monotonic() + self._retry_seconds
        while True:
            with reaching(self._http.base_url):
                reply = await self._http.request(method, path, content=body)
            if (seconds := seconds_to_wait(reply, deadline)) is None:
                return reply
            await asyncio.sleep(seconds)

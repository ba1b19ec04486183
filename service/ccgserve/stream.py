"""`POST /v1/parse/stream`: a document a line in, its answer a line out, in order."""

import asyncio
import codecs
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import NamedTuple

from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.types import Send

from ccgparse.engine.core import Engine
from ccgparse.engine.queue import Flow
from ccgparse.pipeline.options import Output, Source
from ccgserve.chunks import Chunk, Chunker
from ccgserve.departure import wait_for_departure
from ccgserve.errors import DRAINING, Refusal, refusal_for
from ccgserve.gate import Gate
from ccgserve.lines import read_lines
from ccgserve.replies import Gzip, accepts_gzip, parsed_chunks, plain
from ccgserve.requests import DocumentId, check_query, id_of, read_document, read_timeout, too_large
from ccgserve.settings import Settings
from ccgserve.tasks import first

MEDIA_TYPE = "application/x-ndjson"
# A line of few words still takes memory, so it counts as at least this many.
_MIN_LINE_WORDS = 16
_BYTES_PER_WORD = 16


class _Owed(NamedTuple):
    answer: asyncio.Future[list[Chunk]]
    weight: int


class Stream:
    """Reads only a window ahead of what the client has taken, so memory does not grow with length."""

    def __init__(
        self,
        request: Request,
        engine: Engine,
        gate: Gate,
        settings: Settings,
        on_refusal: Callable[[Refusal], None],
    ) -> None:
        """Raises the refusals that apply to the stream as a whole."""
        check_query(request, engine.folder, settings)
        self._timeout = read_timeout(request, settings)
        gate.check_room(1)
        self._request, self._engine, self._gate, self._settings = request, engine, gate, settings
        self._on_refusal = on_refusal
        self._gzip = Gzip() if accepts_gzip(request.headers.get("accept-encoding", "")) else None
        self._flow = Flow()
        self._owed: deque[_Owed] = deque()
        self._room = engine.window_words
        self._taken, self._added = asyncio.Event(), asyncio.Event()
        self._next_line = 1
        self._has_read_all = False
        self._has_ended = False
        self.words = 0

    async def run(self, send: Send, headers: list[tuple[bytes, bytes]]) -> None:
        headers = [*headers, (b"content-type", MEDIA_TYPE.encode()), (b"x-accel-buffering", b"no")]
        if self._gzip:
            headers += [(b"content-encoding", b"gzip"), (b"vary", b"Accept-Encoding")]
        if self._request.headers.get("expect", "").lower() == "100-continue":
            # The server sends "100 Continue" on the first read, and never once the reply has begun.
            self._request = await _with_first_read_done(self._request)
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        try:
            await first(self._write(send), self._read())
        finally:
            for owed in self._owed:
                owed.answer.cancel()

    async def _read(self) -> None:
        await first(self._accept_lines(), self._gate.wait_for_drain())
        if not self._has_read_all:
            self._refuse(None, DRAINING, _MIN_LINE_WORDS)
        self._has_ended = True
        self._added.set()
        await wait_for_departure(self._request.receive)
        if self._owed:
            raise ClientDisconnect
        await asyncio.Future()  # the writer is about to finish

    async def _accept_lines(self) -> None:
        async with aclosing(read_lines(self._request.stream(), self._settings.max_body_bytes)) as lines:
            async for line in lines:
                while self._room <= 0:
                    self._taken.clear()
                    await self._taken.wait()
                await self._gate.wait_for_room()
                if line is None:
                    self._refuse(None, too_large("line", self._settings.max_body_bytes), _MIN_LINE_WORDS)
                elif line.removeprefix(codecs.BOM_UTF8).strip():
                    self._accept(line)
                self._next_line += 1
        self._has_read_all = True

    def _accept(self, line: bytes) -> None:
        weight = max(len(line) // _BYTES_PER_WORD, _MIN_LINE_WORDS)
        try:
            id, source, output = read_document(line, self._request, self._engine.folder, self._settings)
        except Refusal as refusal:
            self._refuse(id_of(line), refusal, weight)
            return
        words = source.estimated_words()
        self.words += words
        work = words * output.effort
        self._gate.enqueue(work)
        answer = asyncio.create_task(self._answer(id, self._next_line, source, output))
        answer.add_done_callback(lambda _: self._gate.dequeue(work))
        self._owe(answer, max(work, weight))

    def _refuse(self, id: DocumentId, refusal: Refusal, weight: int) -> None:
        answer: asyncio.Future[list[Chunk]] = asyncio.Future()
        answer.set_result(self._error_line(id, self._next_line, refusal))
        self._owe(answer, weight)

    def _owe(self, answer: asyncio.Future[list[Chunk]], weight: int) -> None:
        self._owed.append(_Owed(answer, weight))
        self._room -= weight
        self._added.set()

    async def _answer(self, id: DocumentId, line: int, source: Source, output: Output) -> list[Chunk]:
        chunker, members = Chunker(output.format, bool(self._gzip), in_line=True), b'"id":' + to_json(id)
        try:
            async with asyncio.timeout(self._timeout):
                return await parsed_chunks(self._engine, source, output, chunker, members, self._flow)
        except Exception as error:
            return self._error_line(id, line, refusal_for(error))

    def _error_line(self, id: DocumentId, line: int, refusal: Refusal) -> list[Chunk]:
        self._on_refusal(refusal)
        return [to_json({"id": id, "line": line, "error": refusal.detail}) + b"\n"]

    async def _write(self, send: Send) -> None:
        while self._owed or not self._has_ended:
            if not self._owed:
                self._added.clear()
                await self._added.wait()
                continue
            await self._owed[0].answer
            done = []
            while self._owed and self._owed[0].answer.done():
                done.append(self._owed.popleft())
            await self._send(send, [chunk for owed in done for chunk in owed.answer.result()], last=False)
            self._room += sum(owed.weight for owed in done)
            self._taken.set()
        await self._send(send, [], last=True)

    async def _send(self, send: Send, chunks: list[Chunk], *, last: bool) -> None:
        """Waits while the client's connection is full."""
        data = self._gzip.encode(chunks, last=last) if self._gzip else plain(chunks)
        await send({"type": "http.response.body", "body": data, "more_body": not last})


async def _with_first_read_done(request: Request) -> Request:
    unread = [await request.receive()]

    def receive() -> Awaitable:
        return asyncio.sleep(0, unread.pop()) if unread else request.receive()

    return Request(request.scope, receive)

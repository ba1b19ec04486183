"""`POST /v1/parse/stream`: a request a line in, its answer a line out, in order."""

import asyncio
import codecs
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import aclosing
from itertools import takewhile
from typing import NamedTuple

from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request

from ccgparse.engine.core import Engine
from ccgserve.admission import Charge, Gate
from ccgserve.answer import Answer
from ccgserve.bodies import Body, Chunks
from ccgserve.chunks import Chunk
from ccgserve.disconnects import wait_for_disconnect
from ccgserve.errors import DRAINING, Refusal, idle, refusal_for, too_large
from ccgserve.lines import read_lines
from ccgserve.outbox import Outbox
from ccgserve.racing import first
from ccgserve.read_ahead import ReadAhead
from ccgserve.reader_process import Reader
from ccgserve.requests import LineId, Terms, check_query, read_line, read_timeout
from ccgserve.settings import Settings

MEDIA_TYPE = "application/x-ndjson"
# A line of few words still takes memory, so it counts as at least this many.
_MIN_LINE_WORDS = 16
_BYTES_PER_WORD = 16
_BYTES_BETWEEN_PAUSES = 32 << 10  # of lines that are read before other requests get the event loop


class _Owed(NamedTuple):
    """A line that has been read, and whose answer the connection has not yet taken."""

    rest: asyncio.Future[list[Chunk]]  # what is left to send of its line
    weight: int  # the words of the window that it takes
    answer: Answer | None = None


class Stream:
    """Parses only a window ahead of what the client has taken, so replies do not pile up."""

    def __init__(
        self,
        request: Request,
        engine: Engine,
        reader: Reader,
        gate: Gate,
        settings: Settings,
        outbox: Outbox,
        on_refusal: Callable[[Refusal], None],
    ) -> None:
        """Raises the refusals that apply to the stream as a whole."""
        self._terms = Terms.of(request, settings)
        check_query(self._terms, engine.folder)
        self._timeout = read_timeout(request, settings)
        self._body = Body(request)
        gate.check_room(1)
        outbox.budget.check_room(is_small=True)
        self._request, self._engine, self._gate, self._settings = request, engine, gate, settings
        self._reader, self._outbox, self._on_refusal = reader, outbox, on_refusal
        self._input = ReadAhead(request, outbox)
        self._now = asyncio.get_running_loop().time
        self._last_active = self._now()
        self._owed: deque[_Owed] = deque()
        self._room = engine.window_words
        self._taken, self._added = asyncio.Event(), asyncio.Event()
        self._next_line = 1
        self._ending: Refusal | None = DRAINING  # why reading stopped, unless the body ended
        self._is_receiving = False
        self._has_ended = False
        self.words = 0

    async def run(self) -> None:
        self._outbox.headers.append((b"x-accel-buffering", b"no"))
        try:
            await self._begin()
            await first(self._write(), self._read())
        finally:
            self._input.release()
            for owed in self._owed:
                owed.rest.cancel()
            await asyncio.gather(*(owed.rest for owed in self._owed), return_exceptions=True)
            self._release(self._owed)

    async def _begin(self) -> None:
        if self._request.headers.get("expect", "").lower() == "100-continue":
            # The server sends "100 Continue" on the first read, and never once the reply has begun.
            try:
                await asyncio.wait_for(self._input.receive(), self._settings.idle_timeout_seconds)
            except TimeoutError:
                raise idle(self._settings.idle_timeout_seconds) from None
        await self._outbox.begin()

    async def _read(self) -> None:
        try:
            await first(
                self._input.run(),
                self._accept_lines(),
                self._gate.wait_for_drain(),
                self._watch_for_idleness(),
            )
        except Refusal as refusal:
            self._ending = refusal
        self._input.release()
        if self._ending:
            self._refuse(None, self._ending, _MIN_LINE_WORDS)
        self._has_ended = True
        self._added.set()
        await wait_for_disconnect(self._request.receive)
        if self._owed:
            raise ClientDisconnect
        await asyncio.Future()  # the writer is about to finish

    async def _watch_for_idleness(self) -> None:
        """A client that is waiting for answers, or for room, is not idle."""
        seconds = self._settings.idle_timeout_seconds
        while (left := self._last_active + seconds - self._now()) > 0 or self._owed or not self._is_receiving:
            await asyncio.sleep(left if left > 0 else seconds)
        raise idle(seconds)

    async def _chunks(self) -> Chunks:
        self._is_receiving = True
        async for chunk in self._body.decoded(self._input.chunks()):
            self._is_receiving = False
            yield chunk
            self._is_receiving, self._last_active = True, self._now()
        self._is_receiving = False

    async def _accept_lines(self) -> None:
        unpaused = 0
        async with aclosing(read_lines(self._chunks(), self._settings.max_body_bytes)) as lines:
            async for line, span in lines:
                while self._room <= 0:
                    await self._wait_until_taken()
                if line is None:
                    self._refuse(None, too_large("line", self._settings.max_body_bytes), _MIN_LINE_WORDS)
                elif line.removeprefix(codecs.BOM_UTF8).strip():
                    await self._accept(line)
                self._next_line += span
                unpaused += max(len(line or b""), _MIN_LINE_WORDS * _BYTES_PER_WORD)
                if unpaused > _BYTES_BETWEEN_PAUSES:
                    unpaused = await asyncio.sleep(0, 0)
        self._ending = None

    async def _wait_until_taken(self) -> None:
        self._taken.clear()
        await self._taken.wait()

    async def _accept(self, line: bytes) -> None:
        weight = max(len(line) // _BYTES_PER_WORD, _MIN_LINE_WORDS)
        id, job = await self._reader.read(read_line, line, self._terms)
        if isinstance(job, Refusal):
            self._refuse(id, job, weight)
            return
        words = job.source.estimated_words()
        work = words * self._engine.costed(job.output).effort
        # Only the next line can be sent in parts, so one that is larger than the window waits to be it.
        while self._owed and work > self._engine.window_words:
            await self._wait_until_taken()
        await self._gate.wait_for_room(work)
        self.words += words
        charge = Charge(self._gate, work)
        answer = Answer(self._outbox, job, b'"id":%b,' % to_json(id), self._is_next, in_line=True)
        rest = asyncio.create_task(self._complete(answer, id, self._next_line, charge))
        rest.add_done_callback(lambda _: charge.close())
        self._owe(_Owed(rest, max(work, weight), answer))

    def _is_next(self, answer: Answer) -> bool:
        return self._owed[0].answer is answer

    def _refuse(self, id: LineId, refusal: Refusal, weight: int) -> None:
        rest: asyncio.Future[list[Chunk]] = asyncio.Future()
        rest.set_result([to_json({"id": id} | self._error(self._next_line, refusal)) + b"\n"])
        self._owe(_Owed(rest, weight))

    def _owe(self, owed: _Owed) -> None:
        self._owed.append(owed)
        self._room -= owed.weight
        self._added.set()

    async def _complete(self, answer: Answer, id: LineId, line: int, charge: Charge) -> list[Chunk]:
        try:
            await answer.complete(self._engine, charge, self._now() + self._timeout)
        except ClientDisconnect:
            raise
        except Exception as error:
            members = self._error(line, refusal_for(error))
            if answer.has_begun:
                return answer.cut_short(b"," + to_json(members)[1:-1])
            return [to_json({"id": id} | members) + b"\n"]
        return answer.chunks

    def _error(self, line: int, refusal: Refusal) -> dict[str, object]:
        self._on_refusal(refusal)
        return {"line": line, "error": refusal.detail}

    async def _write(self) -> None:
        while self._owed or not self._has_ended:
            if not self._owed:
                self._added.clear()
                await self._added.wait()
                continue
            await self._owed[0].rest
            done = [*takewhile(lambda owed: owed.rest.done(), self._owed)]
            await self._outbox.send([chunk for owed in done for chunk in owed.rest.result()], last=False)
            self._release([self._owed.popleft() for _ in done])
            del done  # or an idle stream would keep its last lines
            self._last_active = self._now()
            self._taken.set()
        await self._outbox.send([], last=True)

    def _release(self, lines: Iterable[_Owed]) -> None:
        for owed in lines:
            self._room += owed.weight
            if owed.answer:
                owed.answer.release()

"""The answer to one request, or to one line of a stream, as it comes from the engine."""

import asyncio
from collections.abc import Callable
from itertools import chain
from typing import Any

from ccgparse.engine.core import Engine
from ccgparse.engine.pieces import as_records
from ccgparse.formats import FORMATS
from ccgserve.admission import Charge
from ccgserve.by_document import ByDocument
from ccgserve.chunks import Chunk, Chunker, size_of
from ccgserve.errors import Refusal
from ccgserve.outbox import Outbox
from ccgserve.requests import Job

# While records are joined here, they are also held as parts and as a whole.
_COPIES_TO_JOIN = 3


class Answer:
    """It gathers chunks until its outbox is over its share, and from then on sends them as they come."""

    def __init__(
        self,
        outbox: Outbox,
        job: Job,
        members: bytes,
        is_next: Callable[["Answer"], bool] = lambda answer: True,
        *,
        in_line: bool = False,
    ) -> None:
        """`members` begin it, if it is a JSON object. `is_next` says whether all before it has been sent."""
        self._outbox, self._job, self._is_next = outbox, job, is_next
        format, is_by_document = job.output.format, job.source.kind == "documents"
        self._chunker = (
            ByDocument(format, outbox.compresses)
            if is_by_document
            else Chunker(format, outbox.compresses, in_line)
        )
        self._assembles = bool(FORMATS[format].assemble or FORMATS[format].revise)
        self._gets_records = self._assembles or is_by_document  # and not chunks that the workers made
        self._records: list[bytes] = []
        self._held = 0
        self.chunks: list[Chunk] = [self._chunker.opening(members)]
        self.has_begun = False

    async def complete(self, engine: Engine, charge: Charge, deadline: float) -> None:
        """Leaves in `chunks` whatever has not been sent."""
        self._charge = charge
        source, output = self._job
        async with asyncio.timeout_at(deadline) as self._timeout:
            if isinstance(self._chunker, ByDocument):
                self._chunker.counts = await engine.count_sentences(source)
            pack = as_records if self._gets_records else self._chunker
            await engine.parse_packed(source, output, pack, self, self._outbox)
            if self._gets_records:
                await self._join_records()
        self.chunks.append(self._chunker.closing())

    def cut_short(self, members: bytes) -> list[Chunk]:
        """What is left to send of a line that has begun and failed."""
        return [*self.chunks, self._chunker.closing(members)]

    def release(self) -> None:
        self._hold(-self._held)

    def arrived(self, packed: list[Any]) -> None:
        self._hold(_COPIES_TO_JOIN * size_of(chain(*packed)) if self._gets_records else size_of(packed))

    async def take(self, packed: list[Any], share: float) -> None:
        self._charge.pay(share)
        if not self._gets_records:
            self.chunks += packed
        else:
            self._records += chain(*packed)
            if self._assembles:
                self._check_room_to_assemble()
                return
            await self._join_records()
        if (self.has_begun or self._outbox.is_over_share) and self._is_next(self):
            await self._send()

    def _hold(self, size: int) -> None:
        self._held += size
        self._outbox.hold(size)

    async def _join_records(self) -> None:
        """In a thread, since it is work for each record. It ends even if the deadline passes meanwhile."""
        records, self._records = self._records, []
        joining = asyncio.ensure_future(asyncio.to_thread(self._chunker, records, 0))
        try:
            await asyncio.shield(joining)
        finally:
            self.chunks.append(chunk := await joining)
            self._hold(size_of([chunk]) - _COPIES_TO_JOIN * size_of(records))

    async def _send(self) -> None:
        """Time that is spent waiting for the client does not count towards the deadline."""
        now, deadline = asyncio.get_running_loop().time, self._timeout.when()
        assert deadline is not None
        left = deadline - now()
        self._timeout.reschedule(None)
        chunks, self.chunks = self.chunks, []
        size = min(size_of(chunks if self.has_begun else chunks[1:]), self._held)
        self.has_begun = True
        await self._outbox.send(chunks, last=False)
        self._hold(-size)
        self._timeout.reschedule(now() + left)

    def _check_room_to_assemble(self) -> None:
        budget = self._outbox.budget
        if self._held > budget.limit * 3 // 4:
            message = (
                f"a reply in {self._job.output.format} cannot leave in parts, and this one would pass "
                f"{budget.limit // 4:,} bytes: send fewer sentences in each line of /v1/parse/stream"
            )
            raise Refusal(413, "too_large", message, "format")
        budget.check_room(is_small=self._outbox.is_small)

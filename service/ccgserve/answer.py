"""The answer to one request, or to one line of a stream, as it comes from the engine."""

import asyncio
from collections.abc import Callable
from itertools import chain
from typing import Any

from ccgparse.engine.core import Engine
from ccgparse.engine.pieces import as_records
from ccgparse.formats import FORMATS
from ccgparse.pipeline.options import Output, Source
from ccgserve.admission import Charge
from ccgserve.chunks import Chunk, Chunker, size_of
from ccgserve.errors import Refusal
from ccgserve.outbox import Outbox

# Records that are put together at the end are then held in parts, and whole, too.
_COPIES_TO_ASSEMBLE = 3


class Answer:
    """It gathers chunks until its outbox is over its share, and from then on sends them as they come."""

    def __init__(
        self, outbox: Outbox, chunker: Chunker, members: bytes, is_next: Callable[["Answer"], bool]
    ) -> None:
        """`members` begin it, if it is a JSON object. `is_next` says whether all before it has been sent."""
        self._outbox, self._chunker, self._is_next = outbox, chunker, is_next
        self._assembles = FORMATS[chunker.format].assemble is not None
        self._records: list[bytes] = []
        self._held = 0
        self.chunks: list[Chunk] = [chunker.opening(members)]
        self.has_begun = False

    async def complete(
        self, engine: Engine, source: Source, output: Output, charge: Charge, deadline: float
    ) -> None:
        """Leaves in `chunks` whatever has not been sent."""
        self._charge = charge
        pack = as_records if self._assembles else self._chunker
        async with asyncio.timeout_at(deadline) as self._timeout:
            await engine.parse_packed(source, output, pack, self, self._outbox)
            if self._assembles:  # does work for each record that others should not wait for
                self.chunks.append(await asyncio.to_thread(self._chunker, self._records, 0))
                self._records = []
        self.chunks.append(self._chunker.closing())

    def cut_short(self, members: bytes) -> list[Chunk]:
        """What is left to send of a line that has begun and failed."""
        return [*self.chunks, self._chunker.closing(members)]

    def release(self) -> None:
        self._outbox.release(self._held)
        self._held = 0

    def arrived(self, packed: list[Any]) -> None:
        size = _COPIES_TO_ASSEMBLE * size_of(chain(*packed)) if self._assembles else size_of(packed)
        self._held += size
        self._outbox.hold(size)

    async def take(self, packed: list[Any], share: float) -> None:
        self._charge.pay(share)
        if self._assembles:
            self._records += chain(*packed)
            self._check_room_to_assemble()
            return
        self.chunks += packed
        if (self.has_begun or self._outbox.is_over_share) and self._is_next(self):
            await self._send()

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
        self._held -= size
        self._outbox.release(size)
        self._timeout.reschedule(now() + left)

    def _check_room_to_assemble(self) -> None:
        budget = self._outbox.budget
        if self._held > budget.limit * 3 // 4:
            message = (
                f"a reply in {self._chunker.format} cannot leave in parts, and this one would pass "
                f"{budget.limit // 4:,} bytes: send fewer sentences in each line of /v1/parse/stream"
            )
            raise Refusal(413, "too_large", message, "format")
        budget.check_room(is_small=self._outbox.is_small)

"""One source's way through the engine, with the retries that single out a fatal sentence."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ccgparse.base.errors import ModelError
from ccgparse.engine.buckets import Flow
from ccgparse.engine.messages import Divided, EngineError, Failure, Piece, Task
from ccgparse.engine.pieces import in_input_order, single_sentences, whole_piece
from ccgparse.engine.scheduler import Scheduler
from ccgparse.pipeline.options import Output, Source

logger = logging.getLogger(__name__)

# Up to this many words, tokenising beforehand would cost a trip to a worker and gain nothing.
_SMALL_SOURCE_WORDS = 100
# How often a sentence may fail with no company before it is blamed.
_TRIES_ALONE = 2


@dataclass
class Job:
    scheduler: Scheduler
    output: Output
    flow: Flow
    workers: int

    async def run(self, source: Source) -> list[bytes]:
        words = source.estimated_words()
        # Constraints are checked as the source is divided, where a fault can fail no other request.
        if words * self.output.effort <= _SMALL_SOURCE_WORDS and source.constraints is None:
            (answer,) = self.scheduler.parse([whole_piece(source, self.output, words)], self.flow)
            if not isinstance(records := await answer, Failure):
                return records
        divided = await self._ask(Task("divide", (source, self.output, self.workers)))
        if isinstance(divided, Divided):
            return in_input_order(await self._parse(divided.pieces), divided.rank)
        if half := len(source.items) // 2:
            halves = source.part(0, half), source.part(half, len(source.items))
            return [record for part in halves for record in await self.run(part)]
        return await self._give_up(None)

    async def _parse(self, pieces: list[Piece], tries_alone: int = 0) -> list[list[bytes]]:
        """Each piece's records. The sentences of a piece that failed are tried again one by one."""
        results = []
        with _cancelling(self.scheduler.parse(pieces, self.flow, alone=tries_alone > 0)) as answers:
            # The last is likely to finish last, so this wakes about once and not once a piece.
            for piece, answer in zip(pieces[::-1], answers[::-1], strict=True):
                records = await answer
                if isinstance(records, Failure):
                    # In company, a parse model that cannot be loaded may be another request's.
                    lacks_model = tries_alone > 0 and isinstance(records.error, ModelError)
                    if records.error and (lacks_model or isinstance(records.error, EngineError)):
                        raise records.error
                    if tries_alone == _TRIES_ALONE:
                        records = await self._give_up(piece)
                    else:
                        singles = await self._parse(single_sentences(piece), tries_alone + 1)
                        records = [record for (record,) in singles]
                results.append(records)
        return results[::-1]

    async def _give_up(self, piece: Piece | None) -> list[bytes]:
        """A record with the status `error`: with its words, unless even writing those fails."""
        logger.warning("gave up on a sentence that failed every time; its status is 'error'")
        for candidate in [piece, None] if piece else [None]:
            records = await self._ask(Task("give_up", (candidate, self.output)))
            if isinstance(records, list):
                return records
        raise EngineError("the workers fail on every task")

    async def _ask(self, task: Task) -> object:
        for _ in range(1 + _TRIES_ALONE):
            answer = await self.scheduler.run(task)
            if not isinstance(answer, Failure):
                break
            if answer.error:
                raise answer.error
        return answer


@contextmanager
def _cancelling(futures: list[asyncio.Future]) -> Iterator[list[asyncio.Future]]:
    try:
        yield futures
    finally:
        for future in futures:
            future.cancel()

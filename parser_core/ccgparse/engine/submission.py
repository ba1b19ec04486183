"""One source's way through the engine, with the retries that single out a fatal sentence."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ccgparse.base.errors import ModelError
from ccgparse.engine.messages import EngineError, Failure, Piece, Task
from ccgparse.engine.pieces import cut_items, halves
from ccgparse.engine.queue import QUICK_WORDS, Flow
from ccgparse.engine.scheduler import Scheduler
from ccgparse.pipeline.options import Source

logger = logging.getLogger(__name__)

# How often a sentence may fail with no company before it is blamed.
_TRIES_ALONE = 2
_NO_WORDS = Source("tokens", [[]])


@dataclass
class Submission:
    """Its methods return packed records, for pieces in input order."""

    scheduler: Scheduler
    flow: Flow

    async def run(self, whole: Piece) -> list[Any]:
        source = whole.content
        assert isinstance(source, Source)
        words = self.scheduler.piece_words(whole.words)
        # Constraints are checked as a worker divides the source, where a fault can fail no other request.
        if source.constraints is not None or (source.kind == "text" and whole.words > QUICK_WORDS):
            return await self._divide(whole, words)
        return await self._parse(cut_items(whole, words))

    async def _divide(self, piece: Piece, words: int, tries_alone: int = 0) -> list[Any]:
        pieces = await self._ask(Task("divide", (piece, words)))
        if not isinstance(pieces, Failure):
            return await self._parse(pieces, tries_alone)
        if parts := halves(piece):
            return [packed for part in parts for packed in await self._divide(part, words, tries_alone)]
        return [await self._give_up(piece)]

    async def _parse(self, pieces: list[Piece], tries_alone: int = 0) -> list[Any]:
        """The sentences of a piece that failed are tried again one by one."""
        results = []
        with _cancelling(self.scheduler.parse(pieces, self.flow, alone=tries_alone > 0)) as answers:
            # The last is likely to finish last, so this wakes about once and not once a piece.
            for piece, answer in zip(pieces[::-1], answers[::-1], strict=True):
                if not isinstance(found := await answer, Failure):
                    results.append(found)
                    continue
                # In company, a parse model that cannot be loaded may be another request's.
                lacks_model = tries_alone > 0 and isinstance(found.error, ModelError)
                if found.error and (lacks_model or isinstance(found.error, EngineError)):
                    raise found.error
                if tries_alone == _TRIES_ALONE:
                    results.append(await self._give_up(piece))
                else:
                    results += reversed(await self._divide(piece, 1, tries_alone + 1))
        return results[::-1]

    async def _give_up(self, piece: Piece) -> object:
        """A record with the status `error`: with its words, unless even reading or writing those fails."""
        logger.warning("gave up on a sentence that failed every time; its status is 'error'")
        wordless = piece._replace(content=_NO_WORDS)
        for candidate in [piece, wordless] if isinstance(piece.content, bytes) else [wordless]:
            if not isinstance(packed := await self._ask(Task("give_up", (candidate,))), Failure):
                return packed
        raise EngineError("the workers fail on every task")

    async def _ask(self, task: Task) -> Any:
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

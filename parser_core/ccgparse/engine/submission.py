"""One source's way through the engine, with the retries that single out a fatal sentence."""

import logging
from dataclasses import dataclass
from typing import Any

from ccgparse.base.errors import ModelError
from ccgparse.engine.caller import Caller, Receiver
from ccgparse.engine.messages import EngineError, Failure, Piece, Task
from ccgparse.engine.pieces import QUICK_WORDS, cut_items, halves
from ccgparse.engine.queue import QueuedPiece
from ccgparse.engine.scheduler import Scheduler
from ccgparse.pipeline.options import Source

logger = logging.getLogger(__name__)

# How often a sentence may fail in a slice of its own before it is blamed.
_TRIES_ALONE = 2
_NO_WORDS = Source("tokens", [[]])


@dataclass
class Submission:
    scheduler: Scheduler
    caller: Caller
    receiver: Receiver

    async def run(self, whole: Piece) -> None:
        source = whole.content
        assert isinstance(source, Source)
        words = self.scheduler.piece_words(whole.words)
        # Constraints are checked as a worker divides the source, where a fault can fail no other request.
        if not source.is_running_text and source.constraints and len(source.constraints) == len(source.items):
            await self._check_in_turns(cut_items(whole, words), words)
        elif source.constraints is not None or (source.is_running_text and whole.words > QUICK_WORDS):
            await self._divide(whole, words)
        else:
            await self._parse(cut_items(whole, words))

    async def _check_in_turns(self, parts: list[Piece], words: int) -> None:
        """Constraints are checked part by part, with other work in between, and all before any parsing."""
        pieces: list[Piece] = []
        for part in parts:
            checked = await ask(self.scheduler, Task("divide", (part, words)))
            pieces += [part] if isinstance(checked, Failure) else checked
        await self._parse(pieces)

    async def _divide(self, piece: Piece, words: int, tries_alone: int = 0, share: float = 1) -> None:
        pieces = await ask(self.scheduler, Task("divide", (piece, words)))
        if not isinstance(pieces, Failure):
            await self._parse(pieces, tries_alone, share)
        elif parts := halves(piece):
            for part in parts:
                await self._divide(part, words, tries_alone, share / 2)
        else:
            await self._pass_on_given_up(piece, share)

    async def _parse(self, pieces: list[Piece], tries_alone: int = 0, share: float = 1) -> None:
        """The sentences of a piece that failed are tried again one by one."""
        each_word = share / max(sum(piece.words for piece in pieces), 1)
        entries = self.scheduler.parse(pieces, self.caller, self.receiver, alone=tries_alone > 0)
        try:
            for piece, entry in zip(pieces, entries, strict=True):
                words = await self._pass_on(entry, piece.words, each_word)
                if entry.failure:
                    await self._retry(entry.piece, entry.failure, tries_alone, words * each_word)
        finally:
            for entry in entries:
                entry.is_over = True

    async def _pass_on(self, entry: QueuedPiece, words: int, each_word: float) -> int:
        """Give the receiver the piece's records as they come. Returns the words that are left undone."""
        while entry.packed or not entry.is_over:
            if not entry.packed:
                entry.news.clear()
                await entry.news.wait()
                continue
            packed, entry.packed = entry.packed, []
            before, words = words, 0 if entry.is_over and not entry.failure else entry.piece.words
            await self.receiver.take(packed, (before - words) * each_word)
        return words

    async def _retry(self, piece: Piece, failure: Failure, tries_alone: int, share: float) -> None:
        # In a shared slice, the parse model that cannot be loaded may be another request's.
        lacks_model = tries_alone > 0 and isinstance(failure.error, ModelError)
        if failure.error and (lacks_model or isinstance(failure.error, EngineError)):
            raise failure.error
        if tries_alone == _TRIES_ALONE:
            await self._pass_on_given_up(piece, share)
        else:
            await self._divide(piece, 1, tries_alone + 1, share)

    async def _pass_on_given_up(self, piece: Piece, share: float) -> None:
        self.receiver.arrived(packed := [await self._give_up(piece)])
        await self.receiver.take(packed, share)

    async def _give_up(self, piece: Piece) -> object:
        """A record with the status `error`: with its words, unless even reading or writing those fails."""
        logger.warning("gave up on a sentence that failed every time; its status is 'error'")
        wordless = piece._replace(content=_NO_WORDS)
        for candidate in [piece, wordless] if isinstance(piece.content, bytes) else [wordless]:
            if not isinstance(packed := await ask(self.scheduler, Task("give_up", (candidate,))), Failure):
                return packed
        raise EngineError("the workers fail on every task")


async def ask(scheduler: Scheduler, task: Task) -> Any:
    """A worker's answer to a short task, or a `Failure` if it failed every time."""
    for _ in range(1 + _TRIES_ALONE):
        answer = await scheduler.run(task)
        if not isinstance(answer, Failure):
            break
        if answer.error:
            raise answer.error
    return answer

"""Hands waiting work to whichever worker is free."""

import asyncio
from collections import deque
from functools import partial
from typing import Any, NamedTuple

from ccgparse.engine.messages import Failure, Piece, Task
from ccgparse.engine.observer import Observer
from ccgparse.engine.pool import Pool
from ccgparse.engine.process import ChildProcess, Reply
from ccgparse.engine.queue import QUICK_WORDS, FairQueue, Flow, Slice

_SWEEP_SECONDS = 0.1

_Packed = list[object] | Failure  # for each piece of a slice


class Sizes(NamedTuple):
    """In words. A slice is large enough to be efficient, and small enough to wait behind."""

    least: int
    largest_piece: int
    largest_slice: int


_ON_CPU = Sizes(QUICK_WORDS, 2048, 4096)
# A worker that does not tag is four times as quick, and a device's blocks should be large.
_ON_DEVICE = Sizes(2048, 16384, 24576)


class Scheduler:
    """With a tagger process, a busy worker exchanges the slice that it holds for its next one.

    So the device tags one slice while the worker searches another.
    """

    def __init__(
        self, workers: Pool, tagger: Pool, observer: Observer, *, max_wait: float, task_timeout: float
    ) -> None:
        self._workers = workers
        self._tagger = tagger
        self._observer = observer
        self._task_timeout = task_timeout
        self._loop = asyncio.get_running_loop()
        self._errands: deque[tuple[Task, asyncio.Future[Any]]] = deque()
        self.queue = FairQueue(max_wait)
        self._held: dict[ChildProcess, Slice] = {}
        self._words_at_work = 0
        self._stopped: Failure | None = None
        self._sweep_is_due = False

    @property
    def sizes(self) -> Sizes:
        return _ON_DEVICE if self._has_tagger else _ON_CPU

    def piece_words(self, words: int) -> int:
        """For a new request. Its pieces need be small only if there would otherwise be idle workers."""
        share = (words + self.queue.words + self._words_at_work) // (2 * self._workers.size)
        return min(max(share, self.sizes.least), self.sizes.largest_piece)

    def run(self, task: Task) -> asyncio.Future[Any]:
        """Run a short task on the next free worker, ahead of any parsing."""
        answer = self._loop.create_future()
        self._errands.append((task, answer))
        self.dispatch()
        return answer

    def parse(self, pieces: list[Piece], flow: Flow, *, alone: bool = False) -> list[asyncio.Future[Any]]:
        """Queue pieces. Cancelling one's future drops it if it is still waiting."""
        now = self._loop.time()
        answers = [self._loop.create_future() for _ in pieces]
        for piece, answer in zip(pieces, answers, strict=True):
            self.queue.add(piece, flow, answer, now, alone=alone)
        self.dispatch()
        return answers

    def sweep_soon(self) -> None:
        """Free the work of callers who have gone: once, however many go at about the same time."""
        if not self._sweep_is_due:
            self._sweep_is_due = True
            self._loop.call_later(_SWEEP_SECONDS, self._sweep)

    def stop(self, failure: Failure) -> None:
        """Answer all waiting and future work with this failure."""
        self._stopped = failure
        self.dispatch()

    def dispatch(self) -> None:
        if self._stopped:
            self._refuse_all(self._stopped)
        while (self._errands or self.queue) and (worker := self._workers.available()):
            self._give_work(worker)
        for worker in [worker for worker in self._held if not worker.is_busy]:
            self._exchange(worker, None)

    @property
    def _has_tagger(self) -> bool:
        return bool(self._tagger.ready)

    def _give_work(self, worker: ChildProcess) -> None:
        # An even share of what is left, so that the workers finish together.
        share = min(max(self.queue.words // self._workers.size, self.sizes.least), self.sizes.largest_slice)
        if self._errands:
            task, answer = self._errands.popleft()
            if not answer.done():
                self._send(worker, task, partial(self._errand_done, answer))
        elif work := self.queue.take(self._loop.time(), share):
            self._words_at_work += work.words
            on_device = self._has_tagger and work.words >= QUICK_WORDS and not work.tickets[0].alone
            if on_device and (self.queue or worker in self._held):
                self._exchange(worker, work)
                return
            self._send(worker, Task("parse", (work.pieces, on_device)), partial(self._finished, work))
            if not on_device:
                self._observer.batch_left(work.reason, sum(piece.sentences for piece in work.pieces))
        if worker in self._held:  # or a stream of quick work could keep it waiting
            self._exchange(worker, None)

    def _exchange(self, worker: ChildProcess, new: Slice | None) -> None:
        task = Task("exchange", (new.pieces if new else [],))
        self._send(worker, task, partial(self._exchanged, worker, self._held.pop(worker, None), new))

    def _send(self, worker: ChildProcess, task: Task, reply: Reply) -> None:
        worker.send(task, reply, self._task_timeout)

    def _sweep(self) -> None:
        self._sweep_is_due = False
        self._errands = deque(errand for errand in self._errands if not errand[1].done())
        self.queue.drop_abandoned()

    def _errand_done(self, future: asyncio.Future[Any], answer: object) -> None:
        _settle(future, answer)
        self.dispatch()

    def _exchanged(self, worker: ChildProcess, old: Slice | None, new: Slice | None, packed: _Packed) -> None:
        if new and isinstance(packed, Failure):
            self._answer(new, packed)
        elif new:
            self._held[worker] = new
        self._finished(old, packed)

    def _finished(self, work: Slice | None, packed: _Packed) -> None:
        if work:
            self._answer(work, packed)
        self.dispatch()

    def _answer(self, work: Slice, packed: _Packed) -> None:
        self._words_at_work -= work.words
        for i, ticket in enumerate(work.tickets):
            _settle(ticket.answer, packed if isinstance(packed, Failure) else packed[i])

    def _refuse_all(self, failure: Failure) -> None:
        while self._errands:
            _settle(self._errands.popleft()[1], failure)
        while work := self.queue.take(0.0, self.queue.words):
            for ticket in work.tickets:
                _settle(ticket.answer, failure)


def _settle(future: asyncio.Future[Any], answer: object) -> None:
    if not future.done():
        future.set_result(answer)

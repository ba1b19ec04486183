"""Hands waiting work to whichever worker is free."""

import asyncio
from collections import deque
from functools import partial
from typing import Any, NamedTuple

from ccgparse.base.allowance import UNLIMITED
from ccgparse.engine.caller import Caller, Receiver
from ccgparse.engine.messages import Failure, Piece, Shift, ShiftDone, Task
from ccgparse.engine.observer import Observer
from ccgparse.engine.pool import Pool
from ccgparse.engine.process import ChildProcess, Reply
from ccgparse.engine.queue import QUICK_WORDS, FairQueue, Slice, Ticket

_SWEEP_SECONDS = 0.1
# A worker cannot stop inside a sentence. After so long on one task, it takes quick work in its side lane.
_HELD_UP_SECONDS = 0.08
_WATCH_SECONDS = 0.02

_Done = ShiftDone | Failure


class Sizes(NamedTuple):
    """In words. A slice is large enough to be efficient, and small enough to wait behind."""

    least: int
    largest_piece: int
    largest_slice: int
    seconds: float  # for one pass over a slice; usual text needs less, even on a slow processor

    def words_in(self, seconds: float) -> int:
        """What so much of a worker's time is charged as. A slice has two long passes."""
        return round(seconds / (2 * self.seconds) * self.largest_slice)


_ON_CPU = Sizes(QUICK_WORDS, 1536, 3072, 0.04)
# A worker that does not tag is four times as quick, and a device's blocks should be large.
_ON_DEVICE = Sizes(2048, 16384, 24576, 0.32)


class Scheduler:
    """With a tagger process, a busy worker exchanges the slice that it holds for its next one.

    So the device tags one slice while the worker searches another.
    """

    def __init__(
        self,
        workers: Pool,
        tagger: Pool,
        observer: Observer,
        *,
        max_wait: float,
        task_timeout: float,
        is_shared: bool,
    ) -> None:
        self._is_shared = is_shared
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
        self._watch_is_due = False
        self._suspects_at_work = 0  # a side lane would be company for them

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

    def parse(self, pieces: list[Piece], caller: Caller, receiver: Receiver, *, alone: bool) -> list[Ticket]:
        """Queue pieces. Retries go ahead of the rest of their caller."""
        now = self._loop.time()
        tickets = [Ticket(caller, receiver, piece, now, alone) for piece in pieces]
        for ticket in reversed(tickets) if alone else tickets:
            self.queue.add(ticket, first=alone)
        self.dispatch()
        return tickets

    def resume(self) -> None:
        self.queue.resume()
        self.dispatch()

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
        if self.queue and not self._watch_is_due and self._workers.has_side_lanes:
            self._watch_is_due = True
            self._loop.call_later(_WATCH_SECONDS, self._watch)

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
            self._suspects_at_work += work.tickets[0].alone
            on_device = self._has_tagger and work.words >= QUICK_WORDS and not work.tickets[0].alone
            if on_device and (self.queue or worker in self._held):
                self._exchange(worker, work)
                return
            self._parse(worker, work, on_device, partial(self._finished, work))
        if worker in self._held:  # or a stream of quick work could keep it waiting
            self._exchange(worker, None)

    def _watch(self) -> None:
        self._watch_is_due = False
        self._overtake()

    def _overtake(self) -> None:
        self.dispatch()
        for lane in self._workers.free_side_lanes(self._loop.time() - _HELD_UP_SECONDS):
            if self._suspects_at_work or not (work := self.queue.take_quick()):
                return
            self._words_at_work += work.words
            self._parse(lane, work, False, partial(self._overtook, work))

    def _parse(self, worker: ChildProcess, work: Slice, on_device: bool, reply: Reply) -> None:
        self._send(worker, Task("parse", (self._shift(work), on_device)), reply)
        if not on_device:
            self._observer.batch_left(work.reason, sum(t.piece.sentences for t in work.tickets))

    def _exchange(self, worker: ChildProcess, new: Slice | None) -> None:
        task = Task("exchange", (new and self._shift(new),))
        self._send(worker, task, partial(self._exchanged, worker, self._held.pop(worker, None), new))

    def _shift(self, work: Slice) -> Shift:
        """A piece's words may be an estimate, and far too low."""
        sizes, tickets = self.sizes, work.tickets
        limits = [
            min(2 * t.piece.words + QUICK_WORDS, int(sizes.largest_slice / t.caller.cost)) for t in tickets
        ]
        return Shift([t.piece for t in tickets], limits, sizes.seconds if self._is_shared else UNLIMITED)

    def _send(self, worker: ChildProcess, task: Task, reply: Reply) -> None:
        worker.send(task, reply, self._task_timeout)

    def _sweep(self) -> None:
        self._sweep_is_due = False
        self._errands = deque(errand for errand in self._errands if not errand[1].done())
        self.queue.drop_abandoned()
        self.dispatch()

    def _errand_done(self, future: asyncio.Future[Any], answer: object) -> None:
        _settle(future, answer)
        self.dispatch()

    def _exchanged(self, worker: ChildProcess, old: Slice | None, new: Slice | None, done: _Done) -> None:
        if new and isinstance(done, Failure):
            self._answer(new, done)
        elif new:
            self._held[worker] = new
        self._finished(old, done)

    def _finished(self, work: Slice | None, done: _Done) -> None:
        if work:
            self._answer(work, done)
        self.dispatch()

    def _overtook(self, work: Slice, done: _Done) -> None:
        self._answer(work, done)
        self._overtake()

    def _answer(self, work: Slice, done: _Done) -> None:
        self._words_at_work -= work.words
        self._suspects_at_work -= work.tickets[0].alone
        for ticket in work.tickets:
            ticket.caller.at_work -= 1
        self.queue.resume()
        if isinstance(done, Failure):
            for ticket in work.tickets:
                ticket.fail(done)
            return
        self._charge(work, done)
        # Backwards, so that what is handed back keeps its order at the front of its caller.
        for ticket, progress in zip(work.tickets[::-1], done.progress[::-1], strict=True):
            if not ticket.is_over:
                ticket.advance(progress)
            if not ticket.is_over:
                self.queue.add(ticket, first=True)

    def _charge(self, work: Slice, done: ShiftDone) -> None:
        """Callers pay for words in advance. Give back what was not done, and add time beyond the usual."""
        words = []
        for ticket, (packed, rest) in zip(work.tickets, done.progress, strict=True):
            left = rest.words if rest else 0
            words.append(ticket.piece.words - left)
            ticket.caller.turn -= left
            if packed:
                ticket.caller.cost = 1.0
        if self._is_shared and (excess := self.sizes.words_in(done.seconds) - sum(words)) > QUICK_WORDS:
            caller = work.tickets[done.last].caller
            caller.turn += excess
            caller.cost = 1 + excess / max(words[done.last], 1)

    def _refuse_all(self, failure: Failure) -> None:
        while self._errands:
            _settle(self._errands.popleft()[1], failure)
        for ticket in self.queue:
            ticket.fail(failure)
        self.queue.drop_abandoned()


def _settle(future: asyncio.Future[Any], answer: object) -> None:
    if not future.done():
        future.set_result(answer)

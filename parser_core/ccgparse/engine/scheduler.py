"""Hands waiting work to whichever worker is free."""

import asyncio
from collections import deque
from functools import partial
from typing import Any, NamedTuple

from ccgparse.base.allowance import UNLIMITED
from ccgparse.engine.caller import Caller, Receiver
from ccgparse.engine.messages import Failure, Piece, SliceDone, Task
from ccgparse.engine.observer import Observer
from ccgparse.engine.pieces import QUICK_WORDS
from ccgparse.engine.pool import Pool
from ccgparse.engine.process import ChildProcess, Reply
from ccgparse.engine.queue import FairQueue, QueuedPiece, Slice

_SWEEP_SECONDS = 0.1
# A worker cannot stop inside a sentence. After so long on one task, it takes quick work in its side lane.
_HELD_UP_SECONDS = 0.08
_WATCH_SECONDS = 0.02

_Done = SliceDone | Failure


class Sizes(NamedTuple):
    """In words. A slice is large enough to be efficient, and small enough to wait behind."""

    least: int
    largest_piece: int
    largest_slice: int
    seconds: float  # for searching a slice, and again for writing it; usual text needs less

    def words_in(self, seconds: float) -> int:
        """The words that this time is charged as: searching and writing in full count as a full slice."""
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
        self._short_tasks: deque[tuple[Task, asyncio.Future[Any]]] = deque()
        self.queue = FairQueue(max_wait)
        self._held: dict[ChildProcess, Slice] = {}
        self._words_at_work = 0
        self._stopped: Failure | None = None
        self._sweep_is_due = False
        self._watch_is_due = False
        # While a piece is parsed alone, side lanes stay empty, or a crash in one would be blamed on it.
        self._alone_at_work = 0

    @property
    def sizes(self) -> Sizes:
        return _ON_DEVICE if self._has_tagger else _ON_CPU

    def piece_words(self, words: int) -> int:
        """The size for a new request's pieces, which are small only if workers would otherwise be idle."""
        share = (words + self.queue.words + self._words_at_work) // (2 * self._workers.size)
        return min(max(share, self.sizes.least), self.sizes.largest_piece)

    def run(self, task: Task) -> asyncio.Future[Any]:
        """Run a short task on the next free worker, ahead of any parsing."""
        answer = self._loop.create_future()
        self._short_tasks.append((task, answer))
        self.dispatch()
        return answer

    def parse(
        self, pieces: list[Piece], caller: Caller, receiver: Receiver, *, alone: bool
    ) -> list[QueuedPiece]:
        """Queue pieces. Retries go ahead of the rest of their caller."""
        now = self._loop.time()
        entries = [QueuedPiece(caller, receiver, piece, now, alone) for piece in pieces]
        for entry in reversed(entries) if alone else entries:
            self.queue.add(entry, first=alone)
        self.dispatch()
        return entries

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
        while (self._short_tasks or self.queue) and (worker := self._workers.available()):
            self._give_work(worker)
        for worker in [worker for worker in self._held if not worker.is_busy]:
            self._exchange(worker, None)
        if self.queue and self.queue.quick_pieces and not self._watch_is_due and self._workers.has_side_lanes:
            self._watch_is_due = True
            self._loop.call_later(_WATCH_SECONDS, self._watch)

    @property
    def _has_tagger(self) -> bool:
        return bool(self._tagger.ready)

    @property
    def _pass_seconds(self) -> float:
        return self.sizes.seconds if self._is_shared else UNLIMITED

    def _give_work(self, worker: ChildProcess) -> None:
        # An even share of what is left, so that the workers finish together.
        share = min(max(self.queue.words // self._workers.size, self.sizes.least), self.sizes.largest_slice)
        if self._short_tasks:
            task, answer = self._short_tasks.popleft()
            if not answer.done():
                worker.send(task, partial(self._short_task_done, answer), self._task_timeout)
        elif work := self.queue.take(self._loop.time(), share):
            self._words_at_work += work.words
            self._alone_at_work += work.entries[0].alone
            on_device = self._has_tagger and work.words >= QUICK_WORDS and not work.entries[0].alone
            if on_device and (self.queue or worker in self._held):
                self._exchange(worker, work)
                return
            self._parse(worker, work, on_device, partial(self._finished, work))
        if worker in self._held:  # or quick pieces could keep its held slice waiting for ever
            self._exchange(worker, None)

    def _watch(self) -> None:
        self._watch_is_due = False
        self._fill_side_lanes()

    def _fill_side_lanes(self) -> None:
        self.dispatch()
        for lane in self._workers.free_side_lanes(self._loop.time() - _HELD_UP_SECONDS):
            if self._alone_at_work or not (work := self.queue.take_quick()):
                return
            self._words_at_work += work.words
            self._parse(lane, work, False, partial(self._side_lane_finished, work))

    def _parse(self, worker: ChildProcess, work: Slice, on_device: bool, reply: Reply) -> None:
        worker.send(Task("parse", (work.pieces, self._pass_seconds, on_device)), reply, self._task_timeout)
        if not on_device:
            self._observer.batch_left(work.reason, sum(piece.sentences for piece in work.pieces))

    def _exchange(self, worker: ChildProcess, new: Slice | None) -> None:
        reply = partial(self._exchanged, worker, self._held.pop(worker, None), new)
        worker.send(
            Task("exchange", (new.pieces if new else [], self._pass_seconds)), reply, self._task_timeout
        )

    def _sweep(self) -> None:
        self._sweep_is_due = False
        self._short_tasks = deque((task, answer) for task, answer in self._short_tasks if not answer.done())
        self.queue.drop_abandoned()
        self.dispatch()

    def _short_task_done(self, future: asyncio.Future[Any], answer: object) -> None:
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

    def _side_lane_finished(self, work: Slice, done: _Done) -> None:
        self._answer(work, done)
        self._fill_side_lanes()

    def _answer(self, work: Slice, done: _Done) -> None:
        self._words_at_work -= work.words
        self._alone_at_work -= work.entries[0].alone
        for entry in work.entries:
            entry.caller.at_work -= 1
        self.queue.resume()
        if isinstance(done, Failure):
            for entry in work.entries:
                entry.fail(done)
            return
        self._charge(work, done)
        # Backwards, so that what is handed back keeps its order at the front of its caller.
        for entry, progress in zip(work.entries[::-1], done.progress[::-1], strict=True):
            if not entry.is_over:
                entry.advance(progress)
            if not entry.is_over:
                self.queue.add(entry, first=True)

    def _charge(self, work: Slice, done: SliceDone) -> None:
        """Callers pay for words in advance. Give back what was not done, and add time beyond the usual."""
        excess = self.sizes.words_in(done.seconds) - work.words
        for entry, (_, rest) in zip(work.entries, done.progress, strict=True):
            if rest:
                entry.caller.turn -= rest.words
                excess += rest.words
        if self._is_shared and excess > QUICK_WORDS:
            work.entries[done.last].caller.turn += excess

    def _refuse_all(self, failure: Failure) -> None:
        while self._short_tasks:
            _settle(self._short_tasks.popleft()[1], failure)
        for entry in self.queue:
            entry.fail(failure)
        self.queue.drop_abandoned()


def _settle(future: asyncio.Future[Any], answer: object) -> None:
    if not future.done():
        future.set_result(answer)

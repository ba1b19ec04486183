"""Hands waiting work to whichever process can take it."""

import asyncio
from collections import deque
from functools import partial
from typing import Any

from ccgparse.engine.buckets import Batch, Buckets, Flow, Ticket
from ccgparse.engine.messages import Failure, Piece, Task
from ccgparse.engine.observer import Observer
from ccgparse.engine.pool import Pool

# A worker's slice: large enough for efficient matrix products, small enough to wait behind.
MIN_SLICE_WORDS = 128
MAX_SLICE_WORDS = 4096
# One batch on the GPU and the next already in its socket.
_TAGGER_LOAD = 2
_SWEEP_SECONDS = 0.1


class Scheduler:
    """Pieces go from `buckets` to the workers, by way of the tagger process if there is one."""

    def __init__(
        self, workers: Pool, tagger: Pool | None, observer: Observer, *, max_wait: float, task_timeout: float
    ) -> None:
        self._workers = workers
        self._tagger = tagger
        self._observer = observer
        self._task_timeout = task_timeout
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._errands: deque[tuple[Task, asyncio.Future[Any]]] = deque()
        self.buckets = Buckets(max_wait)
        self._for_workers = Buckets(max_wait) if tagger else self.buckets
        self._stopped: Failure | None = None
        self._sweep_is_due = False

    def run(self, task: Task) -> asyncio.Future[Any]:
        """Run a short task on the next free worker, ahead of any parsing."""
        answer = self._loop.create_future()
        self._errands.append((task, answer))
        self.dispatch()
        return answer

    def parse(
        self, pieces: list[Piece], flow: Flow, *, alone: bool = False
    ) -> list[asyncio.Future[list[bytes] | Failure]]:
        """Queue pieces. Cancelling one's future drops it if it is still waiting."""
        now = self._loop.time()
        answers: list[asyncio.Future[list[bytes] | Failure]] = []
        for piece in pieces:
            answers.append(self._loop.create_future())
            # The workers' clock, since a tagger process runs ahead of them.
            turn = self._for_workers.next_turn(flow, piece.words)
            self.buckets.add(Ticket(turn, flow, piece, answers[-1], alone), now)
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
            return
        while (self._errands or self._for_workers) and (worker := self._workers.available()):
            if self._errands:
                task, answer = self._errands.popleft()
                if not answer.done():
                    worker.send(task, partial(self._errand_done, answer), self._task_timeout)
            elif batch := self._for_workers.take_slice(self._loop.time(), self._slice_words()):
                worker.send(_task("finish", batch), partial(self._finished, batch), self._task_timeout)
                if not self._tagger:
                    self._observer.batch_left(batch)
        if self._tagger:
            self._feed_tagger(self._tagger)

    def _sweep(self) -> None:
        self._sweep_is_due = False
        self._errands = deque(errand for errand in self._errands if not errand[1].done())
        for queue in {self.buckets, self._for_workers}:
            queue.drop_abandoned()

    def _slice_words(self) -> int:
        """An even share of what is left, so that the workers finish together."""
        return min(max(self._for_workers.words // self._workers.size, MIN_SLICE_WORDS), MAX_SLICE_WORDS)

    def _feed_tagger(self, pool: Pool) -> None:
        if self._timer:
            self._timer.cancel()
        # While the workers have plenty, a batch that left early would only be smaller.
        workers_need_more = self._for_workers.words < self._workers.size * MAX_SLICE_WORDS
        while self.buckets and (tagger := pool.available(_TAGGER_LOAD)):
            idle = workers_need_more and not tagger.load
            if batch := self.buckets.take_bucket(self._loop.time(), tagger_idle=idle):
                tagger.send(_task("tag", batch), partial(self._tagged, batch), self._task_timeout)
                self._observer.batch_left(batch)
            elif self.buckets:
                self._timer = self._loop.call_at(self.buckets.next_due(), self.dispatch)
                return

    def _errand_done(self, future: asyncio.Future[Any], answer: object) -> None:
        _settle(future, answer)
        self.dispatch()

    def _tagged(self, batch: Batch, beams: list[bytes] | Failure) -> None:
        if isinstance(beams, Failure):
            self._finished(batch, beams)
            return
        now = self._loop.time()
        for ticket, beam in zip(batch.tickets, beams, strict=True):
            ticket.piece = ticket.piece._replace(beam=beam)
            self._for_workers.add(ticket, now)
        self.dispatch()

    def _finished(self, batch: Batch, records: list[list[bytes]] | Failure) -> None:
        for i, ticket in enumerate(batch.tickets):
            _settle(ticket.answer, records if isinstance(records, Failure) else records[i])
        self.dispatch()

    def _refuse_all(self, failure: Failure) -> None:
        while self._errands:
            _settle(self._errands.popleft()[1], failure)
        for queue in (self.buckets, self._for_workers):
            while batch := queue.take_slice(0.0, MAX_SLICE_WORDS):
                for ticket in batch.tickets:
                    _settle(ticket.answer, failure)


def _task(method: Any, batch: Batch) -> Task:
    return Task(method, ([ticket.piece for ticket in batch.tickets],))


def _settle(future: asyncio.Future[Any], answer: object) -> None:
    if not future.done():
        future.set_result(answer)

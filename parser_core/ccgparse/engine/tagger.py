"""The tagger process: takes orders from the workers, and keeps the device busy with them."""

import asyncio
import socket
import threading
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any, NamedTuple

import uvloop

from ccgparse.engine import tagger_socket
from ccgparse.engine.buckets import Buckets
from ccgparse.engine.channel import Channel
from ccgparse.engine.messages import DeviceUse, Reason, Setup
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import Scores
from ccgparse.taggers import DeviceTagger
from ccgparse.taggers.runs import Run

# The device runs one flight while the host prepares or delivers the other.
_FLIGHTS = 2


@dataclass
class _Order:
    worker: Channel
    number: int
    labels: set[str]  # it is not sent those that other orders in its blocks asked for
    missing: int  # words
    parts: dict[int, Scores] = field(default_factory=dict)  # by their first word


class _Span(NamedTuple):
    """Some of an order's words, which count through its runs end to end."""

    order: _Order
    start: int
    stop: int


class _Flight(NamedTuple):
    """The batches that were given to the device together."""

    spans: deque[_Span]
    started: Any
    since: float


class TaggerProcess:
    """Any error ends the process, since after some a CUDA context fails every later call."""

    def __init__(self, setup: Setup) -> None:
        assert setup.tagger_socket is not None
        self._socket = socket.socket(fileno=setup.tagger_socket)
        self._tagger: DeviceTagger = resolve_name(setup.device_loader)(
            ModelFolder.open(setup.model), setup.device
        )
        self._buckets: Buckets[_Span] = Buckets(setup.max_wait)
        self._in_flight = 0
        self._unwatched: SimpleQueue[_Flight] = SimpleQueue()
        self._ended: deque[_Flight] = deque()
        self._changed = asyncio.Event()
        self._is_awaited = False  # whether a worker has nothing to do until a waiting run is tagged
        self._batches: list[tuple[Reason, int]] = []
        self._seconds = self._landed = 0.0
        self._padding = self._tagger.padding

    def serve(self, channel: socket.socket) -> None:
        uvloop.run(self._serve())

    def take_order(self, worker: Channel, number: int, runs: list[Run]) -> None:
        order = _Order(worker, number, {name for run in runs for name in run.labels}, 0)
        now = time.monotonic()
        for run in runs:
            start, order.missing = order.missing, order.missing + len(run.features)
            self._buckets.add(run, _Span(order, start, order.missing), now)
        self._deliver_if_whole(order)
        self._changed.set()

    def hurry(self, worker: Channel, number: int) -> None:
        if any(order.worker is worker and order.number == number for order, _, _ in self._buckets.owners()):
            self._is_awaited = True
            self._changed.set()

    async def _serve(self) -> None:
        loop = asyncio.get_running_loop()
        callers: deque[socket.socket] = deque()

        def admit() -> None:
            callers.append(tagger_socket.accept(self._socket))
            self._changed.set()

        loop.add_reader(self._socket, admit)
        threading.Thread(target=self._watch, args=(loop,), daemon=True).start()
        while True:
            self._changed.clear()
            if callers:
                await loop.create_unix_connection(lambda: _WorkerChannel(self), sock=callers.popleft())
            elif self._in_flight < _FLIGHTS and self._buckets and self._take_off():
                continue
            elif self._ended:
                self._in_flight -= 1
                self._land(self._ended.popleft())
            else:
                await self._wait_for_change()

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        """On a thread of its own, which costs less than an executor's futures. Flights end in order."""
        while True:
            flight = self._unwatched.get()
            with suppress(Exception):  # `finish` meets the same error
                self._tagger.wait(flight.started)
            self._ended.append(flight)
            loop.call_soon_threadsafe(self._changed.set)

    async def _wait_for_change(self) -> None:
        timer = None
        if self._buckets and self._in_flight < _FLIGHTS:
            # The loop's timers count whole milliseconds, and one that fired early would spin.
            delay = max(self._buckets.next_due() - time.monotonic(), 0.001)
            timer = asyncio.get_running_loop().call_later(delay, self._changed.set)
        await self._changed.wait()
        if timer:
            timer.cancel()

    def _take_off(self) -> bool:
        now = time.monotonic()
        # While the workers have other work, a batch that left early would only be smaller.
        if not (batches := self._buckets.take(now, at_once=self._is_awaited and not self._in_flight)):
            return False
        self._is_awaited &= bool(self._buckets)
        self._batches += [(batch.reason, batch.sentences) for batch in batches]
        started = self._tagger.start([run for batch in batches for run in batch.runs])
        spans = _merged(span for batch in batches for span in batch.owners)
        self._unwatched.put(_Flight(spans, started, now))
        self._in_flight += 1
        return True

    def _land(self, flight: _Flight) -> None:
        found = self._tagger.finish(flight.started)
        since, self._landed = max(flight.since, self._landed), time.monotonic()
        self._seconds += self._landed - since
        for scores in found:
            taken = 0
            while taken < scores.n_words:
                order, start, stop = flight.spans.popleft()
                size = min(stop - start, scores.n_words - taken)
                if start + size < stop:
                    flight.spans.appendleft(_Span(order, start + size, stop))
                order.parts[start] = scores.slice(taken, taken := taken + size).with_only(order.labels)
                order.missing -= size
                self._deliver_if_whole(order)

    def _deliver_if_whole(self, order: _Order) -> None:
        if order.missing:
            return
        tagger = self._tagger
        use = DeviceUse(self._batches, self._seconds, tagger.padding - self._padding, tagger.reserved_bytes)
        self._batches, self._seconds, self._padding = [], 0.0, tagger.padding
        order.worker.write((order.number, [order.parts[start] for start in sorted(order.parts)], use))


def _merged(spans: Iterable[_Span]) -> deque[_Span]:
    """Neighbours in one order become one span, which is cheaper to send."""
    merged: deque[_Span] = deque()
    for span in spans:
        joins = merged and merged[-1].order is span.order and merged[-1].stop == span.start
        merged.append(_Span(span.order, merged.pop().start, span.stop) if joins else span)
    return merged


class _WorkerChannel(Channel):
    def __init__(self, process: TaggerProcess) -> None:
        super().__init__()
        self._process = process

    def message_received(self, message: int | tuple[int, list[Run]]) -> None:
        if isinstance(message, int):
            self._process.hurry(self, message)
        else:
            self._process.take_order(self, *message)

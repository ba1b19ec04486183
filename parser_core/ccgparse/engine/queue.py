"""The pieces that wait for a worker, and the order in which they leave."""

import asyncio
import heapq
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple

from ccgparse.derivations.results import MAX_WORDS
from ccgparse.engine.caller import Caller, Receiver
from ccgparse.engine.messages import Failure, Piece, Progress, Reason
from ccgparse.taggers.runs import BUCKET_SIZE, bucket_of

# Less work than this is quick: it never waits for larger pieces in its slice, nor for the tagger process.
QUICK_WORDS = 128


@dataclass(slots=True)
class Ticket:
    """A waiting piece, and what has come of it so far."""

    caller: Caller
    receiver: Receiver
    piece: Piece  # or what the workers have left of it
    since: float
    alone: bool  # suspected of a crash, so given no company
    packed: list[Any] = field(default_factory=list)  # not yet taken
    failure: Failure | None = None
    is_over: bool = False  # it is done, it has failed, or its caller has gone
    news: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def work(self) -> int:
        return round(self.piece.words * self.caller.cost)

    @property
    def may_overtake(self) -> bool:
        return self.work < QUICK_WORDS and not (self.caller.at_work or self.alone or self.is_over)

    def advance(self, progress: Progress) -> None:
        self.packed += progress.packed
        self.receiver.arrived(progress.packed)
        self.piece, self.is_over = progress.rest or self.piece, progress.rest is None
        self.news.set()

    def fail(self, failure: Failure) -> None:
        self.failure, self.is_over = failure, True
        self.news.set()


class Slice(NamedTuple):
    """What a worker parses in one task."""

    tickets: list[Ticket]
    words: int
    reason: Reason


class FairQueue:
    """Start-time fair queueing.

    A caller's turn starts at the queue's clock and grows by the work that is done for it, and the clock
    follows the turns served. So a new request goes next, however much a large one has waiting, and
    requests that wait together share the machine evenly.
    """

    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._tickets: dict[Caller, deque[Ticket]] = {}
        self._turns: list[tuple[int, int, Caller]] = []  # a heap of the callers that are not paused
        self._paused: list[Caller] = []
        self._arrivals = count()
        self._clock = 0
        self._sentences = 0
        self.words = 0

    def __bool__(self) -> bool:
        return bool(self._turns)

    def __iter__(self) -> Iterator[Ticket]:
        return chain.from_iterable(self._tickets.values())

    def add(self, ticket: Ticket, *, first: bool = False) -> None:
        if (own := self._tickets.get(ticket.caller)) is None:
            own = self._tickets[ticket.caller] = deque()
            self._line_up(ticket.caller)
        own.insert(0 if first else len(own), ticket)
        self._count(ticket, 1)

    def resume(self) -> None:
        """Ask the paused callers again."""
        paused, self._paused = self._paused, []
        for caller in paused:
            self._line_up(caller)

    def drop_abandoned(self) -> None:
        """Forget the tickets whose callers have gone. Their turns might be a long time coming."""
        kept = [ticket for ticket in self if not ticket.is_over]
        self._tickets, self._turns, self._paused, self._sentences, self.words = {}, [], [], 0, 0
        for ticket in kept:
            self.add(ticket)

    def depths(self) -> Counter[int]:
        """Waiting sentences, by the length bucket of their piece's mean."""
        depths: Counter[int] = Counter()
        for piece in (ticket.piece for ticket in self):
            mean = piece.words // (piece.output.effort * piece.sentences) - 1
            depths[bucket_of(min(max(mean, 1), MAX_WORDS + 1))] += piece.sentences
        return depths

    def take(self, now: float, max_words: int) -> Slice | None:
        """About `max_words`, from any requests."""
        is_full = self._sentences >= BUCKET_SIZE
        tickets: list[Ticket] = []
        words = work = 0
        while (ticket := self._next()) and (not tickets or _may_join(tickets[0], ticket, work, max_words)):
            if not tickets:
                self._clock = max(self._clock, ticket.caller.turn)
            # New requests all start at the clock, so if it stood still they could starve an older one.
            self._clock += 1 + ticket.piece.words // (2 * len(self._turns))
            self._hand_out(ticket)
            tickets.append(ticket)
            words += ticket.piece.words
            work += ticket.work
        if not tickets:
            return None
        has_waited = now >= tickets[0].since + self._max_wait
        return Slice(tickets, words, "full" if is_full else "waited" if has_waited else "idle")

    def take_quick(self) -> Slice | None:
        """Out of turn: the first quick piece of a caller that has no other at work."""
        for *_, caller in sorted(self._turns):
            if (ticket := self._tickets[caller][0]).may_overtake and caller.may_run():
                self._hand_out(ticket)
                return Slice([ticket], ticket.piece.words, "idle")
        return None

    def _hand_out(self, ticket: Ticket) -> None:
        ticket.caller.turn += ticket.piece.words
        ticket.caller.at_work += 1
        self._remove(ticket)

    def _next(self) -> Ticket | None:
        while self._turns:
            turn, _, caller = self._turns[0]
            ticket = self._tickets[caller][0]
            if turn < caller.turn:
                heapq.heapreplace(self._turns, (caller.turn, next(self._arrivals), caller))
            elif ticket.is_over:
                self._remove(ticket)
            elif caller.may_run():
                return ticket
            else:
                self._paused.append(heapq.heappop(self._turns)[-1])
        return None

    def _remove(self, ticket: Ticket) -> None:
        """The first of its caller."""
        self._tickets[ticket.caller].popleft()
        self._count(ticket, -1)
        if self._tickets[ticket.caller]:
            return
        del self._tickets[ticket.caller]
        if self._turns[0][-1] is ticket.caller:
            heapq.heappop(self._turns)
        else:
            self._turns = sorted(entry for entry in self._turns if entry[-1] is not ticket.caller)

    def _line_up(self, caller: Caller) -> None:
        caller.turn = max(caller.turn, self._clock)
        heapq.heappush(self._turns, (caller.turn, next(self._arrivals), caller))

    def _count(self, ticket: Ticket, sign: int) -> None:
        self._sentences += sign * ticket.piece.sentences
        self.words += sign * ticket.piece.words


def _may_join(first: Ticket, ticket: Ticket, work: int, max_words: int) -> bool:
    is_mixed = work < QUICK_WORDS <= ticket.work or (ticket.may_overtake and first.work >= QUICK_WORDS)
    if first.alone or ticket.alone or is_mixed:
        return False
    return work + ticket.work // 2 < max_words

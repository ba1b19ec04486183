"""The pieces that wait for a worker, and the order in which they leave."""

import asyncio
import heapq
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ccgparse.derivations.results import MAX_WORDS
from ccgparse.engine.messages import Piece, Reason
from ccgparse.taggers.runs import BUCKET_SIZE, bucket_of

# Less work than this is quick: it never waits for larger pieces in its slice, nor for the tagger process.
QUICK_WORDS = 128


@dataclass(eq=False)
class Flow:
    """One caller's place in the fair queue. Requests that share a flow are served in order."""

    turn: int = 0


@dataclass(order=True, slots=True)
class Ticket:
    """A waiting piece, and where its packed records or its `Failure` go."""

    turn: int
    flow: Flow = field(compare=False)
    piece: Piece = field(compare=False)
    answer: asyncio.Future[Any] = field(compare=False)
    since: float = field(compare=False)
    alone: bool = field(compare=False)  # suspected of a crash, so given no company


class Slice(NamedTuple):
    """What a worker parses in one task."""

    tickets: list[Ticket]
    words: int
    reason: Reason

    @property
    def pieces(self) -> list[Piece]:
        return [ticket.piece for ticket in self.tickets]


class FairQueue:
    """Start-time fair queueing.

    A piece's turn is the queue's clock when it came plus the words that its own flow has before it,
    and the clock follows the turns served. So a new request goes next, however much a large one has
    waiting, and requests that wait together share the machine evenly.
    """

    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._tickets: list[Ticket] = []  # a heap
        self._flows: Counter[Flow] = Counter()
        self._clock = 0
        self._sentences = 0
        self.words = 0

    def __bool__(self) -> bool:
        return bool(self._tickets)

    def add(self, piece: Piece, flow: Flow, answer: asyncio.Future[Any], now: float, *, alone: bool) -> None:
        turn = max(flow.turn, self._clock)
        flow.turn = turn + piece.words
        self._push(Ticket(turn, flow, piece, answer, now, alone))

    def drop_abandoned(self) -> None:
        """Forget the tickets whose callers have gone. Their turns might be a long time coming."""
        for ticket in [self._pop() for _ in range(len(self._tickets))]:
            if not ticket.answer.done():
                self._push(ticket)

    def depths(self) -> Counter[int]:
        """Waiting sentences, by the length bucket of their piece's mean."""
        depths: Counter[int] = Counter()
        for piece in (ticket.piece for ticket in self._tickets):
            mean = piece.words // (piece.output.effort * piece.sentences) - 1
            depths[bucket_of(min(max(mean, 1), MAX_WORDS + 1))] += piece.sentences
        return depths

    def take(self, now: float, max_words: int) -> Slice | None:
        """About `max_words`, from any requests."""
        is_full = self._sentences >= BUCKET_SIZE
        tickets: list[Ticket] = []
        words = 0
        while self._tickets and (not tickets or _may_join(tickets[0], self._tickets[0], words, max_words)):
            flows = len(self._flows)
            if (ticket := self._pop()).answer.done():
                continue
            if not tickets:
                self._clock = max(self._clock, ticket.turn)
            # New requests all start at the clock, so if it stood still they could starve an older one.
            self._clock += 1 + ticket.piece.words // (2 * flows)
            tickets.append(ticket)
            words += ticket.piece.words
        if not tickets:
            return None
        has_waited = now >= tickets[0].since + self._max_wait
        return Slice(tickets, words, "full" if is_full else "waited" if has_waited else "idle")

    def _push(self, ticket: Ticket) -> None:
        heapq.heappush(self._tickets, ticket)
        self._sentences += ticket.piece.sentences
        self.words += ticket.piece.words
        self._flows[ticket.flow] += 1

    def _pop(self) -> Ticket:
        ticket = heapq.heappop(self._tickets)
        self._sentences -= ticket.piece.sentences
        self.words -= ticket.piece.words
        self._flows[ticket.flow] -= 1
        if not self._flows[ticket.flow]:
            del self._flows[ticket.flow]
        return ticket


def _may_join(first: Ticket, ticket: Ticket, words: int, max_words: int) -> bool:
    if first.alone or ticket.alone or words < QUICK_WORDS <= ticket.piece.words:
        return False
    return words + ticket.piece.words // 2 < max_words

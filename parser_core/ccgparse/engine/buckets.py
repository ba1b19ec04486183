"""Length buckets, shared by all requests, and the order in which they leave."""

import asyncio
import heapq
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ccgparse.engine.messages import Failure, Piece

BUCKET_WIDTH = 10
BUCKET_SIZE = 3072

Reason = Literal["full", "waited", "idle"]


@dataclass(eq=False)
class Flow:
    """One caller's place in the fair queue. Requests that share a flow are served in order."""

    turn: int = 0


@dataclass(order=True, slots=True)
class Ticket:
    """A waiting piece, and where its records go."""

    turn: int
    flow: Flow = field(compare=False)
    piece: Piece = field(compare=False)
    answer: asyncio.Future[list[bytes] | Failure] = field(compare=False)
    alone: bool = field(compare=False, default=False)  # suspected of a crash, so given no company


class Batch(NamedTuple):
    tickets: list[Ticket]
    reason: Reason


@dataclass
class _Bucket:
    since: float
    tickets: list[Ticket] = field(default_factory=list)  # a heap
    sentences: int = 0


class Buckets:
    """Waiting pieces by sentence length, served by start-time fair queueing.

    A piece's turn is the queue's clock when it came plus the words that its own flow has before it,
    and the clock follows the turns served. So a new request goes next, however much a large one has
    waiting, and requests that wait together share the machine evenly.
    """

    def __init__(self, max_wait: float, size: int = BUCKET_SIZE) -> None:
        self._max_wait = max_wait
        self._size = size
        self._buckets: dict[int, _Bucket] = {}
        self._waiting: Counter[Flow] = Counter()
        self._clock = 0
        self.words = 0

    def __bool__(self) -> bool:
        return bool(self._buckets)

    def next_turn(self, flow: Flow, words: int) -> int:
        turn = max(flow.turn, self._clock)
        flow.turn = turn + words
        return turn

    def add(self, ticket: Ticket, now: float) -> None:
        bucket = self._buckets.get(ticket.piece.bucket)
        if bucket is None:
            bucket = self._buckets[ticket.piece.bucket] = _Bucket(now)
        heapq.heappush(bucket.tickets, ticket)
        bucket.sentences += ticket.piece.sentences
        self.words += ticket.piece.words
        self._waiting[ticket.flow] += 1

    def drop_abandoned(self) -> None:
        """Forget the tickets whose callers have gone. Their turns might be a long time coming."""
        buckets, self._buckets = self._buckets, {}
        self._waiting.clear()
        self.words = 0
        for bucket in buckets.values():
            for ticket in bucket.tickets:
                if not ticket.answer.done():
                    self.add(ticket, bucket.since)

    def depths(self) -> dict[int, int]:
        """Waiting sentences by bucket."""
        return {number: bucket.sentences for number, bucket in self._buckets.items()}

    def next_due(self) -> float:
        """When the oldest bucket will have waited the maximum."""
        return min(bucket.since for bucket in self._buckets.values()) + self._max_wait

    def take_bucket(self, now: float, *, tagger_idle: bool) -> Batch | None:
        """Sentences of one bucket for the GPU. While it is busy, only a full or overdue bucket leaves."""
        while due := [b for b in self._buckets.values() if tagger_idle or self._reason(b, now) != "idle"]:
            bucket = min(due, key=_first_turn)
            batch = Batch([], self._reason(bucket, now))
            sentences = 0
            while bucket.tickets and sentences + bucket.tickets[0].piece.sentences <= self._size:
                if not _may_join(batch, bucket):
                    break
                if piece := self._move(bucket, batch):
                    sentences += piece.sentences
            if batch.tickets:
                return batch
        return None

    def take_slice(self, now: float, max_words: int) -> Batch | None:
        """About `max_words` for an idle worker, which pads nothing: other buckets may top it up."""
        batch = None
        words = 0
        while self._buckets:
            bucket = min(self._buckets.values(), key=_first_turn)
            if batch is None or not batch.tickets:
                batch = Batch([], self._reason(bucket, now))
            while bucket.tickets:
                if batch.tickets and (words >= max_words or not _may_join(batch, bucket)):
                    return batch
                if piece := self._move(bucket, batch):
                    words += piece.words
        return batch if batch and batch.tickets else None

    def _reason(self, bucket: _Bucket, now: float) -> Reason:
        if bucket.sentences >= self._size:
            return "full"
        return "waited" if now >= bucket.since + self._max_wait else "idle"

    def _move(self, bucket: _Bucket, batch: Batch) -> Piece | None:
        """Move the bucket's first ticket to the batch, or drop it if its caller has gone."""
        ticket = heapq.heappop(bucket.tickets)
        bucket.sentences -= ticket.piece.sentences
        self.words -= ticket.piece.words
        if not bucket.tickets:
            del self._buckets[ticket.piece.bucket]
        flows = len(self._waiting)
        self._waiting[ticket.flow] -= 1
        if not self._waiting[ticket.flow]:
            del self._waiting[ticket.flow]
        if ticket.answer.done():
            return None
        if not batch.tickets:
            self._clock = max(self._clock, ticket.turn)
        # New requests all start at the clock, so if it stood still they could starve an older one.
        self._clock += 1 + ticket.piece.words // (2 * flows)
        batch.tickets.append(ticket)
        return ticket.piece


def _first_turn(bucket: _Bucket) -> int:
    return bucket.tickets[0].turn


def _may_join(batch: Batch, bucket: _Bucket) -> bool:
    return not batch.tickets or not (batch.tickets[0].alone or bucket.tickets[0].alone)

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
from ccgparse.engine.pieces import QUICK_WORDS
from ccgparse.taggers.runs import BUCKET_SIZE, bucket_of


@dataclass(slots=True)
class QueuedPiece:
    """A piece on its way through the workers, and what has come of it so far."""

    caller: Caller
    receiver: Receiver
    piece: Piece  # or what the workers have left of it
    since: float
    alone: bool  # its slice failed, so it is parsed by itself to find out whether it was the cause
    packed: list[Any] = field(default_factory=list)  # not yet taken
    failure: Failure | None = None
    is_over: bool = False  # it is done, it has failed, or its caller has gone
    news: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def may_overtake(self) -> bool:
        return self.piece.words < QUICK_WORDS and not (self.caller.at_work or self.alone or self.is_over)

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

    entries: list[QueuedPiece]
    words: int
    reason: Reason

    @property
    def pieces(self) -> list[Piece]:
        return [entry.piece for entry in self.entries]


class FairQueue:
    """Start-time fair queueing.

    A caller's turn starts at the queue's clock and grows by the work that is done for it, and the clock
    follows the turns served. So a new request goes next, however much a large one has waiting, and
    requests that wait together share the machine evenly.
    """

    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._entries: dict[Caller, deque[QueuedPiece]] = {}
        self._turns: list[tuple[int, int, Caller]] = []  # a heap of the callers that are not paused
        self._paused: list[Caller] = []
        self._arrivals = count()
        self._clock = 0
        self._sentences = 0
        self.words = 0
        self.quick_pieces = 0

    def __bool__(self) -> bool:
        return bool(self._turns)

    def __iter__(self) -> Iterator[QueuedPiece]:
        return chain.from_iterable(self._entries.values())

    def add(self, entry: QueuedPiece, *, first: bool = False) -> None:
        if (own := self._entries.get(entry.caller)) is None:
            own = self._entries[entry.caller] = deque()
            self._line_up(entry.caller)
        own.insert(0 if first else len(own), entry)
        self._count(entry, 1)

    def resume(self) -> None:
        """Ask the paused callers again."""
        paused, self._paused = self._paused, []
        for caller in paused:
            self._line_up(caller)

    def drop_abandoned(self) -> None:
        """Forget the pieces whose callers have gone. Their turns might be a long time coming."""
        kept = [entry for entry in self if not entry.is_over]
        self._entries, self._turns, self._paused = {}, [], []
        self._sentences = self.words = self.quick_pieces = 0
        for entry in kept:
            self.add(entry)

    def depths(self) -> Counter[int]:
        """Waiting sentences, by the length bucket of their piece's mean."""
        depths: Counter[int] = Counter()
        for piece in (entry.piece for entry in self):
            mean = piece.words // (piece.output.effort * piece.sentences) - 1
            depths[bucket_of(min(max(mean, 1), MAX_WORDS + 1))] += piece.sentences
        return depths

    def take(self, now: float, max_words: int) -> Slice | None:
        """About `max_words`, from any requests."""
        is_full = self._sentences >= BUCKET_SIZE
        entries: list[QueuedPiece] = []
        words = 0
        while (entry := self._next()) and (not entries or _may_join(entries[0], entry, words, max_words)):
            if not entries:
                self._clock = max(self._clock, entry.caller.turn)
            # New requests all start at the clock, so if it stood still they could starve an older one.
            self._clock += 1 + entry.piece.words // (2 * len(self._turns))
            self._hand_out(entry)
            entries.append(entry)
            words += entry.piece.words
        if not entries:
            return None
        has_waited = now >= entries[0].since + self._max_wait
        return Slice(entries, words, "full" if is_full else "waited" if has_waited else "idle")

    def take_quick(self) -> Slice | None:
        """Out of turn: the first quick piece of a caller that has no other at work."""
        for *_, caller in sorted(self._turns):
            if (entry := self._entries[caller][0]).may_overtake and caller.may_run():
                self._hand_out(entry)
                return Slice([entry], entry.piece.words, "idle")
        return None

    def _hand_out(self, entry: QueuedPiece) -> None:
        entry.caller.turn += entry.piece.words
        entry.caller.at_work += 1
        self._remove(entry)

    def _next(self) -> QueuedPiece | None:
        while self._turns:
            turn, _, caller = self._turns[0]
            entry = self._entries[caller][0]
            if turn < caller.turn:
                heapq.heapreplace(self._turns, (caller.turn, next(self._arrivals), caller))
            elif entry.is_over:
                self._remove(entry)
            elif caller.may_run():
                return entry
            else:
                self._paused.append(heapq.heappop(self._turns)[-1])
        return None

    def _remove(self, entry: QueuedPiece) -> None:
        """The first of its caller."""
        self._entries[entry.caller].popleft()
        self._count(entry, -1)
        if self._entries[entry.caller]:
            return
        del self._entries[entry.caller]
        if self._turns[0][-1] is entry.caller:
            heapq.heappop(self._turns)
        else:
            self._turns = sorted(turn for turn in self._turns if turn[-1] is not entry.caller)

    def _line_up(self, caller: Caller) -> None:
        caller.turn = max(caller.turn, self._clock)
        heapq.heappush(self._turns, (caller.turn, next(self._arrivals), caller))

    def _count(self, entry: QueuedPiece, sign: int) -> None:
        self._sentences += sign * entry.piece.sentences
        self.words += sign * entry.piece.words
        self.quick_pieces += sign * (entry.piece.words < QUICK_WORDS)


def _may_join(first: QueuedPiece, entry: QueuedPiece, words: int, max_words: int) -> bool:
    """Whether it may be added to a slice that begins with `first` and has `words` so far."""
    delays_quick = words < QUICK_WORDS <= entry.piece.words
    is_delayed = entry.may_overtake and first.piece.words >= QUICK_WORDS
    if first.alone or entry.alone or delays_quick or is_delayed:
        return False
    return words + entry.piece.words // 2 < max_words

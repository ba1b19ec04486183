"""The tagger process's length buckets, shared by all requests, and when they leave for the device."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ccgparse.engine.messages import Reason
from ccgparse.taggers.runs import BUCKET_SIZE, Run, bucket_of

Owner = TypeVar("Owner")


@dataclass
class BucketBatch(Generic[Owner]):
    """At most `BUCKET_SIZE` sentences of one bucket."""

    reason: Reason
    runs: list[Run] = field(default_factory=list)
    owners: list[Owner] = field(default_factory=list)
    sentences: int = 0


class Buckets(Generic[Owner]):
    """First come, first served: the front end has already taken its requests in a fair order."""

    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._waiting: dict[int, deque[tuple[Run, Owner, float]]] = defaultdict(deque)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, run: Run, owner: Owner, now: float) -> None:
        self._waiting[bucket_of(run.longest)].append((run, owner, now + self._max_wait))

    def owners(self) -> Iterator[Owner]:
        return (owner for bucket in self._waiting.values() for _, owner, _ in bucket)

    def next_due(self) -> float:
        """When the oldest run will have waited the maximum."""
        return min(bucket[0][2] for bucket in self._waiting.values())

    def take(self, now: float, *, at_once: bool) -> list[BucketBatch[Owner]]:
        """A batch from each bucket that is full or overdue, or with `at_once` from all. Longest first."""
        batches = []
        for number, bucket in sorted(self._waiting.items(), reverse=True):
            is_full = sum(len(run.lengths) for run, _, _ in bucket) >= BUCKET_SIZE
            reason: Reason = "full" if is_full else "waited" if now >= bucket[0][2] else "idle"
            if reason == "idle" and not at_once:
                continue
            batch: BucketBatch[Owner] = BucketBatch(reason)
            while bucket and batch.sentences + len(bucket[0][0].lengths) <= BUCKET_SIZE:
                run, owner, _ = bucket.popleft()
                batch.runs.append(run)
                batch.owners.append(owner)
                batch.sentences += len(run.lengths)
            batches.append(batch)
            if not bucket:
                del self._waiting[number]
        return batches

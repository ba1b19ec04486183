"""Prometheus metrics."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from ccgparse.derivations.results import MAX_WORDS, Status
from ccgparse.engine.core import Engine
from ccgparse.engine.messages import DeviceUse, Reason
from ccgparse.engine.observer import Observer
from ccgparse.pipeline.tally import Tally
from ccgparse.taggers.runs import BUCKET_SIZE, BUCKET_WIDTH
from ccgserve import connections
from ccgserve.admission import Gate
from ccgserve.budget import ReplyBudget
from ccgserve.errors import Refusal

_LATENCY_BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_BATCH_BOUNDS = (1, 4, 16, 64, 256, 1024, BUCKET_SIZE)
_STATUSES = [status.name.lower() for status in Status]
_STAGES = ("tokenise", "tag", "search", "write")
_REJECTIONS = {
    "unauthorized": 401,
    "idle_timeout": 408,
    "too_large": 413,
    "unsupported_media_type": 415,
    "invalid_request": 422,
    "overloaded": 429,
    "client_gone": 499,
    "internal_error": 500,
    "starting": 503,
    "draining": 503,
    "deadline_exceeded": 504,
}
_BUCKETS = [f"{low + 1}-{low + BUCKET_WIDTH}" for low in range(0, MAX_WORDS, BUCKET_WIDTH)] + [
    f">{MAX_WORDS}"
]


class _Totals(defaultdict[str, float]):
    """A counter with one label, as a plain dictionary: only the event loop touches it."""

    def __init__(self, name: str, description: str, label: str, known: Iterable[str]) -> None:
        # A series that starts at zero lets rate() see its first increase.
        super().__init__(float, dict.fromkeys(known, 0.0))
        self._family = partial(CounterMetricFamily, f"ccg_{name}", description, labels=[label])

    def add(self, amounts: Mapping[Any, float]) -> None:
        for label, amount in amounts.items():
            self[label] += amount

    def family(self) -> Metric:
        family = self._family()
        for label, total in self.items():
            family.add_metric([label], total)
        return family


class Metrics(Observer, Collector):
    def __init__(self) -> None:
        self._sentences = _Totals("sentences", "Sentences processed.", "status", _STATUSES)
        self._words = _Totals("words", "Words processed.", "status", _STATUSES)
        self._stages = _Totals("stage_seconds", "Time that child processes spent.", "stage", _STAGES)
        self._batches = _Totals("batches", "Batches that left for the tagger.", "reason", get_args(Reason))
        self._restarts = _Totals(
            "process_restarts", "Child processes that died.", "role", ["worker", "tagger"]
        )
        self._requests = _Totals(
            "requests", "Parse requests.", "code", map(str, [200, *_REJECTIONS.values()])
        )
        self._rejections = _Totals(
            "rejections", "Requests and stream lines not served.", "reason", _REJECTIONS
        )
        self._steps = 0
        self._padding = 0
        self._gpu_bytes = 0
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self._batch_size = Histogram(
            "ccg_batch_sentences", "Sentences in a batch.", buckets=_BATCH_BOUNDS, registry=self.registry
        )
        self._latency = Histogram(
            "ccg_request_duration_seconds",
            "Time to answer a successful parse request.",
            buckets=_LATENCY_BOUNDS,
            registry=self.registry,
        )

    def watch(self, engine: Engine, gate: Gate, budget: ReplyBudget, open: connections.Connections) -> None:
        self.registry.register(_Gauges(engine, gate, budget, open))

    def collect(self) -> Iterator[Metric]:
        for totals in (
            self._sentences,
            self._words,
            self._stages,
            self._batches,
            self._restarts,
            self._requests,
            self._rejections,
        ):
            yield totals.family()
        yield CounterMetricFamily("ccg_search_steps", "Steps of A* search.", self._steps)
        yield CounterMetricFamily("ccg_padding_words", "Empty cells in the GPU's batches.", self._padding)
        yield GaugeMetricFamily("ccg_gpu_memory_bytes", "GPU memory that PyTorch holds.", self._gpu_bytes)

    def refused(self, refusal: Refusal) -> None:
        self._rejections[refusal.detail.code] += 1

    def request_done(self, code: int, seconds: float | None) -> None:
        self._requests[str(code)] += 1
        if code == 200 and seconds is not None:
            self._latency.observe(seconds)

    def batch_left(self, reason: Reason, sentences: int) -> None:
        self._batches[reason] += 1
        self._batch_size.observe(sentences)

    def device_used(self, use: DeviceUse) -> None:
        self._stages["tag"] += use.seconds
        self._padding += use.padding
        self._gpu_bytes = use.reserved_bytes

    def task_done(self, tally: Tally) -> None:
        self._steps += tally.steps
        self._stages.add(tally.seconds)
        self._sentences.add(tally.sentences)
        self._words.add(tally.words)

    def process_died(self, role: str) -> None:
        self._restarts[role] += 1


@dataclass(eq=False)
class _Gauges(Collector):
    """Values that are read when they are scraped, and cost nothing in between."""

    engine: Engine
    gate: Gate
    budget: ReplyBudget
    open: connections.Connections

    def collect(self) -> Iterator[Metric]:
        engine, gate, budget = self.engine, self.gate, self.budget
        build = {"version": version("ccgparse"), "model": engine.folder.name, "device": engine.device}
        yield InfoMetricFamily("ccg_build", "What is running.", build)
        yield GaugeMetricFamily("ccg_workers", "Worker processes that are configured.", engine.workers)
        yield GaugeMetricFamily("ccg_ready_workers", "Worker processes that are warm.", engine.ready_workers)
        yield GaugeMetricFamily("ccg_ready", "1 while the readiness probe passes.", gate.is_ready)
        yield GaugeMetricFamily("ccg_open_requests", "Parse requests under way.", gate.open_requests)
        yield GaugeMetricFamily("ccg_max_queued_words", "The queue's limit.", gate.max_words)
        yield GaugeMetricFamily("ccg_queued_words", "Estimated words not yet answered.", gate.words)
        yield GaugeMetricFamily("ccg_reply_bytes", "Held for clients that have not read them.", budget.held)
        yield GaugeMetricFamily("ccg_max_reply_bytes", "The limit on reply bytes.", budget.limit)
        yield GaugeMetricFamily("ccg_connections", "Open connections.", len(self.open))
        yield GaugeMetricFamily("ccg_max_connections", "The limit on connections.", self.open.limit)
        closed = _Totals("closed_connections", "Closed by a limit.", "reason", get_args(connections.Reason))
        closed.add(self.open.closed)
        yield closed.family()
        depth = GaugeMetricFamily("ccg_bucket_sentences", "Sentences awaiting the tagger.", labels=["words"])
        depths = engine.queue_depths()
        for bucket, label in enumerate(_BUCKETS):
            depth.add_metric([label], depths.get(bucket, 0))
        yield depth
        memory = GaugeMetricFamily(
            "ccg_child_resident_memory_bytes", "Summed over child processes.", labels=["role"]
        )
        for role, pids in engine.pids.items():
            memory.add_metric([role], sum(map(_resident_bytes, pids)))
        yield memory


def _resident_bytes(pid: int) -> int:
    with suppress(OSError):  # it has just died, or this is not Linux
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 0

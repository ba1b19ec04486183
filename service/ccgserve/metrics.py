"""Prometheus metrics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from importlib.metadata import version
from typing import get_args

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from ccgparse.engine.buckets import BUCKET_SIZE, BUCKET_WIDTH, Batch, Reason
from ccgparse.engine.core import Engine
from ccgparse.engine.messages import Tally
from ccgparse.engine.observer import Observer
from ccgparse.search.results import Status
from ccgserve.gate import Gate

_LATENCY_BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_BATCH_BOUNDS = (1, 4, 16, 64, 256, 1024, BUCKET_SIZE)
_STATUSES = [status.name.lower() for status in Status]


class _Totals(defaultdict[str, float]):
    """A counter with one label, as a plain dictionary: only the event loop touches it."""

    def __init__(self, name: str, description: str, label: str, known: Iterable[str]) -> None:
        # A series that starts at zero lets rate() see its first increase.
        super().__init__(float, dict.fromkeys(known, 0.0))
        self._family = partial(CounterMetricFamily, f"ccg_{name}", description, labels=[label])

    def add(self, amounts: Mapping[str, float]) -> None:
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
        self._stages = _Totals("stage_seconds", "Time that child processes spent.", "stage", [])
        self._batches = _Totals("batches", "Batches that left for the tagger.", "reason", get_args(Reason))
        self._restarts = _Totals(
            "process_restarts", "Child processes that died.", "role", ["worker", "tagger"]
        )
        self._requests = _Totals("requests", "Parse requests.", "code", ["200", "413", "422", "429", "503"])
        self._steps = 0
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

    def watch(self, engine: Engine, gate: Gate) -> None:
        self.registry.register(_Gauges(engine, gate))

    def collect(self) -> Iterator[Metric]:
        for totals in (
            self._sentences,
            self._words,
            self._stages,
            self._batches,
            self._restarts,
            self._requests,
        ):
            yield totals.family()
        yield CounterMetricFamily("ccg_search_steps", "Steps of A* search.", self._steps)

    def request_done(self, code: int, seconds: float) -> None:
        self._requests[str(code)] += 1
        if code == 200:
            self._latency.observe(seconds)

    def batch_left(self, batch: Batch) -> None:
        self._batches[batch.reason] += 1
        self._batch_size.observe(sum(ticket.piece.sentences for ticket in batch.tickets))

    def task_done(self, tally: Tally) -> None:
        self._steps += tally.steps
        self._stages.add(tally.seconds)
        self._sentences.add(tally.sentences)
        self._words.add(tally.words)

    def process_died(self, role: str) -> None:
        self._restarts[role] += 1


class _Gauges(Collector):
    """Values that are read when they are scraped, and cost nothing in between."""

    def __init__(self, engine: Engine, gate: Gate) -> None:
        self._engine = engine
        self._gate = gate

    def collect(self) -> Iterator[Metric]:
        engine = self._engine
        build = {"version": version("ccgparse"), "model": engine.folder.name, "device": engine.device}
        yield InfoMetricFamily("ccg_build", "What is running.", build)
        yield GaugeMetricFamily("ccg_workers", "Worker processes that are configured.", engine.workers)
        yield GaugeMetricFamily("ccg_queued_words", "Estimated words not yet answered.", self._gate.words)
        depth = GaugeMetricFamily("ccg_bucket_sentences", "Sentences awaiting the tagger.", labels=["words"])
        for bucket, sentences in sorted(engine.queue_depths().items()):
            depth.add_metric([f"{bucket * BUCKET_WIDTH + 1}-{(bucket + 1) * BUCKET_WIDTH}"], sentences)
        yield depth

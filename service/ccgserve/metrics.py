"""Prometheus metrics."""

from collections.abc import Iterator
from importlib.metadata import version

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from ccgparse.engine.buckets import BUCKET_SIZE, BUCKET_WIDTH, Batch
from ccgparse.engine.core import Engine
from ccgparse.engine.messages import Tally
from ccgparse.engine.observer import Observer
from ccgparse.search.results import Status
from ccgserve.gate import Gate

_LATENCY_BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_BATCH_BOUNDS = (1, 4, 16, 64, 256, 1024, BUCKET_SIZE)


class Metrics(Observer):
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._sentences = self._counter("sentences", "Sentences processed.", "status")
        self._words = self._counter("words", "Words processed.", "status")
        self._stage_seconds = self._counter("stage_seconds", "Time that child processes spent.", "stage")
        self._steps = self._counter("search_steps", "Steps of A* search.")
        self._batches = self._counter("batches", "Batches that left for the tagger.", "reason")
        self._restarts = self._counter("process_restarts", "Child processes that died.", "role")
        self._requests = self._counter("requests", "Parse requests, by HTTP status.", "code")
        self._batch_size = Histogram(
            "ccg_batch_sentences", "Sentences in a batch.", buckets=_BATCH_BOUNDS, registry=self.registry
        )
        self._latency = Histogram(
            "ccg_request_duration_seconds",
            "Time to answer a successful parse request.",
            buckets=_LATENCY_BOUNDS,
            registry=self.registry,
        )
        # A series that starts at zero lets rate() see its first increase.
        for status in Status:
            self._sentences.labels(status.name.lower())
            self._words.labels(status.name.lower())
        for role in ("worker", "tagger"):
            self._restarts.labels(role)
        for code in (200, 413, 422, 429, 503):
            self._requests.labels(code)

    def watch(self, engine: Engine, gate: Gate) -> None:
        self.registry.register(_Gauges(engine, gate))

    def request_done(self, code: int, seconds: float) -> None:
        self._requests.labels(code).inc()
        if code == 200:
            self._latency.observe(seconds)

    def batch_left(self, batch: Batch) -> None:
        self._batches.labels(batch.reason).inc()
        self._batch_size.observe(sum(ticket.piece.sentences for ticket in batch.tickets))

    def task_done(self, tally: Tally) -> None:
        self._steps.inc(tally.steps)
        for counter, amounts in (
            (self._stage_seconds, tally.seconds),
            (self._sentences, tally.sentences),
            (self._words, tally.words),
        ):
            for label, amount in amounts.items():
                counter.labels(label).inc(amount)

    def process_died(self, role: str) -> None:
        self._restarts.labels(role).inc()

    def _counter(self, name: str, description: str, *labels: str) -> Counter:
        return Counter(f"ccg_{name}", description, labels, registry=self.registry)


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

"""Sections that measure the real server over HTTP."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

import psutil

from benchmarks import spacy_peer
from benchmarks.bench import RATIO_SECONDS, Bench
from benchmarks.load import (
    CONNECTIONS,
    OPEN_LOOP_CONNECTIONS,
    Connection,
    percentiles,
    request_bodies,
    run_load,
)
from benchmarks.server import Server

_CONNECTIONS_A_WORKER = 4
_MOST_CONNECTIONS = 80  # whose requests still fit the server's usual queue
_LONE_SENTENCES = 400
_SMALL_REQUEST = 20
_LOADS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.1)  # shares of what the server can take


def measure(
    bench: Bench, server: Server, seconds: float, *, gzip: bool = False, **more: Callable[[], float]
) -> dict:
    """All that the server can take, after a warm-up, and CPU time by kind of process and by `more` clocks."""
    workers = server.children("worker")
    groups = {
        "workers": workers,
        "front_end": [psutil.Process(server.process.pid)],
        "tagger": server.children("tagger"),
        "load_generator": [psutil.Process()],
    }
    clocks = {name: partial(_cpu_seconds, group) for name, group in groups.items()} | more
    connections = min(max(CONNECTIONS, _CONNECTIONS_A_WORKER * len(workers)), _MOST_CONNECTIONS)
    load = partial(run_load, server.url, bench.sentences, connections=connections, gzip=gzip)
    load(seconds=3 * bench.scale)
    before = {name: clock() for name, clock in clocks.items()}
    result = load(seconds=seconds * bench.scale)
    cpu = {name: clock() - before[name] for name, clock in clocks.items()}
    outside = cpu["front_end"] + cpu["tagger"]
    return result | {
        "worker_pss_mb": max(worker.memory_full_info().pss for worker in workers) / 1e6,
        "workers": len(workers),
        "cpu_seconds": cpu,
        "cpu_share_outside_workers": outside / (outside + cpu["workers"]),
    }


def http(bench: Bench) -> dict:
    """Raw sentences to JSON over HTTP, against spaCy on the same cores."""
    with bench.server() as server:
        result = measure(bench, server, RATIO_SECONDS)
    if not spacy_peer.is_installed():
        return result | {"spacy": spacy_peer.MISSING}
    spacy = spacy_peer.throughput(bench, bench.cores)
    return result | {"spacy": spacy, "ratio": result["sentences_per_second"] / spacy["sentences_per_second"]}


def latency(bench: Bench) -> dict:
    """One sentence on an idle server against spaCy in process; then percentiles against offered load."""
    lone = bench.sentences[:: -(-len(bench.sentences) // _LONE_SENTENCES)]
    with bench.server() as server:
        run_load(server.url, bench.sentences, seconds=0)
        result: dict = {"lone_sentence": percentiles(_lone_latencies(server.url, lone))}
        shape = {"size": _SMALL_REQUEST, "connections": OPEN_LOOP_CONNECTIONS, "seconds": 5 * bench.scale}
        capacity = run_load(server.url, bench.sentences, **shape)["sentences_per_second"]
        result["small_request_capacity"] = capacity
        result["by_load"] = [
            run_load(server.url, bench.sentences, rate=share * capacity, **shape) for share in _LOADS
        ]
    installed = spacy_peer.is_installed()
    result["spacy_lone_sentence"] = (
        percentiles(spacy_peer.latencies(lone)) if installed else spacy_peer.MISSING
    )
    return result


def _lone_latencies(url: str, sentences: list[str]) -> list[float]:
    seconds = []
    with closing(Connection(url)) as connection:
        for body in request_bodies(sentences, 1):
            started = time.perf_counter()
            if connection.post(body, 1) != 200:
                raise RuntimeError("an idle server refused a sentence")
            seconds.append(time.perf_counter() - started)
    return seconds


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)

"""Sections that measure the Python API and the command."""

import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.bench import Bench
from ccgparse import Parser

_MEMORY_SENTENCES = 10_000
_SAMPLING_SECONDS = 0.1


def library(bench: Bench) -> dict:
    """`Parser.stream` from raw sentences, by number of workers; 0 is the caller's own process."""
    counts = sorted({0, 1, bench.cores, *(2**power for power in range(bench.cores.bit_length()))})
    rates = {workers: stream_rate(bench, workers, 30 * bench.scale / len(counts)) for workers in counts}
    return {
        "sentences_per_second": rates,
        "two_workers_over_one": rates[2] / rates[1] if 2 in rates else None,
    }


def stream_rate(bench: Bench, workers: int, seconds: float) -> float:
    with Parser.load(bench.folder.path, device=bench.device, workers=workers) as parser:
        deque(parser.stream(sentences=bench.sentences), maxlen=0)
        started = time.perf_counter()
        passes = itertools.takewhile(
            lambda n: n == 0 or time.perf_counter() - started < seconds, itertools.count()
        )
        repeated = itertools.chain.from_iterable(bench.sentences for _ in passes)
        return sum(1 for _ in parser.stream(sentences=repeated)) / (time.perf_counter() - started)


def memory(bench: Bench) -> dict:
    """Peak proportional set size of `ccgparse parse`, on an input and on ten times that input."""
    repeats = max(1, round(_MEMORY_SENTENCES * bench.scale / len(bench.sentences)))
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (peak_memory(bench, Path(scratch) / "corpus.txt", n) for n in (repeats, 10 * repeats))
    return {"small": small, "ten_times": large, "growth": large["total_mb"] / small["total_mb"]}


def peak_memory(bench: Bench, path: Path, repeats: int) -> dict:
    command = [sys.executable, "-m", "ccgparse", "parse", str(bench.write_corpus(path, repeats))]
    command += ["--input", "lines", "--workers", str(bench.cores)]
    command += ["--model", str(bench.folder.path), "--device", bench.device]
    peaks = {"front_end_mb": 0.0, "largest_child_mb": 0.0, "total_mb": 0.0}
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                own, *children = (p.memory_full_info().pss / 1e6 for p in (process, *process.children()))
                now = own, max(children, default=0.0), own + sum(children)
                peaks = {name: max(peak, size) for (name, peak), size in zip(peaks.items(), now, strict=True)}
            time.sleep(_SAMPLING_SECONDS)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
    return {"sentences": repeats * len(bench.sentences), **peaks}


def startup(bench: Bench) -> dict:
    """Seconds from launch to ready with a warm compile cache, against `import torch`: medians."""
    runs = range(1 + max(1, round(3 * bench.scale)))  # the first warms the caches and is not counted
    ready = statistics.median([_seconds_to_ready(bench) for _ in runs][1:])
    torch = statistics.median([_seconds_to_import_torch() for _ in runs][1:])
    return {"ready_seconds": ready, "import_torch_seconds": torch, "ratio": ready / torch}


def _seconds_to_ready(bench: Bench) -> float:
    started = time.perf_counter()
    with bench.server():
        return time.perf_counter() - started


def _seconds_to_import_torch() -> float:
    """Up to the end of the import: leaving the interpreter afterwards takes time too."""
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import os, torch; os._exit(0)"], check=True)
    return time.perf_counter() - started

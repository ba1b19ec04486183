"""The fault run: twice the load that a server can take while its workers are killed, and bad neighbours."""

import argparse
import http.client
import json
import math
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import pairwise, takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil
from prometheus_client.parser import text_string_to_metric_families

from benchmarks import faults_neighbours
from benchmarks.faults_clients import Clients, random_arrivals
from benchmarks.load import CONNECTIONS, REQUEST_SENTENCES, read_corpus, request_bodies
from benchmarks.machine import describe
from benchmarks.server import Server
from benchmarks.stand_in import replaying
from ccgparse.base.hardware import usable_cores
from ccgparse.base.writing import write_whole
from ccgparse.pipeline.options import Source

OVERLOAD = 2
FAULTS = ("lost", "repeated", "reordered", "different")
MIN_GOODPUT_SHARE = 0.9
MAX_MEMORY_GROWTH = 0.05
_SAMPLE_SECONDS = 0.5
_MOST_BODIES = 40


class Sample(NamedTuple):
    time: float
    sentences: float
    restarts: float
    all_workers_ready: bool
    memory_mb: float


def sample(url: str) -> Sample:
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request("GET", "/metrics")
        text, now = connection.getresponse().read().decode(), time.monotonic()
    totals: Counter[str] = Counter()
    for family in text_string_to_metric_families(text):
        for series in family.samples:
            totals[series.name] += series.value
    return Sample(
        now,
        totals["ccg_sentences_total"],
        totals["ccg_process_restarts_total"],
        totals["ccg_ready_workers"] == totals["ccg_workers"],
        (totals["process_resident_memory_bytes"] + totals["ccg_child_resident_memory_bytes"]) / 1e6,
    )


def watch(url: str, end: float, *activities: Callable[[], None]) -> list[Sample]:
    """Sample the server until `end` while the activities run, and wait for them to finish."""
    with ThreadPoolExecutor(len(activities)) as threads:
        running = [threads.submit(activity) for activity in activities]
        samples = [sample(url)]
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(_SAMPLE_SECONDS, left))
            samples.append(sample(url))
    for activity in running:
        activity.result()
    return samples


def rate(spans: Sequence[tuple[Sample, Sample]]) -> float:
    seconds = sum(b.time - a.time for a, b in spans)
    return sum(b.sentences - a.sentences for a, b in spans) / seconds if seconds else 0.0


def kill_workers(server: Server, end: float, gap: float, chance: random.Random) -> None:
    while time.monotonic() + (wait := gap * chance.uniform(0.25, 1.75)) < end:
        time.sleep(wait)
        with suppress(IndexError, psutil.NoSuchProcess):  # between one's death and the next one's start
            chance.choice(server.children()).kill()


def run(server: Server, sentences: Sequence[str], args: argparse.Namespace) -> dict:
    url, size = server.url, args.size
    bodies = request_bodies(sentences[: _MOST_BODIES * size], size)
    clients = Clients(url, bodies, size)

    end = time.monotonic() + args.peak_seconds
    at_once = takewhile(lambda now: now < end, iter(time.monotonic, None))
    quiet = watch(url, end, lambda: clients.send_requests(at_once, CONNECTIONS))
    peak = rate([*pairwise(quiet)])
    for name in clients.counts.keys() - FAULTS:
        del clients.counts[name]

    # Enough connections to fill the queue, with more to spare for the refusals.
    fewest_words = min(
        Source("sentences", json.loads(body)["sentences"]).estimated_words() for body in bodies
    )
    connections = min(math.ceil(args.max_queued_words / fewest_words) + 16, 900)
    before = sample(url)
    end = before.time + args.seconds
    arrivals = random_arrivals(before.time, end, OVERLOAD * peak / size, random.Random(args.seed))
    samples = watch(
        url,
        end,
        lambda: clients.send_stream(end),
        lambda: clients.send_requests(arrivals, connections),
        lambda: kill_workers(server, end, args.kill_seconds, random.Random(args.seed + 1)),
    )
    return summary(clients.counts, peak, [before, *samples], sample(url))


def summary(counts: Counter[str], peak: float, samples: list[Sample], after: Sample) -> dict:
    first, seconds = samples[0], samples[-1].time - samples[0].time
    spans = [*pairwise(samples)]
    steady = [
        (a, b) for a, b in spans if a.all_workers_ready and b.all_workers_ready and a.restarts == b.restarts
    ]
    by_quarter = [
        [b.memory_mb for _, b in steady if 4 * (b.time - first.time) // seconds == i] for i in range(4)
    ]
    memory = [statistics.median(quarter) if quarter else None for quarter in by_quarter]
    # The queue fills during the first quarter.
    growth = memory[3] / memory[1] - 1 if memory[1] and memory[3] else None
    # The server's own count is goodput only if clients received all that it counted, and no more.
    undelivered = int(after.sentences - first.sentences) - counts["answered"]
    return {
        "seconds": seconds,
        "peak_sentences_per_second": peak,
        "offered_sentences_per_second": counts["offered"] / seconds,
        "goodput_sentences_per_second": rate(spans),
        "goodput_outside_restarts": rate(steady),
        "goodput_share_of_peak": rate(steady) / peak,
        "seconds_in_restarts": seconds - sum(b.time - a.time for a, b in steady),
        "workers_killed": int(after.restarts - first.restarts),
        "sentences": {name: counts[name] for name in ("answered", "streamed", "refused", *FAULTS)},
        "sentences_parsed_but_not_delivered": undelivered,
        "memory_mb_by_quarter": memory,
        "memory_growth": growth,
        "checks": {
            "overloaded_with_workers_killed": counts["refused"] > 0 and after.restarts > first.restarts,
            "every_answer_once_in_order_and_equal": not undelivered and not any(counts[f] for f in FAULTS),
            "goodput": rate(steady) >= MIN_GOODPUT_SHARE * peak,
            "flat_memory": growth is not None and growth <= MAX_MEMORY_GROWTH,
        },
    }


def read_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("corpus", type=Path, help="one untokenised sentence a line")
    parser.add_argument("--seconds", type=float, default=600, help="of overload (default: 600)")
    parser.add_argument("--peak-seconds", type=float, default=30, help="to measure capacity (default: 30)")
    parser.add_argument("--kill-seconds", type=float, default=20, help="mean gap between kills (default: 20)")
    parser.add_argument("--neighbour-seconds", type=float, default=15, help="beside each (default: 15)")
    parser.add_argument("--size", type=int, default=REQUEST_SENTENCES, help="sentences in a request")
    parser.add_argument("--max-queued-words", type=int, default=1_000_000, help="the server's queue")
    parser.add_argument("--workers", type=int, default=usable_cores())
    parser.add_argument("--model", help="a model folder")
    parser.add_argument("--device", default="cpu", help="cpu (the default) or cuda[:N]")
    parser.add_argument("--replay", action="store_true", help="the GPU path, with recorded scores")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=Path("benchmark-results/faults.json"))
    args = parser.parse_args(argv)
    if (
        min(
            args.seconds,
            args.peak_seconds,
            args.kill_seconds,
            args.neighbour_seconds,
            args.size,
            args.workers,
        )
        <= 0
    ):
        parser.error("times, sizes and the number of workers must be above 0")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    args = read_arguments(argv)
    options = [
        "--device",
        args.device,
        "--log-requests",
        "none",
        *(["--model", args.model] if args.model else []),
    ]
    overloaded = ["--workers", str(args.workers), "--max-queued-words", str(args.max_queued_words)]
    try:
        if not (sentences := read_corpus(args.corpus)):
            sys.exit(f"{args.corpus} has no sentences")
        args.output.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, UnicodeDecodeError) as error:
        sys.exit(str(error))
    machine = describe(SimpleNamespace(cores=args.workers))
    with Server(*options, *overloaded, **(replaying(args.corpus) if args.replay else {})) as server:
        result = {"machine": machine, "corpus": args.corpus.name, **run(server, sentences, args)}
    with Server(*options, "--workers", "1") as server:
        result["neighbours"] = faults_neighbours.run(server, sentences, args.neighbour_seconds)
    result["checks"] |= result["neighbours"].pop("checks")
    write_whole(args.output, report := json.dumps(result, indent=2) + "\n")
    print(report, end="")
    return 0 if all(result["checks"].values()) else 1


if __name__ == "__main__":
    sys.exit(main())

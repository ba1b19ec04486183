"""Sections that measure the server's GPU path."""

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.bench import RATIO_SECONDS, Bench
from benchmarks.load import Connection
from benchmarks.server import Server
from benchmarks.service import measure
from benchmarks.stand_in import REAL_NETWORK, replaying

_GPU_SECONDS = 15


def host(bench: Bench) -> dict:
    """The GPU path's CPU time a sentence, by process, with the device replayed; and the device's work."""
    with TemporaryDirectory() as scratch:
        corpus = bench.write_corpus(Path(scratch, "corpus.txt"), 1)
        replayed = np.memmap(clock := Path(scratch, "clock"), np.float64, "w+", shape=1)
        with bench.server("cpu", **replaying(corpus, clock)) as server:
            plain, gzip = (
                _costs(measure(bench, server, RATIO_SECONDS / 2, gzip=gzip, replay=replayed.item))
                for gzip in (False, True)
            )
            _require_one_tagger_throughout(server)
    from benchmarks.gpu_trace import full_batches  # which imports PyTorch

    return plain | {"gzip": gzip, "full_batch": full_batches(bench.folder, bench.batch)}


def against_cpu(bench: Bench) -> dict:
    """The GPU path over HTTP against `--device cpu`: rate, and parses. On CPU tensors without --device."""
    with bench.server(stand_in=REAL_NETWORK if bench.device == "cpu" else None) as server:
        found = _categories(server, bench.sentences)
        gpu = measure(bench, server, _GPU_SECONDS)
        _require_one_tagger_throughout(server)
    with bench.server("cpu") as server:
        expected = _categories(server, bench.sentences)
        cpu = measure(bench, server, _GPU_SECONDS)
    return {
        "sentences_per_second": gpu["sentences_per_second"],
        "over_cpu": gpu["sentences_per_second"] / cpu["sentences_per_second"],
        "tensors_on": bench.device,
        "same_category": sum(a == b for a, b in zip(found, expected, strict=True)) / len(expected),
        # Its threads share one interpreter, so it would be the limit as this neared 1.
        "load_generator_share_of_a_core": gpu["cpu_seconds"]["load_generator"] / gpu["seconds"],
        "gpu": gpu,
        "cpu": cpu,
    }


def _costs(result: dict) -> dict:
    sentences, seconds = result["sentences_per_second"] * result["seconds"], result["cpu_seconds"]
    micros = {name: 1e6 * total / sentences for name, total in seconds.items()}
    front, tagger, worker = micros["front_end"], micros["tagger"] - micros["replay"], micros["workers"]
    return {
        "front_us": front,
        "tagger_us": tagger,
        "worker_us": worker,
        "replay_us": micros["replay"],
        "total_us": front + tagger + worker,
        "front_over_worker": front / worker,
        "tagger_over_worker": tagger / worker,
        "projection_of_sentences_per_second_with_15_workers": 1e6 / max(front + tagger, worker / 15),
    }


def _categories(server: Server, sentences: list[str]) -> list[str]:
    with closing(Connection(server.url)) as connection:
        if connection.post(json.dumps({"sentences": sentences}).encode(), len(sentences)) != 200:
            raise RuntimeError("the server refused the corpus as one request")
        return [name for found in json.loads(connection.body())["sentences"] for name in found["categories"]]


def _require_one_tagger_throughout(server: Server) -> None:
    """Workers cover for a lost tagger process, so its loss would not show in the replies."""
    if any("replacing" in line for line in server.log):
        raise RuntimeError(f"a process died during the run:\n{''.join(server.log)}")

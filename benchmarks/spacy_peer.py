"""A spaCy pipeline's tagger and parser, from raw sentences: one single-threaded process a core."""

import multiprocessing
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib.util import find_spec
from multiprocessing.synchronize import Barrier
from typing import Any

from benchmarks.bench import RATIO_SECONDS, Bench

MODEL = "en_core_web_sm"
MISSING = {"skipped": f"spaCy and {MODEL} are not installed"}
BATCH_SIZES = (16, 32, 64, 128, 256, 512, 1000)

_barrier: Barrier
_model = MODEL


def is_installed(model: str = MODEL) -> bool:
    return all(find_spec(name) for name in ("spacy", model))


def throughput(
    bench: Bench, processes: int, model: str = MODEL, batch_sizes: Sequence[int] = BATCH_SIZES
) -> dict:
    """Sentences a second at the best batch size, which one pass at each size decides."""
    sentences = sorted(bench.sentences, key=len)
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(processes, context, _join, (context.Barrier(processes), model)) as pool:

        def rate(batch_size: int, seconds: float) -> float:
            runs = [pool.submit(_rate, sentences, batch_size, seconds) for _ in range(processes)]
            return sum(run.result() for run in runs)

        result: dict = {"processes": processes}
        if bench.spacy_batch_size is None:
            tried = result["by_batch_size"] = {size: rate(size, 0) for size in batch_sizes}
            bench.spacy_batch_size = max(tried, key=tried.__getitem__)
        result["batch_size"] = bench.spacy_batch_size
        result["sentences_per_second"] = rate(bench.spacy_batch_size, RATIO_SECONDS * bench.scale)
    return result


def latencies(sentences: Sequence[str]) -> list[float]:
    """The seconds that each sentence takes alone, in spaCy's own process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_latencies, sentences).result()


def _join(barrier: Barrier, model: str) -> None:
    global _barrier, _model
    _barrier, _model = barrier, model


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(_model, exclude=["ner", "lemmatizer"])


@cache
def _warm_up(sentences: tuple[str, ...]) -> None:
    """Fill the tokeniser's cache and the vocabulary, as a first pass would, and run the networks."""
    for sentence in sentences:
        _pipeline().make_doc(sentence)
    list(_pipeline().pipe(sentences[::10]))


def _rate(sentences: list[str], batch_size: int, seconds: float) -> float:
    """Only whole passes count, since a part of a sorted corpus is not like the whole."""
    _warm_up(tuple(sentences))
    _barrier.wait()
    done, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds or not done:
        done += sum(1 for _ in _pipeline().pipe(sentences, batch_size=batch_size))
    return done / elapsed


def _latencies(sentences: Sequence[str]) -> list[float]:
    _warm_up(tuple(sentences))
    seconds = []
    for sentence in sentences:
        started = time.perf_counter()
        _pipeline()(sentence)
        seconds.append(time.perf_counter() - started)
    return seconds

"""depccg's A* on our tag scores."""

import io
import time
from collections.abc import Iterator
from contextlib import redirect_stderr
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

from benchmarks.bench import Bench
from ccgparse.derivations.results import Status
from ccgparse.model.scores import DEFAULT_BEAM
from ccgparse.text.batch import TokenBatch

_SAMPLE = 100
_MAX_STEPS = 10_000
# It takes a score for every category. This one is a probability of 0, which a beta of 0 drops.
_OUTSIDE_BEAM = -1000.0
GIVEN = (
    "Our tokens, our beam of tag scores and our roots, with its own grammar and seen rules. It is built to "
    "use head scores too, and got zeros, which leaves it more ties to explore than its own tagger would. "
    f"Both are timed only on the sentences that it parses within {_MAX_STEPS:,} steps, with its rule cache "
    "warm. It builds Python trees; we build arrays of trees and dependencies."
)


def compare(bench: Bench) -> dict:
    """Our search and depccg's on one core, on an evenly spaced sample of the corpus."""
    if not find_spec("depccg"):
        return {"skipped": "depccg is not installed"}
    sample = bench.batch.take(np.arange(0, bench.batch.n_sentences, -(-bench.batch.n_sentences // _SAMPLE)))
    is_parsed, _ = _run_depccg(bench, sample, passes=1)
    if not is_parsed.any():
        return {"skipped": "depccg parsed none of the sample"}
    batch = sample.take(np.flatnonzero(is_parsed))
    _, seconds = _run_depccg(bench, batch, passes=2)
    scores = bench.tagger.tag(batch, DEFAULT_BEAM)
    ours = bench.rate(lambda: bench.searcher.decode(batch, scores).parses, batch.n_sentences, 2)
    our_statuses = bench.searcher.decode(sample, bench.tag(sample)).parses.status
    return {
        "given": GIVEN,
        "sample": sample.n_sentences,
        "parsed": {"depccg": batch.n_sentences, "ccgparse": int(np.sum(our_statuses == Status.PARSED))},
        "sentences_per_second": {"depccg": batch.n_sentences / seconds, "ccgparse": ours},
        "ratio": ours * seconds / batch.n_sentences,
    }


def _run_depccg(bench: Bench, batch: TokenBatch, passes: int) -> tuple[NDArray[np.bool_], float]:
    """Which sentences it parses, and the last pass's seconds. Its rule cache lasts for only one call."""
    from depccg import config, parsing
    from depccg.cat import Category
    from depccg.types import ScoringResult, Token

    pass_starts = []

    class Stopwatch(ScoringResult):
        """Notes when depccg unpacks it, which it does last as it starts on that sentence."""

        def __iter__(self) -> Iterator:
            pass_starts.append(time.perf_counter())
            return super().__iter__()

    beam = bench.tagger.tag(batch, DEFAULT_BEAM)
    scores = np.full((batch.n_words, len(bench.folder.categories)), _OUTSIDE_BEAM, np.float32)
    scores[np.repeat(np.arange(batch.n_words), beam.categories.sizes), beam.categories.numbers] = (
        beam.categories.scores
    )
    first, *rest = (
        ScoringResult(own, np.zeros((len(own), len(own) + 1), np.float32))
        for own in np.split(scores, batch.sentence_bounds[1:-1])
    )
    options = SimpleNamespace(disable_category_dictionary=True, disable_seen_rules=False)
    binary, unary, _, _ = config.read_params(Path(config.__file__).parent / "models/grammar_en.json", options)
    with redirect_stderr(io.StringIO()):  # its progress bar
        trees = parsing.run(
            [[Token.of_word(word) for word in batch.words(i)] for i in range(batch.n_sentences)] * passes,
            [Stopwatch(*first), *rest] * passes,
            [Category.parse(name) for name in bench.folder.categories],
            [Category.parse(name) for name in bench.tables.roots],
            binary,
            unary,
            beta=0.0,
            max_step=_MAX_STEPS,
            max_chunk_size=passes * batch.n_sentences,  # all in this process
        )
    seconds = time.perf_counter() - pass_starts[-1]
    return np.array([best.score > _OUTSIDE_BEAM for best, *_ in trees[: batch.n_sentences]]), seconds

"""depccg's A* on our tag scores."""

import io
import time
from contextlib import redirect_stderr
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from benchmarks.bench import Bench
from ccgparse.search.results import Status
from ccgparse.tagger.beam import DEFAULT_BEAM

_SAMPLE = 200
_MAX_STEPS = 100_000
# It takes a score for every category, so those outside our beam get one that no real parse reaches.
_OUTSIDE_BEAM = -1000.0
GIVEN = (
    "Our tokens, our beam of tag scores and our roots; its own grammar and seen rules, already cached; "
    f"at most {_MAX_STEPS:,} steps. It is built to use head scores too, and got zeros, which leaves it more "
    "ties to explore than its own tagger would. It builds trees; we build trees and dependencies."
)


def compare(bench: Bench) -> dict:
    """Both searches on one core, on the same evenly spaced sample of the corpus."""
    if not find_spec("depccg"):
        return {"skipped": "depccg is not installed"}
    from depccg import config, parsing
    from depccg.cat import Category
    from depccg.types import ScoringResult, Token

    batch = bench.batch.take(np.arange(0, bench.batch.n_sentences, -(-bench.batch.n_sentences // _SAMPLE)))
    beam = bench.tagger.tag(batch, DEFAULT_BEAM)
    scores = np.full((batch.n_words, len(bench.folder.categories)), _OUTSIDE_BEAM, np.float32)
    scores[np.repeat(np.arange(batch.n_words), np.diff(beam.bounds)), beam.tags] = beam.scores
    words = [[Token.of_word(word) for word in batch.words(i)] for i in range(batch.n_sentences)]
    given = [
        ScoringResult(own, np.zeros((len(own), len(own) + 1), np.float32))
        for own in np.split(scores, batch.sentence_bounds[1:-1])
    ]
    options = SimpleNamespace(disable_category_dictionary=True, disable_seen_rules=False)
    binary, unary, _, _ = config.read_params(Path(config.__file__).parent / "models/grammar_en.json", options)
    categories = [Category.parse(name) for name in bench.folder.categories]
    roots = [Category.parse(name) for name in bench.tables.roots]
    rules = cache(binary), cache(unary)
    for _ in range(2):  # the first run fills the caches of its rules
        started = time.perf_counter()
        with redirect_stderr(io.StringIO()):  # its progress bar
            trees = parsing.run(
                words, given, categories, roots, *rules, max_step=_MAX_STEPS, max_chunk_size=_SAMPLE
            )
        theirs = batch.n_sentences / (time.perf_counter() - started)

    ours = bench.rate(lambda: bench.searcher.parse(batch, beam), batch.n_sentences, 2)
    return {
        "given": GIVEN,
        "sentences": batch.n_sentences,
        "depccg": {
            "sentences_per_second": theirs,
            "parsed_share": float(np.mean([best.score > _OUTSIDE_BEAM for best, *_ in trees])),
        },
        "ccgparse": {
            "sentences_per_second": ours,
            "parsed_share": float(np.mean(bench.searcher.parse(batch, beam).status == Status.PARSED)),
        },
        "ratio": ours / theirs,
    }

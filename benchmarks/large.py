"""The section that sets en-large beside the pipeline whose transformer it uses."""

import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks import library, spacy_peer
from benchmarks.bench import RATIO_SECONDS, Bench
from ccgparse.model.folder import LARGE_MODEL, ModelFolder
from ccgparse.taggers.large.installation import PIPELINE

_EVERY = 4  # of the corpus's sentences, since both sides are slow
_BATCH_SIZES = (16, 64)


def large(bench: Bench) -> dict:
    """en-large against spaCy's transformer pipeline on the same cores, and its peak memory."""
    if not spacy_peer.is_installed(PIPELINE):
        return {"skipped": f"spaCy and {PIPELINE} are not installed"}
    bench = replace(
        bench,
        sentences=bench.sentences[::_EVERY],
        folder=ModelFolder.open(LARGE_MODEL),
        spacy_batch_size=None,
    )
    rate = library.stream_rate(bench, bench.cores, RATIO_SECONDS * bench.scale)
    spacy = spacy_peer.throughput(bench, bench.cores, PIPELINE, _BATCH_SIZES)
    with tempfile.TemporaryDirectory() as scratch:
        memory = library.peak_memory(bench, Path(scratch) / "corpus.txt", 2)
    return {
        "sentences_per_second": rate,
        "spacy": spacy,
        "ratio": rate / spacy["sentences_per_second"],
        "memory": memory,
    }

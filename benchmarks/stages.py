"""Sections that measure the stages alone, on one core."""

from collections import Counter
from collections.abc import Callable
from unittest import mock

import numpy as np

from benchmarks import spacy_peer
from benchmarks.bench import RATIO_SECONDS, Bench
from ccgparse.derivations import unifier
from ccgparse.derivations.results import Status
from ccgparse.formats import FORMATS, make_writer
from ccgparse.model.scores import DEFAULT_BEAM
from ccgparse.pipeline.steps import Steps
from ccgparse.taggers.runs import BUCKET_SIZE, BUCKET_WIDTH, bucket_of
from ccgparse.text.batch import TokenBatch
from ccgparse.text.splitter import split_text
from ccgparse.text.tokeniser import tokenise_sentences

_BATCH_SIZES = (1, 4, 16, 64, 256, 1024, BUCKET_SIZE)


def stages(bench: Bench) -> dict:
    """Sentences a second through each stage, and what became of the sentences."""
    batch, text = bench.batch, " ".join(bench.sentences)
    scores = bench.tag(batch, bench.folder.labels_and_vectors)
    # The searcher runs both in one call, so extraction is timed alone on the arguments that it was given.
    with mock.patch.object(unifier, "extract", wraps=unifier.extract) as extraction:
        ranked = bench.searcher.decode(batch, scores)
    parses, analyser = ranked.parses, Steps(bench.folder, bench.tables)
    work: dict[str, Callable[[], object]] = {
        "tokenise": lambda: tokenise_sentences(bench.sentences),
        "split and tokenise": lambda: split_text(text),
        "tag": lambda: bench.tag(batch),
        "search and extract": lambda: bench.searcher.decode(batch, scores).parses,
        "extract": lambda: unifier.extract(*extraction.call_args.args),
    }
    for name in filter(bench.can_write, FORMATS):
        writer = make_writer(name, None, bench.folder, bench.tables)
        work[f"write {name}"] = lambda writer=writer: writer.write(analyser.run(ranked, writer.reads))
    steps = np.sort(parses.steps)
    return {
        "sentences_per_second": {name: bench.rate(call, batch.n_sentences, 2) for name, call in work.items()},
        "tags_per_word": len(bench.tagger.tag(batch, DEFAULT_BEAM).categories.numbers) / batch.n_words,
        "statuses": Counter(Status(status).name.lower() for status in parses.status.tolist()),
        "roots": dict(
            Counter(bench.tables.category_names[r] for r in parses.root.tolist() if r >= 0).most_common()
        ),
        "steps": {f"p{rank}": float(np.percentile(steps, rank)) for rank in (50, 90, 99, 100)},
        "share_of_steps_in_slowest_percent": float(steps[len(steps) * 99 // 100 :].sum() / steps.sum()),
    }


def search(bench: Bench) -> dict:
    """A* and extraction on one core, against all of spaCy on one core."""
    batch = bench.batch
    scores = bench.tag(batch)
    ours = bench.rate(lambda: bench.searcher.decode(batch, scores).parses, batch.n_sentences, RATIO_SECONDS)
    if not spacy_peer.is_installed():
        return {"sentences_per_second": ours, "spacy": spacy_peer.MISSING}
    spacy = spacy_peer.throughput(bench, 1)
    return {"sentences_per_second": ours, "spacy": spacy, "ratio": ours / spacy["sentences_per_second"]}


def scaling(bench: Bench) -> dict:
    """Microseconds a sentence, against its length and against the size of its batch."""
    buckets = bucket_of(np.maximum(bench.batch.lengths, 1))
    by_length = []
    for bucket in np.unique(buckets).tolist():
        batch = bench.batch.take(np.flatnonzero(buckets == bucket))
        by_length.append(
            {
                "words": f"{bucket * BUCKET_WIDTH + 1}-{(bucket + 1) * BUCKET_WIDTH}",
                "mean_words": batch.n_words / batch.n_sentences,
                "sentences": batch.n_sentences,
                **_costs(bench, [batch]),
            }
        )
    by_size = []
    for size in _BATCH_SIZES:
        count = -(-bench.batch.n_sentences // size)
        members = np.arange(count * size).reshape(count, size) % bench.batch.n_sentences
        by_size.append({"batch_size": size, **_costs(bench, [bench.batch.take(row) for row in members])})
    return {"by_length": by_length, "by_batch_size": by_size}


def _costs(bench: Bench, batches: list[TokenBatch]) -> dict[str, float]:
    sentences = sum(batch.n_sentences for batch in batches)
    beams = []

    def tag() -> None:
        beams[:] = [bench.tag(batch) for batch in batches]

    return {
        "tag_us": 1e6 / bench.rate(tag, sentences, 0.5),
        "search_us": 1e6
        / bench.rate(lambda: list(map(bench.searcher.decode, batches, beams)), sentences, 0.5),
    }

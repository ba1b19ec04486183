"""Results for sentences that are not searched, and putting some sentences' results in place of others'."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.results import NONE, ParseBatch, RankedParses, Status
from ccgparse.model.scores import Scores
from ccgparse.text.batch import TokenBatch, bounds_of, concatenate, ranges

_Rows = tuple[TokenBatch, Scores, ParseBatch]


def unparsed(batch: TokenBatch, scores: Scores, status: Status) -> RankedParses:
    """Every sentence gets this status, and no derivation."""
    count = batch.n_sentences
    parses = ParseBatch(
        status=np.full(count, status, np.uint8),
        root=np.full(count, NONE, np.int32),
        score=np.zeros(count, np.float32),
        steps=np.zeros(count, np.int32),
        categories=np.full(batch.n_words, NONE, np.int16),
        dependency_bounds=np.zeros(count + 1, np.int32),
        dependency_head=np.empty(0, np.int16),
        dependency_slot=np.empty(0, np.uint8),
        dependency_argument=np.empty(0, np.int16),
        dependency_long_range=np.empty(0, np.bool_),
        node_bounds=np.zeros(count + 1, np.int32),
        node_category=np.empty(0, np.int32),
        node_rule=np.empty(0, np.int8),
        node_left=np.empty(0, np.int32),
        node_right=np.empty(0, np.int32),
        node_head_is_left=np.empty(0, np.bool_),
    )
    bounds = np.arange(count + 1, dtype=np.int32)
    return RankedParses(batch, scores, parses, bounds[:-1], bounds)


def spliced(old: RankedParses, sentences: NDArray[np.integer], new: RankedParses) -> RankedParses:
    """`old`, but with the results in `new` for these sentences. It ends at the first that `new` lacks."""
    replaced, lacking = np.split(sentences, [new.n_sentences])
    starts, stops = old.bounds[:-1].copy(), old.bounds[1:].copy()
    starts[replaced], stops[replaced] = old.bounds[-1] + new.bounds[:-1], old.bounds[-1] + new.bounds[1:]
    end = lacking[0] if len(lacking) else None
    return _runs_of(_joined(old, new), starts[:end], stops[:end])


def part_of(ranked: RankedParses, start: int, stop: int) -> RankedParses:
    """The results of these sentences."""
    if start == 0 and stop >= ranked.n_sentences:
        return ranked
    rows = ranked.batch, ranked.scores, ranked.parses
    return _runs_of(rows, ranked.bounds[:-1][start:stop], ranked.bounds[1:][start:stop])


def _joined(first: RankedParses, second: RankedParses) -> _Rows:
    columns = (
        np.concatenate([one, one[-1] + other[1:] if name.endswith("_bounds") else other])
        for (name, one), other in zip(
            first.parses._asdict().items(), second.parses._asdict().values(), strict=True
        )
    )
    batch = concatenate([first.batch, second.batch])
    return batch, Scores.joined([first.scores, second.scores]), ParseBatch(*columns)


def _runs_of(given: _Rows, starts: NDArray[np.int32], stops: NDArray[np.int32]) -> RankedParses:
    """Each run of rows becomes a sentence. A column's prefix says what it has an entry for."""
    batch, scores, parses = given
    rows = ranges(starts, stops)
    words = batch.words_of(rows)
    columns: dict[str, NDArray] = {}
    entries: dict[str, NDArray[np.integer]] = {"categories": words}
    for kind in ("dependency", "node"):
        bounds = getattr(parses, name := f"{kind}_bounds")
        columns[name] = bounds_of(np.diff(bounds)[rows])
        entries[kind] = ranges(bounds[rows], bounds[rows + 1])
    for name, column in parses._asdict().items():
        if name not in columns:
            columns[name] = column[entries.get(name.partition("_")[0], rows)]
    sentences = np.repeat(np.arange(len(starts), dtype=np.int32), stops - starts)
    return RankedParses(
        batch.take(rows), scores.take(words), ParseBatch(**columns), sentences, bounds_of(stops - starts)
    )

"""Results for sentences that are not searched, and putting some sentences' results in place of others'."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.results import NONE, ParseBatch, RankedParses, Status
from ccgparse.model.scores import Scores
from ccgparse.text.batch import TokenBatch, bounds_of, concatenate, ranges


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
    """`old`, but with the results in `new` for these sentences."""
    starts, stops = old.bounds[:-1].copy(), old.bounds[1:].copy()
    starts[sentences], stops[sentences] = old.bounds[-1] + new.bounds[:-1], old.bounds[-1] + new.bounds[1:]
    rows = ranges(starts, stops)
    batch = concatenate([old.batch, new.batch])
    words = batch.words_of(rows)
    return RankedParses(
        batch.take(rows),
        Scores.joined([old.scores, new.scores]).take(words),
        _rows_of(old.parses, new.parses, rows, words),
        np.repeat(np.arange(len(starts), dtype=np.int32), stops - starts),
        bounds_of(stops - starts),
    )


def _rows_of(old: ParseBatch, new: ParseBatch, rows: NDArray[np.intp], words: NDArray[np.intp]) -> ParseBatch:
    """Rows and words count through `old` and then `new`. A column's prefix says what it has an entry for."""
    columns: dict[str, NDArray] = {}
    entries = {"categories": words}
    for kind in ("dependency", "node"):
        first, second = getattr(old, name := f"{kind}_bounds"), getattr(new, name)
        bounds = np.concatenate([first, first[-1] + second[1:]])
        columns[name] = bounds_of(np.diff(bounds)[rows])
        entries[kind] = ranges(bounds[rows], bounds[rows + 1])
    for name, first, second in zip(ParseBatch._fields, old, new, strict=True):
        if name not in columns:
            columns[name] = np.concatenate([first, second])[entries.get(name.partition("_")[0], rows)]
    return ParseBatch(**columns)

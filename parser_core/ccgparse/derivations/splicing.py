"""Results for sentences that are not searched, and putting some sentences' results in place of others'."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.results import NONE, ParseBatch, RankedParses, Status
from ccgparse.model.scores import Scores, ShortLists
from ccgparse.text.batch import TokenBatch, bounds_of

# Runs of entries: each is the number of a source, a start and a stop.
_Runs = list[tuple[int, int, int]]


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
    """`old`, but with the results in `new` for these sentences, which are in order.

    It ends at the first that `new` lacks.
    """
    runs: _Runs = []
    replaced, start = sentences[: new.n_sentences].tolist(), 0
    for number, sentence in enumerate(replaced):
        if sentence > start or not runs:
            runs += (0, start, sentence), (1, number, number + 1)
        else:
            runs[-1] = 1, runs[-1][1], number + 1
        start = sentence + 1
    runs.append((0, start, sentences[len(replaced)] if len(replaced) < len(sentences) else old.n_sentences))
    return _gathered([old, new], runs)


def part_of(ranked: RankedParses, start: int, stop: int) -> RankedParses:
    """The results of these sentences."""
    if start == 0 and stop >= ranked.n_sentences:
        return ranked
    return _gathered([ranked], [(0, start, min(stop, ranked.n_sentences))])


def _gathered(sources: Sequence[RankedParses], sentences: _Runs) -> RankedParses:
    """Whole runs are copied, so a few sentences cost little to put into a large batch."""
    batches, scores, parses, _, row_bounds = zip(*sources, strict=True)
    texts, word_bounds, offsets, sentence_bounds = zip(*batches, strict=True)
    bounds, rows = _owned(row_bounds, sentences)
    new_sentence_bounds, words = _owned(sentence_bounds, rows)
    new_word_bounds, text = _owned(word_bounds, words)
    batch = TokenBatch(_joined(texts, text), new_word_bounds, _joined(offsets, words), new_sentence_bounds)

    lists = {}
    for name in scores[0].lists:
        numbers, values, list_bounds = zip(*(own.lists[name] for own in scores), strict=True)
        new_list_bounds, listed = _owned(list_bounds, words)
        lists[name] = ShortLists(_joined(numbers, listed), _joined(values, listed), new_list_bounds)
    labels = {name: _joined([own.labels[name] for own in scores], words) for name in scores[0].labels}

    columns: list[NDArray] = []
    entries = {"categories": words}
    for name, given in zip(ParseBatch._fields, zip(*parses, strict=True), strict=True):
        kind = name.partition("_")[0]  # what the column has an entry for; each kind's bounds come first
        if name.endswith("_bounds"):
            column, entries[kind] = _owned(given, rows)
            columns.append(column)
        else:
            columns.append(_joined(given, entries.get(kind, rows)))
    owners = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
    return RankedParses(batch, Scores(lists, labels), ParseBatch(*columns), owners, bounds)


def _joined(columns: Sequence[NDArray], runs: _Runs) -> NDArray:
    return np.concatenate([columns[source][start:stop] for source, start, stop in runs])


def _owned(bounds: Sequence[NDArray[np.int32]], runs: _Runs) -> tuple[NDArray[np.int32], _Runs]:
    """The joined runs' bounds, and the runs of the entries that they own."""
    owned = [(source, bounds[source].item(start), bounds[source].item(stop)) for source, start, stop in runs]
    return bounds_of(_joined([own[1:] - own[:-1] for own in bounds], runs)), owned

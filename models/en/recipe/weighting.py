"""One pass's training data: shards, with the real sentences of rare kinds listed several times."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.training.table import SentenceTable
from models.en.recipe.shards import Shard

SENTENCES_OF_A_KIND = 3000  # that the copies aim at
MOST_COPIES = 8
LONGEST_COPIED = 36
NOUN_LIKE_COPIES = 3
MIN_RULE_COUNT = 5  # of a pair of categories that only the teacher's trees attest


def weighted(shards: Sequence[Shard]) -> SentenceTable:
    table = SentenceTable.joined([shard.table for shard in shards])
    firsts = np.cumsum([0, *(len(shard.table) for shard in shards)])
    kinds: dict[str, list[int]] = {}
    for shard, first in zip(shards, firsts, strict=False):
        for kind, numbers in shard.kinds.items():
            kinds.setdefault(kind, []).extend(first + number for number in numbers)
    copies = np.ones(len(table), np.int64)
    imperatives = np.array(kinds.pop("imperative", []), np.int64)
    copies[imperatives[_start_like_nouns(table, imperatives)]] = NOUN_LIKE_COPIES
    for kind, numbers in sorted(kinds.items()):
        count = min(max(round(SENTENCES_OF_A_KIND / len(numbers)), 1), MOST_COPIES)
        copies[numbers] = np.maximum(copies[numbers], count)
        print(f"{kind}: {len(numbers):,} sentences, {count} times", flush=True)
    return table.repeated(np.where(table.lengths <= LONGEST_COPIED, copies, 1))


def _start_like_nouns(table: SentenceTable, sentences: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether each one's first word is a noun more often than it is an infinitive."""
    words = table.words
    nouns, verbs = (
        np.bincount(words.ids[table.pos.ids == table.pos.names.index(tag)], minlength=len(words.names))
        for tag in ("NN", "VB")
    )
    noun_like = {words.names[word] for word in np.flatnonzero(nouns > verbs)}
    firsts = words.ids[table.bounds[table.listed[sentences]]]
    return np.array([words.names[word].lower() in noun_like for word in firsts], bool)


def rule_counts(gold: Sequence[Shard], labelled: Sequence[Shard]) -> Counter[tuple[str, str]]:
    seen, counts = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for shard in labelled:
        seen.update(shard.rule_counts)
    for shard in gold:
        counts.update(shard.rule_counts)
    return counts + Counter({pair: count for pair, count in seen.items() if count >= MIN_RULE_COUNT})

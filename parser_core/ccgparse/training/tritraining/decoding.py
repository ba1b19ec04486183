"""The best parse that the grammar allows, given opinions on each word."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.derivations.results import ParseBatch, Status
from ccgparse.grammar.tables import build_tables
from ccgparse.model.scores import Scores, ShortLists
from ccgparse.text.batch import TokenBatch, bounds_of, from_tokens
from ccgparse.training.tritraining.votes import Opinion, Words

_MAX_STEPS = 30_000  # a sentence that needs more would get poor labels anyway


Supertags = list[str]  # empty with no full parse


class SupertagParser:
    def __init__(self, categories: Sequence[str], rule_counts: Counter[tuple[str, str]] | None) -> None:
        self._tables = build_tables(categories, rule_counts)
        self._ids = {category: index for index, category in enumerate(categories)}
        self._searcher = AStarDecoder(self._tables, max_steps=_MAX_STEPS)

    def decode(self, sentences: Sequence[Words], opinions: Sequence[Sequence[Opinion]]) -> list[Supertags]:
        ids = self._ids
        rows = [
            sorted(((p, ids[c]) for c, p in opinion.items() if c in ids and p > 0), reverse=True)
            or [(1.0, 0)]
            for sentence in opinions
            for opinion in sentence
        ]
        categories = ShortLists(
            np.array([tag for row in rows for _, tag in row], np.int16),
            np.log(np.array([p for row in rows for p, _ in row], np.float32)),
            bounds_of([len(row) for row in rows]),
        )
        batch = from_tokens(sentences)
        return decoded(
            batch, self._searcher.decode(batch, Scores.of(categories)).parses, self._tables.category_names
        )


def decoded(batch: TokenBatch, parses: ParseBatch, names: Sequence[str]) -> list[Supertags]:
    tags = parses.categories.tolist()
    return [
        [names[tag] for tag in tags[start:stop]] if parses.status[index] == Status.PARSED else []
        for index, (start, stop) in enumerate(pairwise(batch.sentence_bounds))
    ]

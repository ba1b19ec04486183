"""Giving training sentences the transformer's readings, which the large network learns from."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ccgparse.model.settings import FACTS, POINTERS, VECTOR_WIDTH
from ccgparse.taggers.large.evidence import tree_columns
from ccgparse.taggers.large.reader import Reads
from ccgparse.training.examples import Examples
from ccgparse.training.table import SentenceTable

_CHUNK = 1000


def with_readings(
    examples: Examples, table: SentenceTable, reader: Reads, report: Callable[[str], None]
) -> Examples:
    words, bounds = [table.words.names[word] for word in table.words.ids.tolist()], table.bounds.tolist()
    trees = np.empty((len(words), FACTS + POINTERS), np.int32)
    vectors = np.empty((len(words), VECTOR_WIDTH), np.float16)
    for first in range(0, len(bounds) - 1, _CHUNK):
        edges = bounds[first : first + _CHUNK + 1]
        readings = reader.read([words[start:stop] for start, stop in pairwise(edges)])
        trees[edges[0] : edges[-1]] = tree_columns(readings)
        vectors[edges[0] : edges[-1]] = np.concatenate([reading.vectors for reading in readings])
        report(f"the transformer has read {edges[-1]:,} of {len(words):,} words")
    return examples._replace(features=np.hstack([examples.features, trees]), vectors=vectors)

"""A whole batch as Python lists, for the formats that must keep up with the parser."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.analysis import Analysis
from ccgparse.derivations.results import Status
from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import UNKNOWN_POS
from ccgparse.formats.writer import Legend, Write, encoded

STATUS_NAMES = [status.name.lower() for status in Status]
ANALYSED = ("parsed", "fragments")


def spelled(spell: Callable[..., str], *columns: NDArray[np.integer]) -> list[str]:
    """`spell` of each row of small numbers, from -1 up. It is called once for each distinct row."""
    sizes = [int(column.max(initial=0)) + 2 for column in columns]
    keys = np.ravel_multi_index([column.astype(np.intp) + 1 for column in columns], sizes)
    counts = np.bincount(keys)
    distinct, table = np.flatnonzero(counts), np.empty(len(counts), object)
    table[distinct] = [*map(spell, *((column - 1).tolist() for column in np.unravel_index(distinct, sizes)))]
    return table[keys].tolist()


def named(names: Sequence[str], numbers: NDArray[np.integer]) -> list[str]:
    return spelled(names.__getitem__, numbers)


class Columns:
    """Words are numbered through the batch. Those of a sentence with no analysis have arbitrary tags."""

    def __init__(self, legend: Legend, analysis: Analysis) -> None:
        self.legend, self.analysis = legend, analysis
        self.batch, self.scores, self.parses, self.found = analysis

    def sentences(self, *bounds: NDArray[np.int32]) -> Iterator[tuple]:
        """Each one's status, the slice of its words, and its slice by each of `bounds`."""
        columns = (self.batch.sentence_bounds, *bounds)
        slices = ([slice(*pair) for pair in pairwise(column.tolist())] for column in columns)
        return zip(named(STATUS_NAMES, self.parses.status), *slices, strict=True)

    def first_words(self, bounds: NDArray[np.int32]) -> NDArray[np.int32]:
        """For each entry that `bounds` divides among the sentences, the first word of its own."""
        return np.repeat(self.batch.sentence_bounds[:-1], np.diff(bounds))

    @cached_property
    def words(self) -> list[str]:
        return self.batch.all_words()

    @cached_property
    def unspaced(self) -> list[str]:
        return all_unspaced(self.words)

    @cached_property
    def pos(self) -> list[str]:
        tags = self.legend.pos_tags
        return named(tags, self.scores.pos) if tags else [UNKNOWN_POS] * self.batch.n_words

    @cached_property
    def categories(self) -> list[str]:
        return named(self.legend.category_names, self.parses.categories)


def all_unspaced(words: list[str]) -> list[str]:
    joined = "".join(words)
    is_plain = joined.isprintable() and " " not in joined and all(words)
    return words if is_plain else [*map(unspaced, words)]


def by_columns(records: Callable[[Columns], Iterable[str]]) -> Callable[[Legend], Write]:
    """A format's `writer`, from a function that gives a record for each sentence of a batch."""

    def write(legend: Legend, analysis: Analysis) -> list[bytes]:
        return [*map(encoded, records(Columns(legend, analysis)))]

    return lambda legend: partial(write, legend)

"""Dependencies as the C&C parser writes them and its scorer reads them."""

from collections.abc import Iterator

import numpy as np

from ccgparse.formats.parts.columns import ANALYSED, Columns, by_columns
from ccgparse.formats.supertags import tagged_lines
from ccgparse.formats.writer import PLAIN_TEXT, Format, merge_as_block
from ccgparse.model.scores import POS

_PREFACE = b"# CCG dependencies from ccgparse\n# head_i category slot argument_j 0\n\n"


def numbered_words(columns: Columns) -> list[str]:
    numbers = np.arange(1, columns.batch.n_words + 1) - columns.first_words(columns.batch.sentence_bounds)
    return [f"{word}_{number}" for word, number in zip(columns.unspaced, numbers.tolist(), strict=True)]


def _records(columns: Columns) -> Iterator[str]:
    parses, words, categories = columns.parses, numbered_words(columns), columns.categories
    firsts = columns.first_words(parses.dependency_bounds)
    links = (firsts + parses.dependency_head, parses.dependency_slot, firsts + parses.dependency_argument)
    # A head's category is always complex, and the scorer strips one pair of brackets from it.
    lines = [
        f"{words[head]} ({categories[head]}) {slot} {words[argument]} 0\n"
        for head, slot, argument in zip(*(column.tolist() for column in links), strict=True)
    ]
    for (status, _, own), tagged in zip(
        columns.sentences(parses.dependency_bounds), tagged_lines(columns), strict=True
    ):
        yield f"{''.join(lines[own])}<c> {tagged}\n" if status in ANALYSED else "\n"


FORMAT = Format(PLAIN_TEXT, by_columns(_records), merge_as_block, _PREFACE, is_quick=True, reads=(POS,))

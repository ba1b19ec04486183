"""Sentences for labelling, drawn from raw text."""

import random
from pathlib import Path

from ccgparse.base.files import read_lines
from ccgparse.text.splitter import split_text

_LENGTHS = range(2, 61)  # longer ones are mostly lists and tables
_SEED = 0


def sample_sentences(path: Path, max_words: int | None = None) -> list[tuple[str, ...]]:
    """Distinct sentences from a file of one passage a line, in a fixed random order.

    A larger `max_words` extends the same sample, so that labelling can go on from a smaller one.
    """
    batch = split_text("\n\n".join(read_lines(path)))
    distinct = dict.fromkeys(tuple(batch.words(index)) for index in range(batch.n_sentences))
    sentences = [words for words in distinct if len(words) in _LENGTHS]
    random.Random(_SEED).shuffle(sentences)
    total = 0
    for count, words in enumerate(sentences):
        total += len(words)
        if max_words is not None and total > max_words:
            return sentences[:count]
    return sentences

"""Constraints as the kernels take them: categories and scores as a beam, and spans as limits on items."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.decoders.options import Constraints, tag_ids
from ccgparse.derivations.results import MAX_WORDS
from ccgparse.grammar.tables import Tables
from ccgparse.model.scores import Scores, ShortLists
from ccgparse.text.batch import bounds_of, ranges


def constrain_beam(
    scores: Scores, lengths: Sequence[int], constraints: Sequence[Constraints | None], tables: Tables
) -> Scores:
    """Check the constraints, and put their scores and forced categories in the place of the beam's."""
    if len(constraints) != len(lengths):
        raise InputError(f"constraints has {len(constraints)} entries for {len(lengths)} sentences")
    replaced: dict[int, dict[str, float]] = {}
    for number, (own, first) in enumerate(zip(constraints, bounds_of(lengths).tolist(), strict=False)):
        if own is None:
            continue
        try:
            own.check(tables, lengths[number])
        except InputError as error:
            raise InputError(f"sentence {number}: {error}") from None
        replaced |= {word: dict(row) for word, row in enumerate(own.tag_scores or (), first) if row}
        replaced |= {first + word: {name: 0.0} for word, name in dict(own.categories).items()}
    if not replaced:
        return scores
    ids, words = tag_ids(tables), list(replaced)
    tags = np.array([ids[name] for word in replaced.values() for name in word], np.int16)
    given = np.array([score for word in replaced.values() for score in word.values()], np.float32)
    starts, sizes = scores.categories.bounds[:-1].copy(), scores.categories.sizes
    sizes[words] = [len(word) for word in replaced.values()]
    starts[words] = len(scores.categories.numbers) + bounds_of(sizes[words])[:-1]
    entries = ranges(starts, starts + sizes)
    return scores.with_categories(
        ShortLists(
            np.append(scores.categories.numbers, tags)[entries],
            np.append(scores.categories.scores, given)[entries],
            bounds_of(sizes),
        )
    )


def span_limits(lengths: Sequence[int], constraints: Sequence[Constraints | None]) -> NDArray[np.uint8]:
    """For each word, the latest end of an item that starts with it, and the earliest start of one that ends.

    Items within these limits cross no span, and a binary tree that does not cross a span contains it.
    """
    limits = np.zeros((sum(lengths), 2), np.uint8)
    limits[:, 0] = MAX_WORDS
    for own, first, length in zip(constraints, bounds_of(lengths).tolist(), lengths, strict=False):
        for start, end in own.spans if own and length <= MAX_WORDS else ():
            latest, earliest = limits[first + start : first + end].T
            np.minimum(latest[1:], end, out=latest[1:])
            np.maximum(earliest[:-1], start, out=earliest[:-1])
    return limits

"""The words that may be a word's head: those near it in a given tree, above it there, or beside it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.derivations.results import NONE
from ccgparse.taggers.lstm.products import padded
from ccgparse.taggers.lstm.simd import WIDTH, load, spread, store

REACH = 4  # steps in the tree
BESIDE = 2  # words
# The pairs' embeddings have rows for the distance, then for the path, then for a dependency.
_FARTHEST, _STEPS, _SLOTS = 24, 6, 6
_FIRST_PATH = 2 * _FARTHEST + 1
_FIRST_LINK = _FIRST_PATH + 3 * _STEPS**2
# A path is its steps up times this, plus its steps down.
_UP = 256
_NO_PATH = _UP**2


class Links(NamedTuple):
    """A `ParseBatch`'s dependencies."""

    bounds: NDArray[np.int32]
    heads: NDArray[np.int16]
    slots: NDArray[np.uint8]
    arguments: NDArray[np.int16]
    long_range: NDArray[np.bool_]


class Candidates(NamedTuple):
    """Word i owns `pairs[bounds[i]:bounds[i + 1]]`, in order. A word as its own head stands for the root."""

    pairs: NDArray[np.uint8]  # [candidate, (its place in the sentence, and three rows of embeddings)]
    bounds: NDArray[np.int64]


def list_candidates(
    sentence_bounds: NDArray[np.int32], has_tree: NDArray[np.bool_], governors: NDArray[np.intp], links: Links
) -> Candidates:
    """Only words with a tree have any, and their sentences have at most `MAX_WORDS`."""
    lengths = np.diff(sentence_bounds) * np.append(has_tree, False)[sentence_bounds[:-1]].astype(np.int64)
    found = Candidates(np.empty((lengths @ lengths, 4), np.uint8), np.zeros(len(governors) + 1, np.int64))
    longest = int(lengths.max(initial=0))
    paths, link_rows = (
        np.empty((2 * longest, padded(longest)), np.float32),
        np.zeros((longest,) * 2, np.uint8),
    )
    _list(sentence_bounds, lengths, governors, links, paths, link_rows, found)
    return found._replace(pairs=found.pairs[: found.bounds[-1]])


@kernel
def _list(
    sentence_bounds: NDArray,
    lengths: NDArray,
    governors: NDArray,
    links: Links,
    paths: NDArray,
    link_rows: NDArray,
    found: Candidates,
) -> None:
    pairs, size = found.pairs, 0
    for sentence in range(len(lengths)):
        first, length = sentence_bounds[sentence], lengths[sentence]
        top = _find_paths(governors, first, length, paths)
        _mark_links(links, sentence, link_rows, 1)
        for word in range(length):
            start = size
            for head in range(length):
                path = np.int64(paths[word, head if head != word else top])
                up, down = path // _UP, path % _UP
                is_near = (up + down <= REACH) | (abs(head - word) <= BESIDE)
                pairs[size, 0] = head
                size += is_near | (down == 0)
            for pair in range(start, size):
                other = np.int64(pairs[pair, 0])
                path = np.int64(paths[word, other if other != word else top])
                up, down = np.minimum(path // _UP, _STEPS - 1), np.minimum(path % _UP, _STEPS - 1)
                pairs[pair, 1] = np.minimum(np.maximum(other - word, -_FARTHEST), _FARTHEST) + _FARTHEST
                pairs[pair, 2] = _FIRST_PATH + ((np.sign(other - word) + 1) * _STEPS + up) * _STEPS + down
                pairs[pair, 3] = _FIRST_LINK + link_rows[word, other]
            found.bounds[first + word + 1] = size
        _mark_links(links, sentence, link_rows, 0)
        for word in range(first + length, sentence_bounds[sentence + 1]):
            found.bounds[word + 1] = size


@routine
def _find_paths(governors: NDArray, first: int, length: int, paths: NDArray) -> int:
    """Set `paths[word, other]`, and return the top word. The next rows get the paths that only go down."""
    top = 0
    for row in range(2 * length):
        for column in range(0, length, WIDTH):
            store(paths, row, column, spread(_NO_PATH))
    for word in range(length):
        above, steps = first + word, 0
        while above != NONE:
            top = above - first
            paths[length + top, word] = steps
            above, steps = governors[above], steps + 1
    for word in range(length):
        above, steps = first + word, 0
        while above != NONE:
            for column in range(0, length, WIDTH):
                through = load(paths, length + above - first, column) + steps * _UP
                store(paths, word, column, min(load(paths, word, column), through))
            above, steps = governors[above], steps + 1
    return top


@routine
def _mark_links(links: Links, sentence: int, link_rows: NDArray, is_marked: int) -> None:
    for link in range(links.bounds[sentence], links.bounds[sentence + 1]):
        head, argument = links.heads[link], links.arguments[link]
        row = min(np.int64(links.slots[link]), _SLOTS) + _SLOTS * links.long_range[link]
        link_rows[argument, head] = row * is_marked
        link_rows[head, argument] = (row + 2 * _SLOTS) * is_marked

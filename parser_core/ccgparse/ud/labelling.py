"""Choosing a tree's relations and tags, in the combinations that the scorer's treebanks allow."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined_math, routine
from ccgparse.model.stored_weights import Weights
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.products import padded
from ccgparse.taggers.lstm.simd import WIDTH, at_least, greatest, load, lowest_bit, spread, store
from ccgparse.ud.search import NEVER

_PENALTY = np.float32(-1000)  # finite, so that a word has a relation even where none is allowed


class Penalties(NamedTuple):
    """Rows to add to logits. They fill whole vectors, and rule out the columns that stand for nothing."""

    tags: Floats  # [relation, tag], and a last row for any relation
    sides: Floats  # [whether the head is before, the root or after, relation]
    children: Floats  # [the head's relation, relation], and a last row for a head that has none yet
    parents: Floats  # [a child's relation, relation]
    siblings: Floats

    @classmethod
    def of(cls, weights: Weights) -> Self:
        tags, sides, children, siblings = (
            weights[f"allowed_{name}"] for name in ("tags", "sides", "children", "siblings")
        )
        penalties = cls(*map(_penalties, (tags, sides, children, children.T, siblings)))
        penalties.sides[::2, 0] = penalties.sides[1, 1:] = NEVER  # `root` is for the root alone
        return penalties


def _penalties(allowed: Floats) -> Floats:
    rows = np.pad(np.where(allowed > 0, 0, _PENALTY), ((0, 1), (0, 0)))
    rows = np.pad(rows, ((0, 0), (0, -rows.shape[1] % WIDTH)), constant_values=NEVER)
    return np.ascontiguousarray(rows, np.float32)


class Labelling(NamedTuple):
    """Room for one sentence."""

    relation_logits: Floats
    tag_logits: Floats
    as_parent: Floats  # [word, relation]: the penalties that its children's relations bring
    as_child: Floats  # the same for its next child
    confidences: Floats
    order: NDArray[np.int64]
    chosen: NDArray[np.int64]

    @classmethod
    def new(cls, longest: int, relations: int, tags: int) -> Self:
        logits, as_parent, as_child = np.empty((3, longest, padded(relations)), np.float32)
        order, chosen = np.empty((2, longest), np.int64)
        tag_logits = np.empty((longest, padded(tags)), np.float32)
        return cls(logits, tag_logits, as_parent, as_child, np.empty(longest, np.float32), order, chosen)


@routine
def choose_labels(
    penalties: Penalties, room: Labelling, heads: NDArray[np.int64], relations: NDArray, tags: NDArray
) -> None:
    """The surest words choose first, and each choice narrows those of the words around it in the tree."""
    logits, tag_logits, as_parent, as_child, _, order, chosen = room
    unchosen = len(penalties.children) - 1
    _order_words(penalties, room, heads, len(relations))
    for word in order[: len(relations)]:
        head = heads[word]
        for k in range(0, logits.shape[1], WIDTH):
            around = load(as_parent, word, k) + load(as_child, head, k)
            store(logits, word, k, load(logits, word, k) + around + load(penalties.children, chosen[head], k))
        relation, _ = _best(logits, word, penalties.children, unchosen)
        tag, _ = _best(tag_logits, word, penalties.tags, unchosen)
        if penalties.tags[relation, tag]:
            best = NEVER
            for other in range(unchosen):
                its_tag, score = _best(tag_logits, word, penalties.tags, other)
                score = score + logits[word, other]
                if score > best:
                    relation, tag, best = other, its_tag, score
        chosen[word], relations[word], tags[word] = relation, relation, tag
        for k in range(0, logits.shape[1] * (head != word), WIDTH):
            store(as_parent, head, k, min(load(as_parent, head, k), load(penalties.parents, relation, k)))
            store(as_child, head, k, min(load(as_child, head, k), load(penalties.siblings, relation, k)))


@routine
def _order_words(penalties: Penalties, room: Labelling, heads: NDArray[np.int64], length: int) -> None:
    """By their best logits, once the side of the head is counted in. It also clears the room."""
    logits, _, as_parent, as_child, confidences, order, chosen = room
    for word in range(length):
        side, best = np.sign(heads[word] - word) + 1, spread(NEVER)
        for k in range(0, logits.shape[1], WIDTH):
            values = load(logits, word, k) + load(penalties.sides, side, k)
            best = max(best, values)
            store(logits, word, k, values)
            store(as_parent, word, k, spread(0))
            store(as_child, word, k, spread(0))
        chosen[word] = 0 if heads[word] == word else len(penalties.children) - 1
        confidences[word] = greatest(best)
    for word in range(length):  # counting has no branches to mispredict, as a sort has
        place, own = 0, confidences[word]
        for other in range(length):
            place += (confidences[other] > own) | ((confidences[other] == own) & (other < word))
        order[place] = word


@inlined_math
def _best(logits: Floats, row: int, penalties: Floats, penalty_row: int) -> tuple[int, np.float32]:
    """The first column with the greatest sum, and that sum."""
    highest = spread(NEVER)
    for k in range(0, logits.shape[1], WIDTH):
        highest = max(highest, load(logits, row, k) + load(penalties, penalty_row, k))
    best, column = greatest(highest), 0
    for k in range(logits.shape[1] - WIDTH, -1, -WIDTH):
        found = at_least(load(logits, row, k) + load(penalties, penalty_row, k), best)
        column = k + lowest_bit(found | 1 << WIDTH) if found else column
    return column, best

"""The search for a UD tree and its candidates, against enumeration."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from numba import njit

from ccgparse.derivations.results import NONE
from ccgparse.text.batch import bounds_of
from ccgparse.ud.candidates import BESIDE, REACH, Links, list_candidates
from ccgparse.ud.scorer import PAIR_ROWS
from ccgparse.ud.search import NEVER, find_tree, is_projective_tree, new_chart


@njit
def search(scores, chart, heads):
    find_tree(scores, len(heads), chart, heads)


@njit
def passes(heads):
    return is_projective_tree(heads, len(heads))


def line_above(heads, word):
    """The word and its ancestors. A root is its own head."""
    line = [word]
    while heads[line[-1]] not in line:
        line.append(heads[line[-1]])
    return line


def is_tree(heads):
    roots = [word for word, head in enumerate(heads) if word == head]
    lines = [line_above(heads, word) for word in range(len(heads))]
    return (
        len(roots) == 1
        and all(roots[0] in line for line in lines)
        and all(head in lines[i] for word, head in enumerate(heads) for i in range(*sorted((word, head))))
    )


@cache
def all_trees(length):
    return np.array([heads for heads in product(range(length), repeat=length) if is_tree(heads)])


@pytest.mark.parametrize("length", range(1, 6))
def test_the_quick_check_passes_just_the_projective_trees(length):
    passed = [heads for heads in product(range(length), repeat=length) if passes(np.array(heads))]
    assert np.array_equal(passed, all_trees(length))


def test_the_search_finds_the_best_of_all_trees():
    chance, chart = np.random.default_rng(0), new_chart(5)
    for length in chance.integers(1, 6, 300):
        scores, heads = chance.normal(size=(length, length)).astype(np.float32), np.empty(length, np.int64)
        is_far = abs(np.subtract.outer(range(length), range(length))) > 1
        scores[is_far & (chance.random(scores.shape) < 0.3)] = NEVER
        search(scores, chart, heads)
        trees = all_trees(length)
        assert heads.tolist() == trees[scores[np.arange(length), trees].sum(axis=1).argmax()].tolist()


def random_projective_tree(chance, start, stop, head=None):
    if start == stop:
        return []
    top = int(chance.integers(start, stop))
    before, after = (random_projective_tree(chance, *span, top) for span in ((start, top), (top + 1, stop)))
    return [*before, top if head is None else head, *after]


@pytest.mark.parametrize("length", [15, 16, 17, 33, 100])
def test_the_search_finds_a_planted_tree_that_is_wider_than_a_vector(length):
    chance = np.random.default_rng(length)
    planted, heads = random_projective_tree(chance, 0, length), np.empty(length, np.int64)
    scores = chance.random((length, length), np.float32)
    scores[np.arange(length), planted] += 1
    scores += 5 * chance.normal(size=(length, 1)).astype(np.float32)  # which changes no tree's rank
    search(scores, new_chart(length), heads)
    assert heads.tolist() == planted


def test_candidates_are_the_near_words_and_their_rows_tell_pairs_apart():
    chance, lengths = np.random.default_rng(0), [1, 0, 40, 3, 17, 0]
    bounds, trees = bounds_of(lengths), [random_projective_tree(chance, 0, length) for length in lengths]
    governors = [
        NONE if head == word else first + head
        for first, tree in zip(bounds.tolist(), trees, strict=False)
        for word, head in enumerate(tree)
    ]
    linked = np.int16([5, 5]), np.uint8([1, 9]), np.int16([4, 6]), np.array([False, True])
    has_tree = np.repeat([True, True, True, False, True, True], lengths)
    links = Links(np.int32([0, 0, 0, 2, 2, 2, 2]), *linked)
    pairs, owned = list_candidates(bounds, has_tree, np.array(governors), links)
    rows = {}
    for sentence, (first, tree) in enumerate(zip(bounds.tolist(), trees, strict=False)):
        for word in range(len(tree)):
            own, expected = line_above(tree, word), {}
            for head in range(len(tree) * bool(has_tree[first])):
                other = line_above(tree, head) if head != word else own[-1:]
                up = next(steps for steps, above in enumerate(own) if above in other)
                down = other.index(own[up])
                if up + down <= REACH or not down or abs(head - word) <= BESIDE:
                    link = (word, head) if sentence == 2 and {word, head} in ({4, 5}, {5, 6}) else None
                    expected[head] = (
                        np.clip(head - word, -24, 24),
                        (np.sign(head - word), min(up, 5), min(down, 5)),
                        link,
                    )
            found = pairs[owned[first + word] : owned[first + word + 1]].tolist()
            assert [head for head, *_ in found] == list(expected)
            for head, *numbers in found:
                for fact, number in zip(enumerate(expected[head]), numbers, strict=True):
                    assert rows.setdefault(fact, number) == number
    assert len(set(rows.values())) == len(rows)
    assert max(rows.values()) < PAIR_ROWS

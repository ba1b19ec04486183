"""The pipeline's own tree as columns of numbers, which the network may follow or overrule."""

import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.settings import FACT_ROWS, FACTS, POINTERS
from ccgparse.taggers.large.reader import Reading

_FARTHEST = 4


def tree_columns(readings: Sequence[Reading]) -> NDArray[np.int32]:
    """Each word's facts as rows of an embedding, then its pointers as distances back. 0 is none."""
    rows = [row for reading in readings for row in _rows(reading)]
    return np.array(rows, np.int32).reshape(-1, FACTS + POINTERS)


def _rows(reading: Reading) -> list[list[int]]:
    pos, heads, relations = reading[:3]
    children: list[list[int]] = [[] for _ in heads]
    firsts = list(range(len(heads)))  # of each word's phrase
    for word, head in enumerate(heads):
        if head != word:
            children[head].append(word)
        above = word
        while (above := heads[above]) > word and firsts[above] > word:
            firsts[above] = word
    tops = {}  # the head of the largest phrase that starts at each word
    for word, first in enumerate(firsts):
        if heads[word] == word or firsts[heads[word]] != first:
            tops[first] = word
    rows = []
    for word, head in enumerate(heads):
        top = tops.get(word, word)
        offset = max(-_FARTHEST, min(head - word, _FARTHEST))
        facts = [f"is {pos[word]}", f"as {relations[word]}", f"at {offset}", f"of {pos[head]}"]
        facts += [f"in {relations[head]}", f"starts {relations[top]}"]
        facts += dict.fromkeys(f"{'<>'[child > word]} {relations[child]}" for child in children[word])
        # A head-first arc leaves the first word of a phrase, for the first word of what it joins.
        host = heads[top] if word in tops else word
        earlier = [firsts[sister] for sister in children[host] if sister < word]
        nearest = [first for first in earlier if first < host][-1:]
        targets = [host, firsts[host], *(nearest or [word]), *(earlier[-1:] or [word]), firsts[heads[host]]]
        rows.append(
            [*map(_row, facts[:FACTS]), *[0] * (FACTS - len(facts)), *(max(word - t, 0) for t in targets)]
        )
    return rows


@cache
def _row(fact: str) -> int:
    return 1 + zlib.crc32(fact.encode()) % (FACT_ROWS - 1)

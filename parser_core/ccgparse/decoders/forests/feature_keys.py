"""The parse model's features, as 32-bit hashes of names and words, and the table of their weights.

Each `*_keys` function leaves the keys of one part of a parse in `Scorer.keys`, and counts them.
A change to any of them needs a new format version of the parse model.
"""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel
from ccgparse.decoders.forests.hashing import mix
from ccgparse.english.control import has_subject_control
from ccgparse.grammar.tables import Tables
from ccgparse.text.batch import TokenBatch
from ccgparse.text.features import fold

MOST_KEYS = 9
_LEAF, _ROOT, _RULE, _DEPENDENCY = range(4)

_ENTRY = np.dtype([("key", np.uint32), ("weight", np.float32)])
_WORD = np.dtype(
    [
        ("word", np.int64),
        ("pos", np.int64),
        ("marks", np.int32),  # the punctuation up to here, this word included
        ("verbs", np.int32),
        ("has_subject_control", np.bool_),
    ],
    align=True,
)


class Scorer(NamedTuple):
    table: NDArray[np.void]  # open addressing; key 0 is an empty entry
    categories: NDArray[np.int64]  # the hash of each state's category, then one for no state
    keys: NDArray[np.uint32]
    tagger_weight: float
    attachment_weight: float  # for one unit of the default search's tie-breaking costs
    attaches_high: bool


def weight_table(keys: NDArray[np.uint32], weights: NDArray[np.float32]) -> NDArray[np.void]:
    table = np.zeros(1 << (2 * len(keys)).bit_length(), _ENTRY)
    _insert(table, keys.copy(), weights.copy())  # copies are writable, so one compilation serves
    return table


def category_hashes(tables: Tables) -> NDArray[np.int64]:
    names = _hashes(name.replace("[nb]", "") for name in tables.category_names)
    return np.append(names[tables.states["category"]], 0)


def describe_words(batch: TokenBatch, pos: NDArray[np.uint8], pos_tags: Sequence[str]) -> NDArray[np.void]:
    """What features know of each word. A spare row comes first, as a sentence's words count from 1."""
    words, folded = np.zeros(batch.n_words + 1, _WORD), fold(batch)
    _hash_words(words, folded.characters, folded.bounds, batch.text.copy(), batch.word_bounds.copy())
    is_mark = (folded.shapes < 8) & (folded.shapes % 2 == 0)  # no letter and no digit
    words["marks"][1:] = np.cumsum(is_mark)
    if pos_tags:
        words["pos"][1:] = _hashes(pos_tags)[pos]
        words["verbs"][1:] = np.cumsum(np.char.startswith(pos_tags, "V")[pos])
    return words


def _hashes(names: Iterable[str]) -> NDArray[np.int64]:
    return np.array([zlib.crc32(name.encode()) for name in names], np.int64)


@kernel
def _hash_words(
    words: NDArray[np.void],
    characters: NDArray[np.int32],
    bounds: NDArray[np.int64],
    text: NDArray[np.uint8],
    word_bounds: NDArray[np.int32],
) -> None:
    for index in range(len(words) - 1):
        word = words[index + 1]
        for character in characters[bounds[index] : bounds[index + 1]]:
            word["word"] = mix(word["word"], np.int64(character))
        word["has_subject_control"] = has_subject_control(text[word_bounds[index] : word_bounds[index + 1]])


@kernel
def _insert(table: NDArray[np.void], keys: NDArray[np.uint32], weights: NDArray[np.float32]) -> None:
    for index in range(len(keys)):
        entry = table[find_entry(table, keys[index])]
        entry["key"], entry["weight"] = keys[index], weights[index]


@inlined
def find_entry(table: NDArray[np.void], key: int) -> int:
    """Where a key is, or else an empty entry, whose weight is 0."""
    mask = np.uint32(len(table) - 1)
    index = np.uint32(key & mask)
    while table[index]["key"] != key and table[index]["key"] != 0:
        index = np.uint32((index + 1) & mask)
    return int(index)


@inlined
def total_weight(scorer: Scorer, n_keys: int) -> float:
    total = 0.0
    for index in range(n_keys):
        total += scorer.table[find_entry(scorer.table, scorer.keys[index])]["weight"]
    return total


@inlined
def leaf_keys(scorer: Scorer, state: int, word: np.void) -> int:
    return _with_head(scorer, mix(mix(0, _LEAF), scorer.categories[state]), word)


@inlined
def root_keys(scorer: Scorer, state: int, head: np.void) -> int:
    return _with_head(scorer, mix(mix(0, _ROOT), scorer.categories[state]), head)


@inlined
def rule_keys(scorer: Scorer, left: int, right: int, result: int, head: np.void) -> int:
    """Of a rule's states. A unary rule's `right` is the number of states."""
    children = mix(mix(mix(0, _RULE), scorer.categories[left]), scorer.categories[right])
    return _with_head(scorer, mix(children, scorer.categories[result]), head)


@inlined
def dependency_keys(scorer: Scorer, words: NDArray[np.void], slot: np.void, position: int) -> int:
    """The two words, and how many words, marks and verbs lie between them; then with POS for words."""
    relation = mix(mix(mix(0, _DEPENDENCY), scorer.categories[slot["state"]]), np.int64(slot["number"]))
    head, argument = words[slot["position"]], words[position]
    low, high = min(slot["position"], position), max(slot["position"], position)
    gap = high - low
    distance = (min(gap, 4) + (gap > 6) + (gap > 10) + (gap > 20)) * (1 if position == high else -1)
    marks = min(words[high - 1]["marks"] - words[low]["marks"], 2)
    verbs = min(words[high - 1]["verbs"] - words[low]["verbs"], 2)
    between = 100 + 9 * (position == high) + 3 * marks + verbs  # apart from any distance
    by_word, by_pos = mix(relation, head["word"]), mix(relation, head["pos"])
    _set_key(scorer, 0, by_word, argument["word"])
    _set_key(scorer, 1, by_word, argument["pos"])
    _set_key(scorer, 2, by_pos, argument["word"])
    _set_key(scorer, 3, by_pos, argument["pos"])
    _set_key(scorer, 4, by_word, distance)
    _set_key(scorer, 5, by_pos, distance)
    _set_key(scorer, 6, by_word, between)
    _set_key(scorer, 7, by_pos, between)
    _set_key(scorer, 8, mix(by_pos, argument["pos"]), distance)
    return MOST_KEYS


@inlined
def _with_head(scorer: Scorer, base: int, head: np.void) -> int:
    """A feature alone, with its head word, and backed off to that word's POS."""
    _set_key(scorer, 0, base, -1)
    _set_key(scorer, 1, base, head["word"])
    _set_key(scorer, 2, base, head["pos"])
    return 3


@inlined
def _set_key(scorer: Scorer, index: int, base: int, value: int) -> None:
    scorer.keys[index] = max((mix(base, value) >> 32) & 0xFFFFFFFF, 1)

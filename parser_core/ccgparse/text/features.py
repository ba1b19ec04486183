"""Word features for the tagger: the folded word, its prefixes and suffixes, and its shape.

Training and parsing share this code. A word is *folded* before any look-up, so that the ways in
which people and treebanks spell the same thing meet in one row of the embeddings.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.text.batch import TokenBatch

AFFIX_LENGTH = 4
AFFIX_KINDS = 2 * AFFIX_LENGTH
WORD_COLUMN = 0  # then the prefixes and the suffixes, each from the shortest up
SHAPE_COLUMN = 1 + AFFIX_KINDS
UNKNOWN_WORD = 0
SHAPES = 48  # six patterns of case, each with or without a digit, a hyphen and a full stop

_LAST_CASED = 0x1E943  # code points above this fold to themselves
_DROPPED = -1
_UPPER, _LOWER = 1, 2
_SAME_CHARACTERS = {
    '"': "\u201c\u201d\u201e\u201f\u00ab\u00bb\u2033",
    "'": "`\u2018\u2019\u201a\u201b\u2032\u00b4\u02bc\u2039\u203a",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
    "\u03c3": "\u03c2",  # final sigma
    "\u03bc": "\u00b5",  # the micro sign
}
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff"
_SAME_WORDS = {
    '"': ("``", "''", "\u2018\u2018", "\u2019\u2019"),
    "--": ("\u2012", "\u2013", "\u2014", "\u2015", "---"),
    "...": ("\u2026",),
    "(": ("-LRB-",),
    ")": ("-RRB-",),
    "[": ("-LSB-",),
    "]": ("-RSB-",),
    "{": ("-LCB-",),
    "}": ("-RCB-",),
}
_LONGEST_RESPELLING = 3
_COMMON_WORDS = 4096  # the first of the vocabulary, whose affixes are looked up only once
_HASH_SEED = np.uint64(0xCBF29CE484222325)
_HASH_PRIME = np.uint64(0x100000001B3)


class Folded(NamedTuple):
    """Folded words as code points, end to end, and the shape that each had before."""

    characters: NDArray[np.int32]
    bounds: NDArray[np.int64]
    shapes: NDArray[np.int32]

    def strings(self) -> list[str]:
        text = self.characters.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        bounds = self.bounds.tolist()
        return [text[bounds[i] : bounds[i + 1]] for i in range(len(self.shapes))]


def fold(batch: TokenBatch) -> Folded:
    """Lower the case, drop accents, turn digits to 0, and spell quotes, dashes and brackets one way."""
    count = len(batch.word_bounds) - 1
    characters = np.empty(len(batch.text) + _LONGEST_RESPELLING, np.int32)
    folded = Folded(characters, np.zeros(count + 1, np.int64), np.empty(count, np.int32))
    _fold_words(batch.text, batch.word_bounds, *_folding_tables(), *folded)
    return folded._replace(characters=characters[: folded.bounds[-1]])


def affix_names(word: str) -> list[str]:
    """Name a folded word's affixes, each by its feature column and its text: "7ing"."""
    lengths = range(1, AFFIX_LENGTH + 1)
    return [f"{n}{word[:n]}" for n in lengths] + [f"{AFFIX_LENGTH + n}{word[-n:]}" for n in lengths]


class Vocabulary:
    """The folded words and the affixes that have embeddings.

    Word i has row i + 1, after the unknown word's. Affix i has row i + 8, after one unknown for
    each kind. Look-ups compare 64-bit hashes and not the strings.
    """

    def __init__(self, words: Sequence[str], affixes: Sequence[str]) -> None:
        self.words = list(words)
        self.affixes = list(affixes)
        self.word_rows = 1 + len(words)
        self.affix_rows = AFFIX_KINDS + len(affixes)
        names = [f"{WORD_COLUMN}{word}" for word in words] + self.affixes
        rows = np.r_[1 : self.word_rows, AFFIX_KINDS : self.affix_rows].astype(np.int32)
        slots = 1 << (2 * len(names) + 1).bit_length()
        self._keys = np.zeros(slots, np.uint64)
        self._rows = np.zeros(slots, np.int32)
        _fill_table(*_code_points(names), rows, self._keys, self._rows)
        self._common = np.empty((0, SHAPE_COLUMN + 1), np.int32)  # `_look_up` reads it
        self._common = self.features_of_first_words(_COMMON_WORDS)

    def features(self, batch: TokenBatch) -> NDArray[np.int32]:
        """Give each word its embedding rows: the word, four prefixes, four suffixes, the shape."""
        return self._look_up(fold(batch))

    def features_of_first_words(self, count: int) -> NDArray[np.int32]:
        """The features of the vocabulary's own first words, with a shape of 0."""
        words = self.words[:count]
        return self._look_up(Folded(*_code_points(words), np.zeros(len(words), np.int32)))

    def _look_up(self, folded: Folded) -> NDArray[np.int32]:
        features = np.empty((len(folded.shapes), SHAPE_COLUMN + 1), np.int32)
        _find_rows(folded.characters, folded.bounds, self._keys, self._rows, self._common, features)
        features[:, SHAPE_COLUMN] = folded.shapes
        return features


def _code_points(strings: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    characters = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), "<i4")
    return characters.astype(np.int32), np.cumsum([0, *map(len, strings)], dtype=np.int64)


@cache
def _folding_tables() -> tuple[NDArray[np.generic], ...]:
    """Each code point's folded form and its case; the packed words to respell, and their forms."""
    targets = np.arange(_LAST_CASED + 1, dtype=np.int32)
    characters = targets.copy().view("U1")
    upper = np.char.istitle(characters)
    cases = np.where(upper, _UPPER, np.char.isalpha(characters) * _LOWER).astype(np.uint8)
    targets[upper] = [ord(character.lower()[0]) for character in characters[upper].tolist()]
    for code in (*range(0xC0, 0x500), *range(0x1E00, 0x2000)):
        targets[code] = ord(unicodedata.normalize("NFD", chr(targets[code]))[0])
    targets[np.char.isdecimal(characters)] = ord("0")
    for target, sources in _SAME_CHARACTERS.items():
        for source in sources:
            targets[ord(source)] = ord(target)
            cases[ord(source)] = _LOWER * target.isalpha()
    targets[0xFF01:0xFF5F] = targets[0x21:0x7F]  # full-width forms
    targets[0x300:0x370] = _DROPPED  # combining accents
    targets[[ord(character) for character in _INVISIBLE]] = _DROPPED
    pairs = [(old, new) for new, spellings in _SAME_WORDS.items() for old in spellings]
    packed = np.array([[int.from_bytes(word.encode()) for word in pair] for pair in pairs])
    return targets, cases, packed


@kernel
def _fold_words(
    text: NDArray,
    word_bounds: NDArray,
    targets: NDArray,
    cases: NDArray,
    respellings: NDArray,
    characters: NDArray,
    bounds: NDArray,
    shapes: NDArray,
) -> None:
    """Decode and fold each word. No word comes out with more characters than it had bytes."""
    size = 0
    for word in range(len(shapes)):
        at, end = np.int64(word_bounds[word]), np.int64(word_bounds[word + 1])
        respelling = _respelling(text, at, end, respellings)
        if respelling:
            at = end
            for shift in range(8 * _LONGEST_RESPELLING - 8, -1, -8):
                if respelling >> shift:
                    characters[size] = (respelling >> shift) & 0xFF
                    size += 1
        capitals = letters = 0
        starts_upper = False
        while at < end:
            code = np.int64(text[at])
            at += 1
            if code >= 0xC0:
                code &= 0x1F if code < 0xE0 else 0x0F if code < 0xF0 else 0x07
                while at < end and text[at] & 0xC0 == 0x80:
                    code = code << 6 | text[at] & 0x3F
                    at += 1
            elif code == 0x5C and at < end and (text[at] == 0x2F or text[at] == 0x2A):
                continue  # Penn-style escapes: \/ and \*
            if code <= _LAST_CASED:
                if cases[code] == _UPPER:
                    starts_upper |= letters == 0
                    capitals += 1
                letters += cases[code] != 0
                code = targets[code]
            if code != _DROPPED:
                characters[size] = code
                size += 1
        bounds[word + 1] = size
        marks = 0
        for i in range(bounds[word], size):
            code = characters[i]
            marks |= (code == 0x30) | (code == 0x2D) << 1 | (code == 0x2E) << 2
        shapes[word] = 8 * _case_pattern(letters, capitals, starts_upper) + marks


@routine
def _respelling(text: NDArray, start: int, end: int, respellings: NDArray) -> int:
    """The packed ASCII bytes that replace this word, or 0."""
    if not 2 <= end - start <= 6 or 0x61 <= text[start] <= 0x7A:
        return 0
    packed = 0
    for at in range(start, end):
        packed = packed << 8 | text[at]
    for i in range(len(respellings)):
        if respellings[i, 0] == packed and text[start]:
            return respellings[i, 1]
    return 0


@routine
def _case_pattern(letters: int, capitals: int, starts_upper: bool) -> int:
    """Number the patterns: no letters, lower, A, UPPER, Capitalised, miXed."""
    if capitals == 0:
        return min(letters, 1)
    if capitals == letters:
        return 2 if letters == 1 else 3
    return 4 if starts_upper and capitals == 1 else 5


@routine
def _find_slot(
    keys: NDArray, column: int, characters: NDArray, start: int, end: int
) -> tuple[np.int64, np.uint64]:
    """Hash a feature (FNV-1a), then probe for its slot or the empty one where it would go."""
    key = (_HASH_SEED ^ np.uint64(column)) * _HASH_PRIME
    for at in range(start, end):
        key = (key ^ np.uint64(characters[at])) * _HASH_PRIME
    mask = len(keys) - 1
    slot = np.int64(key ^ key >> np.uint64(29)) & mask
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & mask
    return slot, key


@kernel
def _fill_table(
    characters: NDArray, bounds: NDArray, name_rows: NDArray, keys: NDArray, rows: NDArray
) -> None:
    for name in range(len(name_rows)):
        column = characters[bounds[name]] - 0x30
        slot, key = _find_slot(keys, column, characters, bounds[name] + 1, bounds[name + 1])
        keys[slot] = key
        rows[slot] = name_rows[name]


@kernel
def _find_rows(
    characters: NDArray, bounds: NDArray, keys: NDArray, rows: NDArray, common: NDArray, features: NDArray
) -> None:
    for word in range(len(features)):
        for column in range(SHAPE_COLUMN):
            start, end = bounds[word], bounds[word + 1]
            if column > AFFIX_LENGTH:
                start = max(start, end - (column - AFFIX_LENGTH))
            elif column != WORD_COLUMN:
                end = min(end, start + column)
            slot, _ = _find_slot(keys, column, characters, start, end)
            row = rows[slot] if keys[slot] else max(column - 1, UNKNOWN_WORD)
            features[word, column] = row
            if column == WORD_COLUMN and UNKNOWN_WORD < row <= len(common):
                for affix in range(1, SHAPE_COLUMN):
                    features[word, affix] = common[row - 1, affix]
                break

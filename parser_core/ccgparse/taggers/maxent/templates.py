"""Feature templates, such as "word-1 pos", and the 64-bit keys of what they find at a word."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel
from ccgparse.text.features import AFFIX_LENGTH

_AFFIXES = [f"{end}{n}" for end in ("prefix", "suffix") for n in range(1, AFFIX_LENGTH + 1)]
# A word's attributes: the columns of `Vocabulary.features`, its POS, and the tag that is being predicted.
COLUMNS = ("word", *_AFFIXES, "shape", "pos", "tag")
POS_COLUMN, TAG_COLUMN = COLUMNS.index("pos"), COLUMNS.index("tag")
ABSENT = -1  # any attribute beyond the sentence's ends; it adds nothing to a key

_PART = re.compile(rf"({'|'.join(COLUMNS[:TAG_COLUMN])}|tag(?=-))([+-][12])?")
_MOST_PARTS = 4

Attributes = NDArray[np.int32]  # [word, column]


class Templates(NamedTuple):
    """A key is the template's base plus, for each of its parts, a multiplier times (the value + 1).

    Since that is linear, the tagger works out a key once, and adds each history of tags that it tries.
    """

    bases: NDArray[np.int64]  # [template]
    parts: NDArray[np.int64]  # [template, part, (column, offset, multiplier)]
    history: NDArray[np.int64]  # [template, the multipliers of (tag-1, tag-2)]


def compile_templates(names: Sequence[str]) -> Templates:
    parts = np.zeros((len(names), _MOST_PARTS, 3), np.int64)
    history = np.zeros((len(names), 2), np.int64)
    for template, name in enumerate(names):
        for place, part in enumerate(name.split(" ")):
            if place == _MOST_PARTS or not (match := _PART.fullmatch(part)):
                raise ValueError(f"{name!r} is not a feature template")
            column, offset, multiplier = COLUMNS.index(match[1]), int(match[2] or 0), _hash(f"{name}/{part}")
            parts[template, place] = column, offset, multiplier
            if column == TAG_COLUMN:
                history[template, -offset - 1] = multiplier
    return Templates(np.array([_hash(name) for name in names], np.int64), parts, history)


def attributes_of(features: NDArray[np.int32]) -> Attributes:
    """Add the columns for POS and tag, as yet absent, to a vocabulary's features."""
    attributes = np.full((len(features), len(COLUMNS)), ABSENT, np.int32)
    attributes[:, :POS_COLUMN] = features
    return attributes


def feature_keys(
    templates: Templates, attributes: Attributes, bounds: NDArray[np.int32]
) -> NDArray[np.int64]:
    """[word, template], for the sentences that `bounds` marks."""
    keys = np.empty((len(attributes), len(templates.bases)), np.int64)
    _fill_keys(templates.bases, templates.parts, attributes, bounds, keys)
    return keys


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True) | 1


@kernel
def _fill_keys(bases: NDArray, parts: NDArray, attributes: NDArray, bounds: NDArray, keys: NDArray) -> None:
    for sentence in range(len(bounds) - 1):
        start, end = bounds[sentence], bounds[sentence + 1]
        for word in range(start, end):
            for template in range(len(bases)):
                key = bases[template]
                for part in range(_MOST_PARTS):
                    other = word + parts[template, part, 1]
                    if start <= other < end:
                        key += parts[template, part, 2] * (attributes[other, parts[template, part, 0]] + 1)
                keys[word, template] = key

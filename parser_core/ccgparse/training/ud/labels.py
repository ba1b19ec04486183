"""Choosing a scorer's labels, and the combinations of them that it may give."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.folder import ModelFolder
from ccgparse.model.stored_weights import Weights
from ccgparse.text.batch import from_tokens
from ccgparse.text.features import affix_names, fold
from ccgparse.treebank.conllu import ConlluSentence, ConlluWord
from ccgparse.ud.evidence import SUFFIX_COLUMN
from ccgparse.ud.scorer import MAX_RELATIONS, MAX_TAGS, NO_TAG, ROOT, UNSPECIFIED, Labels

T = TypeVar("T")
_WORDS, _SUFFIXES, _TAGS = 3000, 500, 223
# A combination that never occurs is ruled out if chance alone would have given it this many times.
_TELLING_COUNT = 3


def tag_of(word: ConlluWord) -> tuple[str, str]:
    return word.upos or "", word.features or ""


def choose_labels(sentences: Sequence[ConlluSentence], folder: ModelFolder, base: Labels | None) -> Labels:
    """A base's labels keep their numbers. It gains relations and tags, but nothing to read."""
    words = [word for sentence in sentences for word in sentence.words]
    relations = _commonest((word.relation for word in words if word.relation), MAX_RELATIONS)
    tags = _commonest((tag_of(word) for word in words if word.upos), _TAGS)
    if base is None:
        folded = fold(from_tokens([[word.form for word in words]])).strings()
        suffixes = _commonest(
            (affix_names(word)[SUFFIX_COLUMN - 1] for word in dict.fromkeys(folded)), _SUFFIXES
        )
        base = Labels(
            [ROOT, UNSPECIFIED],
            [NO_TAG],
            _commonest(folded, _WORDS),
            suffixes,
            folder.categories,
            folder.pos_tags,
        )
    return base._replace(
        relations=[*dict.fromkeys([*base.relations, *relations])][:MAX_RELATIONS],
        tags=[*dict.fromkeys([*base.tags, *tags])][:MAX_TAGS],
    )


def _commonest(things: Iterable[T], count: int) -> list[T]:
    return [thing for thing, _ in Counter(things).most_common(count)]


def allowed_combinations(
    sentences: Sequence[ConlluSentence], labels: Labels, base: Weights | None
) -> Weights:
    """1 or 0 for each. What a base ruled out stays so unless it occurs, and what it allowed stays allowed."""
    counted = Counter(pair for sentence in sentences for pair in _combinations(sentence.words))
    relations, upos = labels.relations, sorted({*map(_acting_upos, labels.tags)})
    uses = Counter(word.relation for sentence in sentences for word in sentence.words)
    axes: dict[str, tuple[Sequence[object], Sequence[object]]] = {
        "allowed_tags": (relations, upos),
        "allowed_sides": ((-1, 0, 1), relations),
        "allowed_children": (relations, relations),
        "allowed_siblings": (relations, relations),
    }
    tables = {}
    for name, (rows, columns) in axes.items():
        counts = np.array([[counted[name, row, column] for column in columns] for row in rows])
        chances = counts.sum(axis=1)
        if name == "allowed_children":  # each `aux` could have had a child, though hardly any has
            chances = np.maximum(chances, [uses[relation] for relation in relations])
        by_chance = np.outer(chances, counts.sum(axis=0)) / max(counts.sum(), 1)
        if name == "allowed_tags":
            of_tags = [upos.index(_acting_upos(tag)) for tag in labels.tags]
            counts, by_chance = counts[:, of_tags], by_chance[:, of_tags]
        allowed: NDArray[np.float32] = (by_chance < _TELLING_COUNT).astype(np.float32)
        if base:
            allowed[: len(base[name]), : base[name].shape[1]] = base[name]
        tables[name] = np.maximum(allowed, counts > 0)
    return tables


def _acting_upos(tag: tuple[str, str]) -> str:
    """The first word of a fixed phrase acts as the phrase does: "of" in "of course" has ExtPos=ADV."""
    return tag[1].partition("ExtPos=")[2].partition("|")[0] or tag[0]


def _combinations(words: Sequence[ConlluWord]) -> Iterator[tuple[str, object, object]]:
    children: dict[int, list[str | None]] = {}
    for place, word in enumerate(words, 1):
        yield "allowed_tags", word.relation, _acting_upos(tag_of(word))
        if word.head:
            yield "allowed_sides", 1 if word.head > place else -1, word.relation
            yield "allowed_children", words[word.head - 1].relation, word.relation
            children.setdefault(word.head, []).append(word.relation)
    for relations in children.values():
        for one, other in permutations(relations, 2):
            yield "allowed_siblings", one, other

"""Tagged sentences as flat arrays, so that millions of words are quick to store, load and encode."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike, NDArray

from ccgparse.base.errors import InputError
from ccgparse.base.writing import write_whole
from ccgparse.model.folder import reading
from ccgparse.text.batch import TokenBatch, bounds_of, from_tokens, ranges
from ccgparse.treebank.tagged import SoftTargets, TaggedSentence

UNLABELLED = -1
_COLUMNS = ("words", "pos", "categories", "entities", "soft")
_ARRAYS = ("listed", "bounds", "arcs", "soft_probabilities")
_LONGEST_ARC = np.iinfo(np.int16).max


class Column(NamedTuple):
    """A string for each word, or several, or none."""

    names: list[str]
    ids: NDArray[np.int32]  # into `names`, or UNLABELLED

    @classmethod
    def of(cls, values: Iterable[str | None]) -> "Column":
        ids: dict[str | None, int] = {None: UNLABELLED}
        array = np.fromiter((ids.setdefault(value, len(ids) - 1) for value in values), np.int32)
        return cls([name for name in ids if name is not None], array)

    @classmethod
    def joined(cls, columns: Sequence["Column"]) -> "Column":
        names = list(dict.fromkeys(chain.from_iterable(column.names for column in columns)))
        ids = {name: index for index, name in enumerate(names)}
        return cls(names, np.concatenate([column.renumbered(ids) for column in columns]))

    def renumbered(self, ids: dict[str, int], unknown: int = UNLABELLED) -> NDArray[np.int32]:
        return np.array([*(ids.get(name, unknown) for name in self.names), UNLABELLED], np.int32)[self.ids]

    def filled(self, other: "Column") -> "Column":
        """With the other's strings where this one has none."""
        both = Column.joined([self, other])
        own, others = both.ids.reshape(2, -1)
        return Column(both.names, np.where(own == UNLABELLED, others, own))

    def counts(self) -> Counter[str]:
        """In the order in which the names first occur."""
        ids, firsts, counts = np.unique(self.ids[self.ids >= 0], return_index=True, return_counts=True)
        return Counter({self.names[ids[at]]: int(counts[at]) for at in np.argsort(firsts)})

    def strings(self, start: int, stop: int) -> tuple[str | None, ...]:
        return tuple(self.names[at] if at >= 0 else None for at in self.ids[start:stop].tolist())


@dataclass(frozen=True, kw_only=True, eq=False)
class SentenceTable:
    """A list of tagged sentences. One that is listed several times is stored once."""

    listed: NDArray[np.int64]  # stored sentences, by number
    bounds: NDArray[np.int32]  # of the stored sentences' words
    words: Column
    pos: Column
    categories: Column
    entities: Column
    arcs: NDArray[np.int16]
    soft: Column  # [word, k], where k is 0 if no sentence has soft targets
    soft_probabilities: NDArray[np.float32]  # [word, k]

    @classmethod
    def of(cls, sentences: "Iterable[TaggedSentence] | SentenceTable") -> "SentenceTable":
        """Sentences with no words are left out."""
        if isinstance(sentences, SentenceTable):
            return sentences
        listed = [sentence for sentence in sentences if sentence.words]
        stored = list({id(sentence): sentence for sentence in listed}.values())
        numbers = {id(sentence): number for number, sentence in enumerate(stored)}
        for sentence in stored:
            _check(sentence)
        bounds = bounds_of(np.array([len(sentence.words) for sentence in stored], np.int64))
        soft, soft_probabilities = _soft_targets(stored, bounds)
        return cls(
            listed=np.array([numbers[id(sentence)] for sentence in listed], np.int64),
            bounds=bounds,
            words=Column.of(chain.from_iterable(s.words for s in stored)),
            pos=Column.of(chain.from_iterable(s.pos for s in stored)),
            categories=Column.of(chain.from_iterable(s.categories for s in stored)),
            entities=Column.of(chain.from_iterable(s.entities or [None] * len(s.words) for s in stored)),
            arcs=np.fromiter(chain.from_iterable(s.arcs or [0] * len(s.words) for s in stored), np.int16),
            soft=soft,
            soft_probabilities=soft_probabilities,
        )

    @classmethod
    def joined(cls, tables: Sequence["SentenceTable"]) -> Self:
        """One or more, end to end."""
        width = max(table.soft.ids.shape[1] for table in tables)
        tables = [table._widened(width) for table in tables]
        firsts = np.cumsum([0, *(len(table.bounds) - 1 for table in tables)])
        return cls(
            listed=np.concatenate([t.listed + first for t, first in zip(tables, firsts, strict=False)]),
            bounds=bounds_of(np.concatenate([np.diff(table.bounds) for table in tables])),
            arcs=np.concatenate([table.arcs for table in tables]),
            soft_probabilities=np.concatenate([table.soft_probabilities for table in tables]),
            **{name: Column.joined([getattr(table, name) for table in tables]) for name in _COLUMNS},
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with reading(path):
            arrays = safetensors.numpy.load_file(path)
            names = json.loads(arrays["names"].tobytes())
            return cls(
                listed=arrays["listed"],
                bounds=arrays["bounds"],
                arcs=arrays["arcs"],
                soft_probabilities=arrays["soft_probabilities"],
                **{name: Column(names[name], arrays[name]) for name in _COLUMNS},
            )

    def save(self, path: Path) -> None:
        """The file is a cache: another release need not read it."""
        names = json.dumps({name: getattr(self, name).names for name in _COLUMNS}).encode()
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= {name: getattr(self, name).ids for name in _COLUMNS}
        write_whole(path, safetensors.numpy.save(arrays | {"names": np.frombuffer(names, np.uint8)}))

    def __len__(self) -> int:
        return len(self.listed)

    @property
    def lengths(self) -> NDArray[np.int64]:
        """Of the listed sentences."""
        return np.diff(self.bounds).astype(np.int64)[self.listed]

    def repeated(self, counts: ArrayLike) -> "SentenceTable":
        """List each sentence that many times: one count for all, or one for each. At 0 it is dropped."""
        kept, listed = np.unique(np.repeat(self.listed, np.asarray(counts, np.int64)), return_inverse=True)
        starts, stops = self.bounds[kept], self.bounds[kept + 1]
        words = ranges(starts, stops)
        return SentenceTable(
            listed=listed,
            bounds=bounds_of(stops - starts),
            arcs=self.arcs[words],
            soft_probabilities=self.soft_probabilities[words],
            **{name: Column(getattr(self, name).names, getattr(self, name).ids[words]) for name in _COLUMNS},
        )

    def tokens(self, stored: Iterable[int]) -> TokenBatch:
        """The words of these stored sentences."""
        names, ids = self.words
        spans = (ids[self.bounds[number] : self.bounds[number + 1]].tolist() for number in stored)
        return from_tokens([[names[word] for word in span] for span in spans])

    def sentences(self) -> list[TaggedSentence]:
        stored = [
            self._sentence(start, stop) for start, stop in zip(self.bounds, self.bounds[1:], strict=False)
        ]
        return [stored[number] for number in self.listed.tolist()]

    def _sentence(self, start: int, stop: int) -> TaggedSentence:
        probabilities, entities = self.soft_probabilities[start:stop], self.entities.strings(start, stop)
        soft = SoftTargets(self.soft.names, self.soft.ids[start:stop].clip(0).astype(np.int16), probabilities)
        return TaggedSentence(
            tuple(self.words.names[word] for word in self.words.ids[start:stop].tolist()),
            self.pos.strings(start, stop),
            self.categories.strings(start, stop),
            soft if probabilities.any() else None,
            tuple(self.arcs[start:stop].tolist()) if self.arcs[start:stop].any() else None,
            entities if any(entities) else None,
        )

    def _widened(self, width: int) -> "SentenceTable":
        padding = ((0, 0), (0, width - self.soft.ids.shape[1]))
        soft = Column(self.soft.names, np.pad(self.soft.ids, padding, constant_values=UNLABELLED))
        return replace(self, soft=soft, soft_probabilities=np.pad(self.soft_probabilities, padding))


def _check(sentence: TaggedSentence) -> None:
    words = sentence.words
    columns = (sentence.pos, sentence.categories, sentence.arcs or words, sentence.entities or words)
    if any(len(column) != len(words) for column in columns):
        raise InputError(f"words and tags differ in number in {' '.join(words)[:60]!r}")
    if not all(0 <= distance <= min(at, _LONGEST_ARC) for at, distance in enumerate(sentence.arcs or ())):
        raise InputError(f"an arc leads out of the sentence {' '.join(words)[:60]!r}")


def _soft_targets(
    sentences: Sequence[TaggedSentence], bounds: NDArray[np.int32]
) -> tuple[Column, NDArray[np.float32]]:
    taught = [(s.soft_targets, start) for s, start in zip(sentences, bounds, strict=False) if s.soft_targets]
    width = max((soft.ids.shape[1] for soft, _ in taught), default=0)
    ids = np.full((bounds[-1], width), UNLABELLED, np.int32)
    probabilities = np.zeros(ids.shape, np.float32)
    numbers: dict[str, int] = {}
    teachers: dict[int, NDArray[np.int64]] = {}
    for soft, start in taught:
        if id(soft.categories) not in teachers:
            own = [numbers.setdefault(category, len(numbers)) for category in soft.categories]
            teachers[id(soft.categories)] = np.array(own)
        block = np.s_[start : start + len(soft.ids), : soft.ids.shape[1]]
        ids[block], probabilities[block] = teachers[id(soft.categories)][soft.ids], soft.probabilities
    return Column(list(numbers), ids), probabilities

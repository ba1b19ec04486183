"""One sentence of a batch as Python objects, and a writer for formats that work on those."""

import math
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from ccgparse.derivations.analysis import PREDICATES, RELATIONS, Analysis
from ccgparse.derivations.results import FilledSlot, Status, dependencies, derivations
from ccgparse.formats.writer import Legend, Write, encoded
from ccgparse.grammar.derivation import Derivation
from ccgparse.model.scores import DEFAULT_BEAM, ENTITIES, POS
from ccgparse.semantics.relations.notation import Relation
from ccgparse.text.entities import EntitySpans

if TYPE_CHECKING:
    from ccgparse.semantics.drs.building import Formulas, Meaning

UNKNOWN_POS = "X"


class Parse:
    """Each part is built when it is first read. Only an analysed sentence has more than words."""

    def __init__(
        self, legend: Legend, analysis: Analysis, sentence: int, all_entities: Callable[[], EntitySpans]
    ) -> None:
        batch, scores, parses, self._found = analysis
        self._all_entities = all_entities
        self._legend, self._scores, self._parses, self._sentence = legend, scores, parses, sentence
        self._first, self._last = batch.sentence_bounds[sentence : sentence + 2].tolist()
        self._offsets = batch.offsets
        self.words = batch.words(sentence)
        self.status = Status(parses.status[sentence]).name.lower()
        self.is_full = self.status == "parsed"
        self.is_analysed = self.is_full or self.status == "fragments"
        self.score = round(float(parses.score[sentence]), 4) + 0.0  # never -0.0

    @cached_property
    def offsets(self) -> list[list[int]] | None:
        """Each word's start and end; None for given tokens."""
        offsets = self._offsets[self._first : self._last].tolist()
        return None if offsets and offsets[0][0] < 0 else offsets

    def meaning(self) -> "Meaning":
        from ccgparse.semantics.drs.building import meaning_of  # costs nothing unless it is asked for

        assert self._legend.lexicon
        return meaning_of(self, self._legend.lexicon)

    def formulas(self) -> "Formulas":
        from ccgparse.semantics.drs.building import formulas_of

        assert self._legend.lexicon
        return formulas_of(
            self, self._legend.lexicon, self._found[PREDICATES].loose_reporters[self._sentence]
        )

    @cached_property
    def pos(self) -> list[str]:
        tags = self._legend.pos_tags
        if not tags:
            return [UNKNOWN_POS] * len(self.words)
        return [tags[tag] for tag in self._scores.pos[self._first : self._last].tolist()]

    @cached_property
    def lemmas(self) -> list[str]:
        own = slice(self._first, self._last)
        return self._legend.lemmas(self.words, self._scores.pos[own], self._parses.categories[own])

    @cached_property
    def entities(self) -> list[tuple[str, int, int]]:
        """Each one's label, start and end. There are none if the model has no entities."""
        scheme = self._legend.entities
        if not scheme.labels or not self.is_analysed:
            return []
        spans, bounds = self._all_entities()
        own = spans[bounds[self._sentence] : bounds[self._sentence + 1]]
        return [(scheme.labels[label], start, end) for label, start, end in own.tolist()]

    @cached_property
    def categories(self) -> list[str]:
        ids = self._parses.categories[self._first : self._last].tolist() if self.is_analysed else []
        return [self._legend.category_names[category] for category in ids]

    @cached_property
    def dependencies(self) -> list[FilledSlot]:
        return dependencies(self._parses, self._sentence)

    @property
    def relations(self) -> list[Relation]:
        return self._found[RELATIONS].of(self._sentence)

    @cached_property
    def multitags(self) -> list[list[tuple[str, float]]]:
        """Each word's categories within the default beam, best first, with their probabilities."""
        if not self.is_analysed:
            return []
        names, lists, rows = self._legend.category_names, self._scores.categories, []
        for start, end in pairwise(lists.bounds[self._first : self._last + 1].tolist()):
            tags, scores = lists.numbers[start:end].tolist(), lists.scores[start:end].tolist()
            floor = scores[0] + math.log(DEFAULT_BEAM)
            kept = ((tag, score) for tag, score in zip(tags, scores, strict=True) if score >= floor)
            rows.append([(names[tag], float(f"{math.exp(min(score, 0)):.4g}")) for tag, score in kept])
        return rows

    @cached_property
    def trees(self) -> list[Derivation]:
        """One for a full parse, one a fragment, or none."""
        pos = self.pos if POS in self._scores.labels or not self._legend.pos_tags else None
        return derivations(self._parses, self._sentence, self._legend.category_names, self.words, pos)


def parses_of(legend: Legend, analysis: Analysis) -> Iterator[Parse]:
    batch, scores, *_ = analysis
    entities = cache(lambda: legend.entities.spans(scores.labels[ENTITIES], batch))
    return (Parse(legend, analysis, sentence, entities) for sentence in range(batch.n_sentences))


def by_sentence(record_of: Callable[[Parse], str]) -> Callable[[Legend], Write]:
    """A format's `writer`, from a function that writes one sentence."""

    def write(legend: Legend, analysis: Analysis) -> list[bytes]:
        return [encoded(record_of(parse)) for parse in parses_of(legend, analysis)]

    return lambda legend: partial(write, legend)

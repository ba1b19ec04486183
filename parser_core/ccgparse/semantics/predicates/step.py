"""The step that finds a batch's predicates."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel
from ccgparse.derivations.analysis import GRAPH, Analysis
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.model.scores import ENTITIES
from ccgparse.semantics.graph.categories import Entity
from ccgparse.semantics.graph.lexicon import entries_of
from ccgparse.semantics.graph.rows import table_of
from ccgparse.semantics.graph.sentence import Graph, sentence_of
from ccgparse.semantics.predicates.arguments import list_arguments, list_source
from ccgparse.semantics.predicates.commitments import REPORTED
from ccgparse.semantics.predicates.loose_claims import tie_loose_claims
from ccgparse.semantics.predicates.modifiers import list_modifiers
from ccgparse.semantics.predicates.spans import Listing
from ccgparse.semantics.predicates.stances import settle_stances
from ccgparse.semantics.predicates.tables import Phrases, Predicates, Verbs
from ccgparse.semantics.predicates.ties import tie_words
from ccgparse.text.entities import EntityScheme, EntitySpans
from ccgparse.text.lemmas import Lemmatiser, load_lemmatiser

if TYPE_CHECKING:
    from ccgparse.grammar.tables import Tables
    from ccgparse.model.folder import ModelFolder

Rows = NDArray[np.int64]


class _Labels(NamedTuple):
    sentence_bounds: NDArray[np.int32]
    lemmas: NDArray[np.int64]  # each word's entry, or NONE where it is that of its spelling
    entities: EntitySpans
    kinds_of_entity: list[Entity]


def load(folder: "ModelFolder", tables: "Tables") -> "PredicateFinder":
    return PredicateFinder(folder.pos_tags, EntityScheme(folder.entity_tags), load_lemmatiser(folder.path))


class PredicateFinder:
    def __init__(self, pos_tags: Sequence[str], entities: EntityScheme, lemmatiser: Lemmatiser) -> None:
        self._tags, self._entities, self._lemmatiser = np.array(pos_tags, object), entities, lemmatiser
        self._is_inflected = np.array([tag.startswith("VB") or tag == "NNS" for tag in pos_tags])
        self._kinds_of_entity = table_of(Entity, entities.labels)

    def __call__(self, analysis: Analysis) -> Predicates:
        batch, graph, words = analysis.batch, analysis.found[GRAPH], analysis.batch.all_words()
        verbs = np.empty((batch.n_words, len(Verbs._fields)), np.int64)
        reporters = np.empty(batch.n_sentences, np.int64)
        verbs = verbs[: _find_verbs(graph, self._labels(analysis, words), verbs, reporters)]
        phrases, size = np.empty((0, len(Phrases._fields)), np.int64), np.array([batch.n_words + 1])
        while size[0] > len(phrases):
            phrases = np.empty((size[0], len(Phrases._fields)), np.int64)
            _find_phrases(graph, verbs, phrases, size)
        # By their verb, part, head and label, and each only once.
        keys = phrases[: size[0], :4] @ (MAX_WORDS + 1) ** np.arange(3, -1, -1)
        found = Verbs(*verbs.T)
        lemmas = self._lemmas(analysis, words, batch.sentence_bounds[found.sentence] + found.word)
        phrases = phrases[np.unique(keys, return_index=True)[1]]
        return Predicates(found, Phrases(*phrases.T), lemmas, words, reporters)

    def _labels(self, analysis: Analysis, words: list[str]) -> _Labels:
        batch, scores, *_ = analysis
        inflected, lemmas = np.flatnonzero(self._is_inflected[scores.pos]), np.full(batch.n_words, NONE)
        lemmas[inflected] = entries_of(self._lemmas(analysis, words, inflected))
        entities = EntitySpans(np.empty((0, 3), np.int32), np.zeros(batch.n_sentences + 1, np.int32))
        if self._entities.labels:
            entities = self._entities.spans(scores.labels[ENTITIES], batch)
        return _Labels(batch.sentence_bounds, lemmas, entities, self._kinds_of_entity)

    def _lemmas(self, analysis: Analysis, words: list[str], chosen: NDArray[np.integer]) -> list[str]:
        tags = self._tags[analysis.scores.pos[chosen]].tolist()
        return self._lemmatiser.lemmas([*map(words.__getitem__, chosen.tolist())], tags)


@kernel
def _find_verbs(graph: Graph, labels: _Labels, verbs: Rows, loose_reporters: Rows) -> int:
    """Returns how many there are."""
    size, spans = 0, labels.entities.spans
    for sentence in range(len(graph.starts) - 1):
        s = sentence_of(graph, sentence)
        for at in range(len(s.words) - 1):
            lemma = labels.lemmas[labels.sentence_bounds[sentence] + at]
            s.words[at].lemma = s.words[at].spelling if lemma == NONE else s.lexicon[lemma]
        for i in range(labels.entities.bounds[sentence], labels.entities.bounds[sentence + 1]):
            for word in s.words[:-1][spans[i, 1] : spans[i, 2]]:
                word.entity = labels.kinds_of_entity[spans[i, 0]]
        tie_words(s)
        loose_reporters[sentence] = tie_loose_claims(s)
        settle_stances(s)
        for at in range(len(s.words) - 1):
            word = s.words[at]
            if word.is_verb:
                row, size = verbs[size], size + 1
                row[0], row[1], row[2] = sentence, at, word.is_negated
                row[3], row[4], row[5] = word.stance, word.modal, word.particle
    return size


@kernel
def _find_phrases(graph: Graph, verbs: Rows, phrases: Rows, size: NDArray[np.int64]) -> None:
    size[0] = 0
    for row in range(len(verbs)):
        s, out = sentence_of(graph, verbs[row, 0]), Listing(phrases, size, row, verbs[row, 1])
        list_arguments(s, out)
        list_modifiers(s, out)
        if s.words[out.verb].stance == REPORTED:
            list_source(s, out)

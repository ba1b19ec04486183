"""Treebank sentences as the flat arrays that the scorer learns from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.batching import batched
from ccgparse.decoders import DEFAULT_DECODER, load_decoder
from ccgparse.derivations.analysis import HEADS, Analysis
from ccgparse.derivations.heads import find_heads
from ccgparse.derivations.results import NONE
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import POS, STATES
from ccgparse.pipeline.plan import BatchPlan
from ccgparse.taggers import Tagger
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.text.batch import bounds_of, from_tokens, ranges
from ccgparse.training.ud.labels import tag_of
from ccgparse.treebank.conllu import ConlluSentence
from ccgparse.ud.candidates import Candidates
from ccgparse.ud.evidence import Evidence, EvidenceReader, GivenTrees
from ccgparse.ud.scorer import Labels

STATE_UNIT = 127  # states lie in [-1, 1], and are kept in a byte each
_BATCH_SENTENCES = 1000


class Examples(NamedTuple):
    """The first two have an entry a sentence, and all but `pairs` of the others an entry a word."""

    lengths: NDArray[np.int32]
    pair_counts: NDArray[np.int32]
    pairs: NDArray[np.uint8]
    candidate_counts: NDArray[np.uint8]
    states: NDArray[np.int8]
    features: NDArray[np.int32]
    governors: NDArray[np.int16]  # as distances from the word
    right: NDArray[np.int16]  # among the word's candidates. This and the next two are NONE if not known.
    relations: NDArray[np.int16]
    tags: NDArray[np.int16]

    @classmethod
    def of(
        cls, sentences: Sequence[ConlluSentence], states: Floats, evidence: Evidence, labels: Labels
    ) -> "Examples":
        """Without the sentences that have no given tree."""
        words, (pairs, bounds) = [word for s in sentences for word in s.words], evidence.candidates
        lengths, counts, numbers = np.diff(evidence.sentence_bounds), np.diff(bounds), np.arange(len(words))
        heads = np.array([NONE if w.head is None else (w.head or int(w.id)) - 1 for w in words])
        matches = np.flatnonzero(pairs[:, 0] == np.repeat(heads, counts))
        owners, right = bounds.searchsorted(matches, "right") - 1, np.full(len(words), NONE, np.int16)
        right[owners] = matches - bounds[owners]
        relations, nearest_tag = {name: i for i, name in enumerate(labels.relations)}, _tag_finder(labels)
        examples = cls(
            lengths,
            np.diff(bounds[evidence.sentence_bounds]).astype(np.int32),
            pairs,
            counts.astype(np.uint8),
            np.rint(states * STATE_UNIT).astype(np.int8),
            evidence.features.T,
            np.where(evidence.governors == NONE, 0, evidence.governors - numbers).astype(np.int16),
            right,
            np.where(right == NONE, NONE, [relations.get(w.relation or "", NONE) for w in words]).astype(
                np.int16
            ),
            np.array([nearest_tag(tag_of(word)) for word in words], np.int16),
        )
        return examples.taker()(np.flatnonzero(examples.pair_counts))

    @classmethod
    def joined(cls, parts: Iterable["Examples"]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    @property
    def candidates(self) -> Candidates:
        return Candidates(self.pairs, bounds_of(self.candidate_counts).astype(np.int64))

    def taker(self) -> Callable[[NDArray[np.integer]], "Examples"]:
        """A function from the numbers of some sentences to their examples."""
        word_bounds, pair_bounds = bounds_of(self.lengths), bounds_of(self.pair_counts)

        def take(sentences: NDArray[np.integer]) -> Examples:
            words, pairs = (
                ranges(bounds[sentences], bounds[sentences + 1]) for bounds in (word_bounds, pair_bounds)
            )
            entries = sentences, sentences, pairs, *[words] * (len(self) - 3)
            columns: Sequence[NDArray] = self
            return Examples(*(column.take(own, axis=0) for column, own in zip(columns, entries, strict=True)))

        return take


def _tag_finder(labels: Labels) -> Callable[[tuple[str, str]], int]:
    """A tag that the scorer lacks is taught as the one of its UPOS that differs in the fewest features."""

    @cache
    def nearest(tag: tuple[str, str]) -> int:
        own = set(tag[1].split("|"))
        alike = [number for number, (upos, _) in enumerate(labels.tags) if upos == tag[0]]
        return min(alike, key=lambda number: len(own ^ set(labels.tags[number][1].split("|"))), default=NONE)

    return nearest


def parsed_examples(
    sentences: Iterable[ConlluSentence], folder: ModelFolder, tagger: Tagger, labels: Labels
) -> Iterator[Examples]:
    """With the model's own parses, so that the scorer learns how far to trust them."""
    tables = load_tables(folder.path)
    decoder, wanted = load_decoder(DEFAULT_DECODER, folder, tables), folder.labels & {POS} | {STATES}
    reader = EvidenceReader(labels, tables.category_names, folder.pos_tags)
    for part in batched(sentences, _BATCH_SENTENCES):
        batch = from_tokens([[word.form for word in sentence.words] for sentence in part])
        analysis = Analysis(*BatchPlan(batch, decoder, extra_labels=wanted).run(tagger)[:3])
        trees = GivenTrees.of_parses(analysis._replace(found={HEADS: find_heads(analysis)}))
        yield Examples.of(part, analysis.scores.labels[STATES], reader.read(batch, trees), labels)

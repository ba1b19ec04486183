"""Training a parse model on the charts that a tagger's beams give. Charts are rebuilt on each pass."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, replace
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.decoders.forests.decoder import NO_FEATURES, ChartDecoder
from ccgparse.decoders.forests.model import ParseModel
from ccgparse.decoders.forests.scoring import Problem
from ccgparse.derivations.results import MAX_WORDS
from ccgparse.evaluation.analysis import Gold
from ccgparse.grammar.tables import Tables
from ccgparse.model.scores import DEFAULT_BEAM, POS, Scores
from ccgparse.taggers import Tagger
from ccgparse.text.batch import TokenBatch, from_tokens
from ccgparse.training.parse_model.expectations import FeatureCounter
from ccgparse.training.parse_model.gold import GoldMarker
from ccgparse.training.parse_model.learners import LogLinear, Perceptron, UpdateRule
from ccgparse.training.parse_model.settings import ParseTrainingSettings

PAPER_TAGGER_WEIGHT = 1.8
_BATCH_SENTENCES = 128
_LEAST_WEIGHT = 0.005  # smaller ones are not worth their room in the file


class _Batch(NamedTuple):
    golds: Sequence[Gold]
    tokens: TokenBatch
    scores: Scores


def train_parse_model(
    golds: Sequence[Gold],
    tagger: Tagger,
    tables: Tables,
    pos_tags: Sequence[str],
    settings: ParseTrainingSettings,
    report: Callable[[str], None] = print,
) -> ParseModel:
    """The result has the tagger's weight of the papers: 1.8 for "combined", and none for "cky"."""
    started, random = time.process_time(), Random(settings.seed)
    batches = _tagged_batches(golds, tagger, [POS] if pos_tags else [], random)

    def decoder_with(keys: NDArray[np.uint32]) -> ChartDecoder:
        model = replace(
            NO_FEATURES,
            decoder=settings.decoder,
            keys=keys,
            weights=np.zeros(len(keys), np.float32),
            tagger_weight=settings.tagger_weight,
        )
        return ChartDecoder(
            tables, model, pos_tags, exhaustive=True, beams=settings.beams, margin=settings.margin
        )

    keys, n_sentences = _gold_features(decoder_with(NO_FEATURES.keys), tables, batches, settings.min_count)
    report(f"{len(keys):,} features from the {n_sentences:,} of {len(golds):,} sentences that have a parse")
    decoder = decoder_with(keys)
    table, kind = decoder.scorer.table, Perceptron if settings.trainer == "perceptron" else LogLinear
    learner: UpdateRule = kind(table, FeatureCounter(decoder.chart), settings)
    for epoch in range(1, settings.epochs + 1):
        random.shuffle(batches)
        loss = sum(learner.learn(*example) for example in _examples(decoder, tables, batches))
        report(f"epoch {epoch} of {settings.epochs}: loss {loss / n_sentences:.3f} a sentence")

    weights = learner.weights().astype(np.float16).astype(np.float32)  # as a file will hold them
    kept = np.flatnonzero(np.abs(weights) >= _LEAST_WEIGHT)
    kept = kept[np.argsort(table["key"][kept])]
    seconds = round(time.process_time() - started, 1)
    return ParseModel(
        decoder=settings.decoder,
        keys=table["key"][kept],
        weights=weights[kept],
        tagger_weight=PAPER_TAGGER_WEIGHT if settings.decoder == "combined" else 0.0,
        training={**asdict(settings), "sentences": n_sentences, "features": len(kept), "seconds": seconds},
    )


def _tagged_batches(
    golds: Sequence[Gold], tagger: Tagger, labels: Collection[str], random: Random
) -> list[_Batch]:
    if any(gold.links is None for gold in golds):
        raise InputError("a parse model learns from derivations, and some of this data has only supertags")
    usable = [gold for gold in golds if len(gold.words) <= MAX_WORDS]
    random.shuffle(usable)
    batches = []
    for start in range(0, len(usable), _BATCH_SENTENCES):
        own = usable[start : start + _BATCH_SENTENCES]
        tokens = from_tokens([gold.words for gold in own])
        batches.append(_Batch(own, tokens, tagger.tag(tokens, DEFAULT_BEAM, labels)))
    return batches


def _examples(
    decoder: ChartDecoder, tables: Tables, batches: Sequence[_Batch]
) -> Iterator[tuple[Problem, NDArray[np.bool_]]]:
    """Each sentence whose chart is filled, with the flags of its gold ways."""
    marker = GoldMarker(tables, decoder.chart)
    for batch in batches:
        for number, problem in decoder.problems(batch.tokens, batch.scores):
            yield problem, marker.mark(problem.forest, batch.golds[number])


def _gold_features(
    decoder: ChartDecoder, tables: Tables, batches: Sequence[_Batch], min_count: int
) -> tuple[NDArray[np.uint32], int]:
    """The features that enough sentences' gold parses have, and how many sentences have a parse."""
    counter, found = FeatureCounter(decoder.chart), []
    for problem, is_gold in _examples(decoder, tables, batches):
        counter.add_best(is_gold, 1.0)
        found.append(np.unique(counter.take(problem)["key"]))
    if not found:
        raise InputError("the model parses none of the training sentences, so there is nothing to learn from")
    keys, counts = np.unique(np.concatenate(found), return_counts=True)
    if counts.max() < min_count:
        raise InputError(f"no feature is in {min_count} sentences: give more data, or lower min_count")
    return keys[counts >= min_count], len(found)

"""Choosing the weight of the tagger's score beside a parse model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ccgparse.base.errors import InputError
from ccgparse.decoders.forests.decoder import ChartDecoder
from ccgparse.decoders.forests.model import ParseModel
from ccgparse.evaluation.analysis import Gold
from ccgparse.evaluation.dependencies import score_dependencies
from ccgparse.evaluation.prediction import predict
from ccgparse.grammar.tables import Tables
from ccgparse.taggers import Tagger

TAGGER_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.4, 1.8, 2.5, 3.5, 5.0, 8.0)


def tune_tagger_weight(
    model: ParseModel,
    golds: Sequence[Gold],
    tagger: Tagger,
    tables: Tables,
    pos_tags: Sequence[str],
    report: Callable[[str], None] = lambda line: None,
) -> ParseModel:
    """Take the weight with the best labelled F1 on `golds`. Of equals, the largest wins."""
    if not any(gold.links for gold in golds):
        raise InputError("the tagger's weight is tuned on dependencies, and the development data has none")
    scores = {}
    for weight in TAGGER_WEIGHTS:
        decoder = ChartDecoder(tables, replace(model, tagger_weight=weight), pos_tags)
        predictions = list(predict([gold.words for gold in golds], tagger, tables, decoder))
        scores[weight] = score_dependencies(golds, predictions)["dependencies"][0]["f1"]
        report(f"tagger weight {weight}: labelled F1 {scores[weight]:.2f}")
    best = max(reversed(TAGGER_WEIGHTS), key=scores.__getitem__)
    return replace(model, tagger_weight=best, training={**model.training, "development_f1": scores[best]})

"""The maximum-entropy multitagger: POS tags first, and then each word's likely categories."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, POS, Scores, ShortLists
from ccgparse.taggers.assembly import Part, assemble, beam_width
from ccgparse.taggers.maxent.marginals import MarkovTagger
from ccgparse.taggers.maxent.model import MaxentModel, read_model
from ccgparse.taggers.maxent.templates import POS_COLUMN, Attributes, attributes_of
from ccgparse.taggers.packing import split_by_words
from ccgparse.text.batch import TokenBatch, bounds_of

_TILE_WORDS = 512  # every word of a tile has a probability for every tag
_LEAST_PROBABILITY = 1e-30  # keeps the logarithm finite


class MaxentTagger:
    """Runs on one CPU thread. A sentence's scores are the same to the last bit in any batch."""

    def __init__(self, model: MaxentModel) -> None:
        self._vocabulary = model.vocabulary
        self._pos = MarkovTagger(model.pos)
        self._categories = MarkovTagger(model.categories)

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        share = math.exp(-beam_width(beam))
        attributes = attributes_of(self._vocabulary.features(batch))
        attributes[:, POS_COLUMN] = best_tags(self._pos, attributes, batch.sentence_bounds)
        parts = []
        for words, bounds in _tiles(batch.sentence_bounds):
            marginals = self._categories.marginals(attributes[words], bounds)
            rows, tags = np.divmod(
                np.flatnonzero(marginals >= share * marginals.max(axis=1, keepdims=True)), marginals.shape[1]
            )
            scores = np.log(marginals[rows, tags].clip(_LEAST_PROBABILITY, 1)).astype(np.float32)
            order = np.lexsort((-scores, rows))
            categories = ShortLists(tags[order].astype(np.int16), scores[order], bounds_of(np.bincount(rows)))
            found = {POS: attributes[words, POS_COLUMN].astype(np.uint8)} if POS in labels else {}
            parts.append(Part(words, Scores.of(categories, **found)))
        return assemble(parts, labels)


def load_maxent(folder: ModelFolder) -> MaxentTagger:
    return MaxentTagger(read_model(folder))


def best_tags(tagger: MarkovTagger, attributes: Attributes, bounds: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each word's likeliest tag."""
    tags = np.empty(len(attributes), np.int32)
    for words, own_bounds in _tiles(bounds):
        tags[words] = tagger.marginals(attributes[words], own_bounds).argmax(axis=1)
    return tags


def _tiles(bounds: NDArray[np.int32]) -> list[tuple[NDArray[np.int64], NDArray[np.int32]]]:
    """Runs of whole sentences: their words, and their bounds from 0."""
    lengths = np.diff(bounds)
    if not lengths.any():
        return []
    runs = split_by_words(np.flatnonzero(lengths), lengths, _TILE_WORDS)
    edges = (bounds[run[0] : run[-1] + 2] for run in runs)
    return [(np.arange(own[0], own[-1]), own - own[0]) for own in edges]

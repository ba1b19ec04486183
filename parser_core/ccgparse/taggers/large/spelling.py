"""A word's features with its own first bytes, since the tagger process is sent nothing but features."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.folder import ModelFolder
from ccgparse.text.batch import TokenBatch
from ccgparse.text.features import SHAPE_COLUMN

SPELLED_BYTES = 48  # the transformer sees no more of a word
_USUAL = SHAPE_COLUMN + 1


class SpellingVocabulary:
    def __init__(self, folder: ModelFolder) -> None:
        self._vocabulary = folder.read_vocabulary()

    def features(self, batch: TokenBatch) -> NDArray[np.int32]:
        places = batch.word_bounds[:-1, None] + np.arange(SPELLED_BYTES)
        spelled, is_own = np.zeros(places.shape, np.uint8), places < batch.word_bounds[1:, None]
        spelled[is_own] = batch.text[places[is_own]]
        return np.hstack([self._vocabulary.features(batch), spelled.view(np.int32)])


def features_and_words(features: NDArray[np.int32]) -> tuple[NDArray[np.int32], list[str]]:
    spelled = np.ascontiguousarray(features[:, _USUAL:]).view(f"S{SPELLED_BYTES}").ravel().tolist()
    return features[:, :_USUAL], [word.decode(errors="ignore") for word in spelled]

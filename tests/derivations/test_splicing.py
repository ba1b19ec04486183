"""Spliced results, against those of one search of the sentences that they stand for."""

import random

import numpy as np
import pytest

from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.options import SearchOptions
from ccgparse.derivations.splicing import part_of, spliced
from ccgparse.model.scores import POS
from ccgparse.text.batch import from_tokens
from tests.decoders.astar.test_search_options import TABLES, sentences_for
from tests.decoders.toy_grammar import make_beam


def parse(sentences, nbest):
    words = [word for words in sentences for word in words]
    batch = from_tokens([["w" * len(word) for word in words] for words in sentences])
    scores = make_beam(words)._replace(labels={POS: np.array([*map(len, words)], np.uint8)})
    return AStarDecoder(TABLES).decode(batch, scores, SearchOptions(nbest))


def columns(ranked):
    batch, (lists, labels), parses, *rest = ranked
    arrays = [*batch, *(array for own in lists.values() for array in own), *labels.values(), *parses, *rest]
    return [(array.dtype, array.tolist()) for array in arrays]


@pytest.mark.parametrize("nbest", [1, 3])
@pytest.mark.parametrize(("n_chosen", "n_found"), [(0, 0), (1, 1), (6, 6), (6, 3), (6, 0), (12, 12)])
def test_sentences_take_the_places_of_others(n_chosen, n_found, nbest):
    old, new = [[], *sentences_for(0)[:11]], sentences_for(1)[:n_found]
    chosen = sorted(random.Random(n_found).sample(range(len(old)), n_chosen))
    replacements, end = dict(zip(chosen, new, strict=False)), [*chosen, len(old)][n_found]
    expected = [replacements.get(number, old[number]) for number in range(end)]
    found = spliced(parse(old, nbest), np.array(chosen, np.int32), parse(new, nbest))
    assert columns(found) == columns(parse(expected, nbest))


@pytest.mark.parametrize(("start", "stop"), [(0, 3), (2, 5), (6, 20)])
def test_a_part_is_its_sentences_results(start, stop):
    sentences = sentences_for(2)[:8]
    assert columns(part_of(parse(sentences, 3), start, stop)) == columns(parse(sentences[start:stop], 3))

"""A search of short lists under a ceiling, against the same search of the whole lists."""

import math
import random

import numpy as np
import pytest

from ccgparse.base.errors import InputError
from ccgparse.decoders import DECODERS, unsettled_sentences
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.forests.decoder import ChartDecoder
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.derivations.results import MAX_WORDS, Status
from ccgparse.derivations.splicing import spliced
from ccgparse.grammar.tables import build_tables
from ccgparse.text.batch import from_tokens
from tests.decoders.astar.test_arcs import with_arcs
from tests.decoders.astar.test_optimality import LEXICON, SEEN
from tests.decoders.toy_grammar import make_beam

TABLES = build_tables(LEXICON, SEEN)
HALVING = math.log(2)


def tied_sentences(seed):
    """Every probability is a power of a half, so many parses tie, and many tags cost just the ceiling."""
    generator = random.Random(seed)

    def some(choices):
        chosen = generator.sample(choices, generator.randint(len(choices) // 4 + 1, len(choices)))
        return [(choice, 0.5 ** generator.randint(0, 4)) for choice in chosen]

    lengths = generator.choices(range(1, 8), k=600)
    sentences = [[some(range(len(LEXICON))) for _ in range(length)] for length in lengths]
    arcs = [[dict(some(range(1, word + 1))) if word else {0: 1} for word in range(n)] for n in lengths]
    return sentences, arcs


def listed(sentences, width):
    words = [word for words in sentences for word in words]
    floors = [max(p for _, p in word) * math.exp(1e-6 - width) for word in words]
    return make_beam([[e for e in word if e[1] > floor] for word, floor in zip(words, floors, strict=True)])


@pytest.mark.parametrize("has_arcs", [False, True])
@pytest.mark.parametrize(
    ("ceiling", "epsilon", "options"),
    [
        (HALVING, 0, SearchOptions()),
        (2 * HALVING, 1e-6, SearchOptions()),
        (3 * HALVING, 0, SearchOptions(roots=["S[dcl]"])),
        (2.5, 1e-6, SearchOptions(beam=0.2)),
    ],
)
def test_what_a_ceiling_settles_is_what_longer_lists_give(ceiling, epsilon, options, has_arcs):
    sentences, arcs = tied_sentences(round(ceiling * 10))
    batch, decoder = from_tokens([["w"] * len(s) for s in sentences]), AStarDecoder(TABLES, epsilon=epsilon)
    short, whole = listed(sentences, ceiling), listed(sentences, math.inf)
    if has_arcs:
        short, whole = with_arcs(short, arcs), with_arcs(whole, arcs)
    constraints = [Constraints(spans=[(1, 3)]) if len(words) == 4 else None for words in sentences]
    expected = decoder.decode(batch, whole, options, constraints)

    first = decoder.decode(batch, short, options, constraints, ceiling=ceiling)
    left = unsettled_sentences(first)
    assert 20 < len(left) < len(sentences) - 20
    assert not np.diff(first.parses.node_bounds)[left].any()
    assert (first.parses.steps <= expected.parses.steps).all()
    scores = whole.take(batch.words_of(left))
    again = decoder.decode(batch.take(left), scores, options, [constraints[number] for number in left])
    for name, column in spliced(first, left, again).parses._asdict().items():
        assert name == "steps" or column.tolist() == getattr(expected.parses, name).tolist(), name


def test_only_a_parse_that_costs_less_is_settled():
    noun, verb = LEXICON.index("N"), LEXICON.index(r"S[dcl]\NP")
    words = [[(noun, 1)], [(noun, 1), (verb, 0.5)]]
    batch, scores = from_tokens([["w", "w"]]), make_beam(words)
    cost = HALVING + 0.1  # with N => NP
    for ceiling, left in (0, [0]), (HALVING + 0.05, [0]), (cost, [0]), (cost + 0.001, []), (1e9, []):
        ranked = AStarDecoder(TABLES).decode(batch, scores, ceiling=ceiling)
        assert unsettled_sentences(ranked).tolist() == left


def test_sentences_that_are_not_searched_are_settled():
    batch, scores = from_tokens([[], ["w"] * (MAX_WORDS + 1)]), make_beam([[(0, 1)]] * (MAX_WORDS + 1))
    ranked = AStarDecoder(TABLES).decode(batch, scores, ceiling=1)
    assert ranked.parses.status.tolist() == [Status.EMPTY, Status.TOO_LONG]


def test_only_the_best_parse_by_astar_takes_a_ceiling():
    assert [name for name in DECODERS if SearchOptions(decoder=name).takes_ceiling] == ["astar"]
    assert not SearchOptions(nbest=2).takes_ceiling
    for decoder, nbest in (AStarDecoder(TABLES), 2), (ChartDecoder(TABLES), 1):
        with pytest.raises(InputError, match="ceiling"):
            decoder.decode(from_tokens([["w"]]), make_beam([[(0, 1)]]), SearchOptions(nbest), ceiling=1)

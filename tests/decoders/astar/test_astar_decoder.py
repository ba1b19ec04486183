"""Statuses, widening, the step budget and the fragment fallback."""

import math

import numpy as np
import pytest

from ccgparse.base.errors import InputError
from ccgparse.decoders import sentences_to_widen
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.options import SearchOptions
from ccgparse.derivations.results import MAX_WORDS, NONE, Status, dependencies, derivations
from ccgparse.grammar.derivation import leaves
from ccgparse.grammar.tables import build_tables
from ccgparse.model.scores import Scores
from ccgparse.text.batch import from_tokens
from tests.decoders.toy_grammar import Parsed, make_beam

LEXICON = ["NP", r"S[dcl]\NP", "N", "conj", ",", r"(NP\NP)/NP", "N/N", "PP"]
NP, VERB, N, CONJ, COMMA, OF, ADJECTIVE, PP = range(len(LEXICON))


@pytest.fixture(scope="module")
def tables():
    return build_tables(LEXICON, None)


def parse(tables, *sentences, **options):
    batch = from_tokens([["w"] * len(words) for words in sentences])
    scores = make_beam([word for words in sentences for word in words])
    return AStarDecoder(tables, **options).decode(batch, scores).parses


def test_unparseable_sentences_leave_their_neighbours_alone(tables):
    good = [[(NP, 1)], [(VERB, 1)]]
    parses = parse(tables, [], good, [[(N, 1)]] * (MAX_WORDS + 1), [[(NP, math.nan)]], good)
    statuses = [Status.EMPTY, Status.PARSED, Status.TOO_LONG, Status.ERROR, Status.PARSED]
    assert parses.status.tolist() == statuses
    assert parses.categories.tolist() == [NP, VERB, *[NONE] * (MAX_WORDS + 2), NP, VERB]
    assert [len(dependencies(parses, number)) for number in range(5)] == [0, 1, 0, 0, 1]
    assert (parses.root == NONE).tolist() == [status != Status.PARSED for status in statuses]


def test_an_empty_batch(tables):
    assert parse(tables).dependency_bounds.tolist() == [0]


def test_the_score_is_the_tags_less_the_unary_penalty(tables):
    parses = parse(tables, [[(N, 0.5)], [(N, 0.7), (VERB, 0.2)]])
    assert parses.score[0] == pytest.approx(math.log(0.5 * 0.2) - 0.1, abs=1e-4)


def test_the_beam_widens_only_when_it_holds_no_parse(tables):
    # The first sentence has a better parse beyond the beam, which is never looked for.
    within = [[(ADJECTIVE, 1), (NP, 2e-4)], [(PP, 1), (VERB, 2e-4), (N, 5e-5)]]
    beyond = [[(ADJECTIVE, 1)], [(PP, 1), (N, 5e-5)]]
    parses = parse(tables, within, beyond)
    assert parses.status.tolist() == [Status.PARSED, Status.PARSED]
    assert parses.categories.tolist() == [NP, VERB, ADJECTIVE, N]


def test_a_sentence_is_worth_more_tags_if_it_failed_within_its_budget(tables):
    good, stuck = [[(NP, 1)], [(VERB, 1)]], [[(ADJECTIVE, 1)], [(PP, 1)]]
    endless = [[(tag, 0.1) for tag in range(len(LEXICON))]] * (MAX_WORDS - 1) + [[(PP, 1)]]
    sentences = [good, stuck, endless, [], [[(PP, 1)]]]
    batch = from_tokens([["w"] * len(words) for words in sentences])
    scores = make_beam([word for words in sentences for word in words])
    ranked = AStarDecoder(tables).decode(batch, scores, SearchOptions(nbest=2))
    assert ranked.parses.status[ranked.bounds[2]] == Status.FRAGMENTS
    assert sentences_to_widen(ranked).tolist() == [1, 4]


def test_only_the_listed_roots_make_a_parse():
    words = [[(NP, 1)], [(VERB, 1)]]
    assert parse(build_tables(LEXICON, None, roots=["NP"]), words).status[0] == Status.FRAGMENTS


def test_fragments_keep_their_dependencies():
    parsed = Parsed("Owls|N hunt|TV mice|N the|DET cats|N sleep|IV the|DET")
    assert parsed.status == Status.FRAGMENTS
    assert [len(leaves(tree)) for tree in parsed.trees] == [3, 3, 1]
    assert (parsed.links("hunt"), parsed.links("sleep")) == ("1:Owls 2:mice", "1:cats")


@pytest.mark.parametrize("tag", [COMMA, CONJ, N, OF])
@pytest.mark.parametrize("max_steps", [MAX_WORDS, 5_000, 1_000_000])
def test_the_longest_and_most_ambiguous_sentences_stay_within_the_budget(tables, tag, max_steps):
    word = [(other, 0.3 if other == tag else 0.1) for other in range(len(LEXICON))]
    parses = parse(tables, [word] * MAX_WORDS, max_steps=max_steps)
    assert parses.status[0] in (Status.PARSED, Status.FRAGMENTS)
    assert parses.steps[0] <= 3 * max_steps
    trees = derivations(parses, 0, tables.category_names, ["w"] * MAX_WORDS)
    assert sum(len(leaves(tree)) for tree in trees) == MAX_WORDS
    assert NONE not in parses.categories


def test_a_sentence_of_only_commas_is_fragments():
    assert Parsed(", " * MAX_WORDS).status == Status.FRAGMENTS


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"numbers": np.array([len(LEXICON)], np.int16)}, "outside the grammar"),
        ({"bounds": np.array([0, 0], np.int32)}, "each word"),
        ({"bounds": np.array([0, 1, 1], np.int32)}, "for 2 words"),
    ],
)
def test_a_beam_that_does_not_fit_is_refused(tables, change, message):
    scores = Scores.of(make_beam([[(NP, 1)]]).categories._replace(**change))
    with pytest.raises(InputError, match=message):
        AStarDecoder(tables).decode(from_tokens([["w"]]), scores)


@pytest.mark.parametrize("option", [{"beam": 0}, {"max_steps": 1}, {"epsilon": -1}])
def test_bad_options_are_refused(tables, option):
    with pytest.raises(InputError, match=next(iter(option))):
        AStarDecoder(tables, **option)

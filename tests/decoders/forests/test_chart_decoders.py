"""CKY against A*, and both of the parse model's decoders against a list of every parse."""

import math
from dataclasses import replace

import numpy as np
import pytest
from numba import njit

from ccgparse.base.errors import InputError
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.forests.best_first import new_queue, search_chart
from ccgparse.decoders.forests.bounds import outside_bound
from ccgparse.decoders.forests.decoder import NO_FEATURES, ChartDecoder
from ccgparse.decoders.forests.forest import GOAL
from ccgparse.decoders.forests.lexicalised import fill_chart
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.derivations.extraction import dependencies_of
from ccgparse.derivations.results import MAX_WORDS, Status, dependencies, derivations
from ccgparse.grammar.derivation import is_valid, walk
from ccgparse.text.batch import from_tokens
from tests.decoders.astar.test_optimality import LEXICON, exhaustive_score, parse, random_sentences
from tests.decoders.astar.test_search_options import AMBIGUOUS, TABLES
from tests.decoders.forests.plain_parse_model import (
    POS_TAGS,
    every_parse,
    inputs,
    random_model,
    scores,
    sentences,
    whole_decoder,
)
from tests.decoders.toy_grammar import make_beam, read_tagged


def certain(text):
    return [[(LEXICON.index(category), 1.0)] for category in read_tagged(text)[1]]


def trees(parses, number, words):
    return derivations(parses, number, TABLES.category_names, words)


def shape(derivation):
    return [(tree.category, len(tree.children), tree.head_is_left) for tree in walk(derivation)]


def chart_decoders():
    return [
        ChartDecoder(TABLES),
        ChartDecoder(TABLES, random_model(0, "cky")),
        ChartDecoder(TABLES, random_model(0)),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_cky_on_supertag_scores_agrees_with_astar(seed):
    lattices = [*random_sentences(seed, 200), *map(certain, AMBIGUOUS)]
    cky, astar = parse(ChartDecoder(TABLES), lattices), parse(AStarDecoder(TABLES), lattices)
    assert cky.status.tolist() == astar.status.tolist()
    assert cky.categories.tolist() == astar.categories.tolist()
    assert cky.score == pytest.approx(astar.score, abs=1e-5)
    assert {Status.PARSED, Status.FRAGMENTS} == set(cky.status)
    for number, words in enumerate(lattices):
        assert dependencies(cky, number) == dependencies(astar, number)
        assert all(map(is_valid, trees(cky, number, ["w"] * len(words))))


def test_adaptive_supertagging_stops_at_the_first_beam_with_a_parse():
    noun, phrase, verb, mark = map(LEXICON.index, ("N", "NP", r"S[dcl]\NP", "conj"))
    # The verb is in the second beam, and the phrase only in the last.
    lattice = [[(noun, 0.9), (phrase, 0.002)], [(mark, 0.9), (verb, 0.04)]]
    batch, scores = from_tokens([["w", "w"]]), make_beam(lattice)

    def tags_searched(**options):
        searcher = ChartDecoder(TABLES, replace(NO_FEATURES, decoder="cky"), **options)
        ((_, problem),) = searcher.problems(batch, scores)
        edges = problem.forest.edges[1 : problem.forest.counts[0]["edges"] + 1]
        return set(problem.forest.nodes["state"][edges["parent"][edges["left"] == 0]].tolist())

    assert tags_searched() == {noun, verb}
    assert tags_searched(beams=(0.001,)) == {noun, phrase, verb}


@pytest.mark.parametrize(("decoder", "exhaustive"), [("cky", True), ("combined", True), ("combined", False)])
@pytest.mark.parametrize("seed", range(3))
def test_the_chosen_parse_is_the_best_of_all(decoder, exhaustive, seed):
    model = random_model(seed, decoder)
    searcher = whole_decoder(model, exhaustive=exhaustive)
    found = [searcher.chart.items[GOAL]["score"] for _ in searcher.problems(*inputs(sentences()))]
    parses = searcher.decode(*inputs(sentences())).parses
    assert len(found) == len(sentences()) > 30
    for number, sentence in enumerate(sentences()):
        expected, (chosen,) = (
            scores(sentence, model.keys, model.weights),
            trees(parses, number, sentence.words),
        )
        assert found[number] == pytest.approx(expected.max(), abs=1e-4)
        place = [shape(tree.derivation) for tree in every_parse(sentence)].index(shape(chosen))
        assert expected[place] == pytest.approx(expected.max(), abs=1e-4)
        assert dependencies(parses, number) == dependencies_of(chosen)
        best_tags = sum(math.log(max(p for _, p in tags)) for tags in sentence.tags)
        assert parses.score[number] == pytest.approx(
            best_tags + every_parse(sentence)[place].tag_score, abs=2e-3
        )


@njit
def bounds_of_items(bounds, chart):
    return [outside_bound(bounds, chart, chart.items[i]) for i in range(1, chart.counts[0]["items"] + 1)]


@pytest.mark.parametrize("seed", range(3))
def test_no_item_does_better_than_its_bound(seed):
    searcher, queue = ChartDecoder(TABLES, random_model(seed), POS_TAGS, margin=math.inf), new_queue(100_000)
    chart, searched, filled = searcher.chart, 0, 0
    for _, problem in searcher.problems(*inputs(sentences())):
        assert search_chart(chart, queue, problem)
        best, searched = chart.items[GOAL]["score"], searched + chart.counts[0]["ways"]
        assert fill_chart(chart, problem)
        assert best == pytest.approx(chart.items[GOAL]["score"], abs=1e-5)
        filled += chart.counts[0]["ways"]

        inside, outside = chart.items["score"], np.full(chart.counts[0]["items"] + 1, -np.inf)
        outside[GOAL] = 0
        for way in chart.ways[chart.counts[0]["ways"] : 0 : -1]:
            for child, sister in ((way["left"], way["right"]), (way["right"], way["left"])):
                outside[child] = max(outside[child], outside[way["parent"]] + way["score"] + inside[sister])
        assert (outside[1:] <= np.array(bounds_of_items(queue.bounds, chart)) + 1e-6).all()
    assert searched < filled


@pytest.mark.parametrize("margin", [0.5, 2.0])
def test_a_margin_keeps_every_parse_within_it(margin):
    model = random_model(5)
    searcher = ChartDecoder(TABLES, model, POS_TAGS, margin=margin)
    searcher.scorer = searcher.scorer._replace(attachment_weight=0.0)
    missed = 0
    for number, _ in searcher.problems(*inputs(sentences())):
        expected = scores(sentences()[number], model.keys, model.weights)
        by_tags = np.array([tree.tag_score for tree in every_parse(sentences()[number])])
        found = searcher.chart.items[GOAL]["score"]
        assert (
            expected[by_tags > by_tags.max() - margin + 0.01].max() - 1e-4 <= found <= expected.max() + 1e-4
        )
        missed += found < expected.max() - 1e-3
    assert missed


def test_attach_high_reverses_attach_low():
    def host_of_last_phrase(searcher):
        links = dependencies(parse(searcher, [certain("NP OF NP OF NP")]), 0)
        return next(link.argument for link in links if link[:2] == (3, 1))

    assert host_of_last_phrase(ChartDecoder(TABLES)) == 2
    assert host_of_last_phrase(ChartDecoder(TABLES, attach_high=True)) == 0


def test_a_sentence_does_not_depend_on_its_batch():
    lattices = [*random_sentences(11, 40), [], certain("NP " * (MAX_WORDS + 1)), certain("NP IV")]
    for searcher in chart_decoders():
        together = parse(searcher, lattices)
        assert together.status[-3:].tolist() == [Status.EMPTY, Status.TOO_LONG, Status.PARSED]
        for number, words in enumerate(lattices):
            alone = parse(searcher, [words])
            assert (alone.status[0], alone.score[0]) == (together.status[number], together.score[number])
            assert dependencies(alone, 0) == dependencies(together, number)


@pytest.mark.parametrize("max_ways", [10, 60, 300])
@pytest.mark.parametrize("decoder", ["cky", "combined"])
def test_a_full_chart_still_gives_a_parse(decoder, max_ways):
    lattices = [*random_sentences(3, 60), certain("NP" + " OF NP conj NP" * 5)]
    parses = parse(ChartDecoder(TABLES, random_model(1, decoder), max_ways=max_ways), lattices)
    for number, words in enumerate(lattices[:-1]):
        assert (parses.status[number] == Status.PARSED) == math.isfinite(exhaustive_score(words))
        assert all(map(is_valid, trees(parses, number, ["w"] * len(words))))
    assert dependencies(parses, 60) == dependencies(parse(AStarDecoder(TABLES), lattices[-1:]), 0)


def test_the_longest_sentence_is_parsed():
    lattice = certain("NP" + " OF NP conj NP" * (MAX_WORDS // 4) + " IV")
    assert len(lattice) == MAX_WORDS
    for searcher in chart_decoders():
        assert parse(searcher, [lattice]).status[0] == Status.PARSED


def test_roots_and_constraints_hold():
    batch, scores = from_tokens([["w"] * 5]), make_beam(certain("NP OF NP OF NP"))
    for searcher in chart_decoders():
        for span, host in (((0, 3), 0), ((2, 5), 2)):
            parses = searcher.decode(batch, scores, SearchOptions(), [Constraints(spans=[span])]).parses
            assert (3, 1, host, False) in dependencies(parses, 0)
        assert (
            searcher.decode(batch, scores, SearchOptions(roots=["S[dcl]"])).parses.status[0]
            == Status.FRAGMENTS
        )
        with pytest.raises(InputError, match="nbest must be 1"):
            searcher.decode(batch, scores, SearchOptions(nbest=2))


def test_a_beam_without_pos_is_refused():
    with pytest.raises(InputError, match="part of speech"):
        parse(ChartDecoder(TABLES, random_model(0), POS_TAGS), [certain("NP IV")])

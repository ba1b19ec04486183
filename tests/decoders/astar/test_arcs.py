"""Every decoder with head-first arcs, against a list of every derivation."""

import math
import random

import numpy as np
import pytest

from ccgparse.base.errors import InputError
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.astar.reference import best_parse
from ccgparse.decoders.forests.decoder import ChartDecoder
from ccgparse.decoders.forests.forest import GOAL
from ccgparse.decoders.options import MAX_NBEST, Constraints, SearchOptions
from ccgparse.derivations.results import MAX_WORDS, Status, dependencies
from ccgparse.model.scores import ARC_BEAM, ARCS
from ccgparse.text.batch import from_tokens
from tests.decoders.astar.test_optimality import PENALTY
from tests.decoders.astar.test_search_options import (
    TABLES,
    assert_best_readings,
    certain,
    every_tree,
    links_of,
    sentences_for,
    spans_of,
    trees_of,
)
from tests.decoders.forests import plain_parse_model as plain
from tests.decoders.toy_grammar import make_beam


def random_arcs(lengths, seed):
    """For each sentence, each word's {distance: probability}. About half of the heads are not listed."""
    generator = random.Random(seed)

    def heads(word):
        distances = generator.sample(range(1, word + 1), generator.randint(1, word))
        return {distance: generator.uniform(0.12, 1) ** 3 for distance in distances}

    return [[heads(word) if word else {0: 1} for word in range(length)] for length in lengths]


def with_arcs(scores, arcs):
    lists = make_beam([word.items() for words in arcs for word in words]).categories
    return scores._replace(lists={**scores.lists, ARCS: lists})


def arc_score(arcs, word, head):
    return math.log(arcs[word].get(word - head, ARC_BEAM * max(arcs[word].values())))


def score_of_arcs(arcs, spans):
    """A word's head is the first word of the widest constituent that ends just before it."""
    heads = {end: start for start, end in sorted(spans, reverse=True)}
    return sum(arc_score(arcs, word, heads[word]) for word in range(1, len(arcs)))


def readings(words, arcs, spans=()):
    best = {}
    for _, score, own, tree in every_tree(words):
        if own.issuperset(spans):
            links = links_of(tree)
            best[links] = max(score + score_of_arcs(arcs, own), best.get(links, -math.inf))
    return best


def parse(sentences, arcs, constraints=None, decoder=None, **options):
    batch = from_tokens([["w"] * len(words) for words in sentences])
    scores = with_arcs(make_beam([word for words in sentences for word in words]), arcs)
    decoder = decoder or AStarDecoder(TABLES, epsilon=0)
    return decoder.decode(batch, scores, SearchOptions(**options), constraints)


@pytest.mark.parametrize(("seed", "nbest"), [(0, 1), (1, 1), (2, 4), (3, MAX_NBEST)])
def test_parses_have_the_best_sums_of_tags_and_arcs(seed, nbest):
    sentences = sentences_for(seed)
    arcs = random_arcs(map(len, sentences), seed)
    ranked = parse(sentences, arcs, nbest=nbest)
    for number, words in enumerate(sentences):
        assert_best_readings(ranked, number, readings(words, arcs[number]), nbest)
    assert (ranked.parses.status == Status.PARSED).sum() > 30


@pytest.mark.parametrize("nbest", [1, 3])
def test_spans_hold_whatever_the_arcs_say(nbest):
    generator, sentences = random.Random(4), sentences_for(4)
    arcs = random_arcs(map(len, sentences), 4)
    constraints = [Constraints(spans=[sorted(generator.sample(range(len(s) + 1), 2))]) for s in sentences]
    ranked = parse(sentences, arcs, constraints, nbest=nbest)
    for number, words in enumerate(sentences):
        assert_best_readings(ranked, number, readings(words, arcs[number], constraints[number].spans), nbest)


def test_the_kernel_and_cky_agree_with_the_plain_reference():
    sentences = [*sentences_for(6), certain("NP TV" + " NP OF NP conj" * 5 + " NP ADV .")]
    arcs = random_arcs(map(len, sentences), 6)
    expected = []
    for words, own in zip(sentences, arcs, strict=True):
        tags = [{tag: math.log(p) for tag, p in word} for word in words]
        heads = [[arc_score(own, word, head) for head in range(word)] for word in range(len(words))]
        expected.append(best.score if (best := best_parse(TABLES, tags, heads, PENALTY)) else -math.inf)
    for decoder in (AStarDecoder(TABLES), ChartDecoder(TABLES)):
        parses = parse(sentences, arcs, decoder=decoder).parses
        found = np.where(parses.status == Status.PARSED, parses.score, -np.inf)
        assert found.tolist() == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize(("name", "exhaustive"), [("cky", True), ("combined", True), ("combined", False)])
def test_a_parse_model_weighs_arcs_as_it_does_tags(name, exhaustive):
    model, sentences = plain.random_model(0, name), plain.sentences()
    arcs = random_arcs([len(sentence.words) for sentence in sentences], 7)
    decoder = plain.whole_decoder(model, exhaustive=exhaustive)
    batch, scores = plain.inputs(sentences)
    found = [decoder.chart.items[GOAL]["score"] for _ in decoder.problems(batch, with_arcs(scores, arcs))]
    for sentence, own, score in zip(sentences, arcs, found, strict=True):
        best = sum(math.log(max(word.values())) for word in own)
        trees = plain.every_parse(sentence)
        sums = np.array([score_of_arcs(own, spans_of(tree.derivation)) - best for tree in trees])
        expected = plain.scores(sentence, model.keys, model.weights) + plain.TAGGER_WEIGHT * sums
        assert score == pytest.approx(expected.max(), abs=1e-4)


@pytest.mark.parametrize(
    ("heads", "host"), [({1: 0.4, 3: 0.6}, 0), ({1: 0.6, 3: 0.4}, 2), ({1: 0.5, 3: 0.5}, 2)]
)
def test_arcs_choose_the_attachment_and_attach_low_settles_a_tie(heads, host):
    arcs = [{0: 1}, {1: 1}, {1: 1}, heads, {1: 1}]
    parses = parse([certain("NP OF NP OF NP")], [arcs], decoder=AStarDecoder(TABLES)).parses
    assert (3, 1, host, False) in dependencies(parses, 0)
    assert parses.score[0] == pytest.approx(math.log(max(heads.values())), abs=1e-4)


def test_a_fragment_follows_its_arcs_and_its_first_word_counts_its_best():
    arcs = [{0: 1}, {1: 0.5}, {1: 1}, {1: 1}, {3: 0.8, 1: 0.2}, {1: 1}]
    ranked = parse([certain("DET NP OF NP OF NP")], [arcs])
    assert ranked.parses.status[0] == Status.FRAGMENTS
    assert (4, 1, 1, False) in dependencies(ranked.parses, 0)
    assert len(trees_of(ranked, 0)) == 2
    assert ranked.parses.score[0] == pytest.approx(math.log(0.5 * 0.8), abs=1e-4)


@pytest.mark.parametrize("decoder", [AStarDecoder, ChartDecoder])
def test_odd_arcs_spoil_only_their_own_sentence(decoder):
    good, bad = [{0: 1}, {1: 0.5}], [{0: 1}, {1: math.nan}]
    astray = [{0: 1}, {distance: 0.5 for distance in range(-400, 400) if distance != 1}]
    parses = parse([certain("NP IV")] * 4, [good, bad, astray, good], decoder=decoder(TABLES)).parses
    assert parses.status.tolist() == [Status.PARSED, Status.ERROR, Status.PARSED, Status.PARSED]
    assert np.exp(parses.score[[0, 2, 3]]) == pytest.approx([0.5, 0.5 * ARC_BEAM, 0.5], rel=1e-3)


@pytest.mark.parametrize("decoder", [AStarDecoder, ChartDecoder])
def test_the_longest_sentence_follows_its_arcs(decoder):
    words = certain("NP" + " OF NP" * (MAX_WORDS // 2 - 1) + " IV")
    arcs = [{0: 1}, *({word if word % 2 else 1: 1} for word in range(1, MAX_WORDS))]
    parses = parse([words], [arcs], decoder=decoder(TABLES)).parses
    assert {link.argument for link in dependencies(parses, 0) if link.slot == 1} == {0}
    assert parses.score[0] == pytest.approx(0, abs=0.05)


def test_arcs_for_other_words_are_refused():
    with pytest.raises(InputError, match="arcs are for 1 words"):
        parse([certain("NP IV")], [[{0: 1}]])

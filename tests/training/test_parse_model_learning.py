"""Inside-outside sums, gradients and both learners, against a list of every parse."""

import random
from collections import Counter

import numpy as np
import pytest

from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.derivations.extraction import dependencies_of
from ccgparse.derivations.results import dependencies
from ccgparse.evaluation.analysis import Gold, Link, comparable
from ccgparse.grammar.derivation import leaves
from ccgparse.training.parse_model.expectations import FeatureCounter
from ccgparse.training.parse_model.gold import GoldMarker
from ccgparse.training.parse_model.learners import LogLinear, Perceptron
from ccgparse.training.parse_model.oracle import OracleDecoder
from ccgparse.training.parse_model.settings import ParseTrainingSettings
from tests.decoders.astar.test_search_options import TABLES
from tests.decoders.forests.plain_parse_model import (
    every_parse,
    inputs,
    random_model,
    scores,
    sentences,
    whole_decoder,
)


def analysis(sentence, tree):
    categories = [comparable(leaf.category.text) for leaf in leaves(tree.derivation)]
    links = (Link(d.head, categories[d.head], d.slot, d.argument) for d in dependencies_of(tree.derivation))
    return Gold(sentence.words, sentence.pos, categories, frozenset(links))


def some_gold(sentence):
    return analysis(sentence, random.Random(0).choice(every_parse(sentence)))


def gold_flags(sentence):
    gold = some_gold(sentence)
    return np.array([analysis(sentence, tree) == gold for tree in every_parse(sentence)])


def examples(searcher):
    marker = GoldMarker(TABLES, searcher.chart)
    for number, problem in searcher.problems(*inputs(sentences())):
        yield sentences()[number], problem, marker.mark(problem.forest, some_gold(sentences()[number]))


def totals(counts):
    found = Counter()
    for key, value in counts.tolist():
        found[key] += value
    return found


def expectation(sentence, tree_scores):
    found = Counter()
    for tree, share in zip(
        every_parse(sentence), np.exp(tree_scores - np.logaddexp.reduce(tree_scores)), strict=True
    ):
        found.update({key: share * count for key, count in tree.features.items()})
    return found


def assert_close(found, expected):
    assert max(abs(found[key] - expected[key]) for key in {*found, *expected}) < 1e-4


def plain_loss(sentence, keys, weights):
    tree_scores = scores(sentence, keys, weights)
    return np.logaddexp.reduce(tree_scores) - np.logaddexp.reduce(tree_scores[gold_flags(sentence)])


@pytest.mark.parametrize("seed", range(2))
def test_inside_outside_sums_over_all_parses_and_over_the_gold_ones(seed):
    model = random_model(seed)
    searcher = whole_decoder(model, exhaustive=True)
    counter = FeatureCounter(searcher.chart, least_share=0.0)
    for sentence, problem, is_gold in examples(searcher):
        every = scores(sentence, model.keys, model.weights)
        for allowed, own in (
            (counter.every_way, every),
            (is_gold, np.where(gold_flags(sentence), every, -np.inf)),
        ):
            assert counter.add_expectation(allowed, 1.0) == pytest.approx(np.logaddexp.reduce(own), abs=1e-4)
            assert_close(totals(counter.take(problem)), expectation(sentence, own))
    assert any(gold_flags(sentence).sum() > 1 for sentence in sentences())  # so the likelihood is a marginal


def test_the_gradient_equals_finite_differences():
    model, generator, step = random_model(2), np.random.default_rng(0), 1e-5
    searcher = whole_decoder(model, exhaustive=True)
    counter, slopes = FeatureCounter(searcher.chart, least_share=0.0), []
    for sentence, problem, is_gold in examples(searcher):
        counter.add_expectation(counter.every_way, 1.0)
        counter.add_expectation(is_gold, -1.0)
        gradient, direction = totals(counter.take(problem)), generator.normal(size=len(model.keys))
        ahead, behind = (
            plain_loss(sentence, model.keys, model.weights + sign * step * direction) for sign in (1, -1)
        )
        slopes.append(np.array([gradient[key] for key in model.keys.tolist()]) @ direction)
        assert slopes[-1] == pytest.approx((ahead - behind) / (2 * step), abs=1e-3)
    assert np.abs(slopes).mean() > 1


def test_the_log_linear_learner_takes_adagrad_steps():
    settings, searcher = ParseTrainingSettings(), whole_decoder(random_model(3), exhaustive=True)
    table = searcher.scorer.table
    learner, used = LogLinear(table, FeatureCounter(searcher.chart, 0.0), settings), table["key"] != 0
    keys, squares = table["key"][used], 0.1
    for sentence, problem, is_gold in examples(searcher):
        before = table["weight"][used]
        every = scores(sentence, keys, before)
        gradient = expectation(sentence, np.where(gold_flags(sentence), every, -np.inf))
        gradient.subtract(expectation(sentence, every))
        slopes = np.array([gradient[key] for key in keys.tolist()])
        slopes -= settings.l2 * before * (np.abs(slopes) > 1e-9)
        squares = squares + slopes**2
        assert learner.learn(problem, is_gold) == pytest.approx(plain_loss(sentence, keys, before), abs=1e-3)
        steps = settings.learning_rate * slopes / np.sqrt(squares)
        assert np.allclose(learner.weights()[used], before + steps, atol=1e-3)
    assert not learner.weights()[~used].any()


def test_the_perceptron_moves_towards_the_gold_parse_and_averages():
    settings = ParseTrainingSettings(trainer="perceptron")
    searcher = whole_decoder(random_model(4), exhaustive=True)
    table = searcher.scorer.table
    learner, used = Perceptron(table, FeatureCounter(searcher.chart), settings), table["key"] != 0
    keys, history = table["key"][used], []
    for sentence, problem, is_gold in examples(searcher):
        before, parses = table["weight"][used], every_parse(sentence)
        every = scores(sentence, keys, before)
        best, gold = parses[every.argmax()], parses[np.where(gold_flags(sentence), every, -np.inf).argmax()]
        learner.learn(problem, is_gold)
        history.append(table["weight"][used])
        moves = [gold.features[key] - best.features[key] for key in keys.tolist()]
        assert np.allclose(history[-1] - before, settings.learning_rate * np.array(moves), atol=1e-5)
    assert np.allclose(learner.weights()[used], np.mean(history, axis=0), atol=1e-4)
    assert not np.allclose(history[0], history[-1])


def test_the_oracle_has_the_best_links_that_the_default_tags_allow():
    improved = 0
    oracle, default = OracleDecoder(TABLES, []), AStarDecoder(TABLES)
    for sentence in sentences():
        gold, plain = some_gold(sentence), default.decode(*inputs([sentence])).parses
        oracle._golds = {sentence.words: gold}
        parses = oracle.decode(*inputs([sentence])).parses
        assert parses.categories.tolist() == plain.categories.tolist()
        names = [comparable(TABLES.category_names[tag]) for tag in plain.categories]

        def gain(links, names=names, gold=gold):
            return sum(1 if (link[0], names[link[0]], *link[1:3]) in gold.links else -1 for link in links)

        rivals = [t.derivation for t in every_parse(sentence) if analysis(sentence, t).categories == names]
        assert gain(dependencies(parses, 0)) == max(gain(dependencies_of(rival)) for rival in rivals)
        improved += gain(dependencies(parses, 0)) > gain(dependencies(plain, 0))
    assert improved

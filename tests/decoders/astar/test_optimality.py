"""A* against an exhaustive search that knows nothing of tables, Eisner's constraint or outside bounds."""

import math
import os
import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.astar.reference import best_parse
from ccgparse.derivations.extraction import dependencies_of
from ccgparse.derivations.results import Status, dependencies, derivations
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.closure import COMPOSITION, SeenRules
from ccgparse.grammar.derivation import is_valid, leaves, rule_of, walk
from ccgparse.grammar.preferences import pays_penalty
from ccgparse.grammar.rules import Rule, combine, unary_results
from ccgparse.grammar.tables import DEFAULT_ROOTS, build_tables
from ccgparse.text.batch import from_tokens
from tests.decoders.toy_grammar import make_beam

LEXICON = r"""N NP N/N NP[nb]/N S[dcl]\NP (S[dcl]\NP)/NP ((S[dcl]\NP)/NP)/NP (S[dcl]\NP)/(S[b]\NP) S[b]\NP
(S[b]\NP)/NP S[pss]\NP (NP\NP)/NP (S\NP)\(S\NP) (S\NP)/(S\NP) ((S\NP)\(S\NP))/NP (NP\NP)/(S[dcl]/NP)
(S[dcl]\NP)/S[dcl] (S[dcl]\NP)/PP PP/NP S/S conj , . RQU""".split()  # noqa: SIM905
SEEN = {("N/N", "N/N"): 1, (",", "NP"): 1, ("NP", ","): 1, ("conj", "NP"): 1}
PENALTY = 0.1


@pytest.fixture(scope="module")
def tables():
    return build_tables(LEXICON, SEEN)


@cache
def licensed(left, right):
    seen = seen_rules()
    return [option for option in combine(left, right) if seen.licenses(left, right, option.rule)]


@cache
def seen_rules():
    return SeenRules(SEEN)


def exhaustive_score(words):
    """The best score of a complete parse, by CKY over categories. A raised category can only compose."""
    chart = {}
    for length in range(1, len(words) + 1):
        for start in range(len(words) - length + 1):
            end = start + length
            tags = words[start] if length == 1 else []
            pending = [(parse_category(LEXICON[tag]), False, math.log(p)) for tag, p in tags]
            pending += [
                (option.category, False, first + second - PENALTY * pays_penalty(option.rule, left, right))
                for split in range(start + 1, end)
                for (left, left_is_raised), first in chart[start, split].items()
                for (right, right_is_raised), second in chart[split, end].items()
                for option in licensed(left, right)
                if option.rule in COMPOSITION or not (left_is_raised or right_is_raised)
            ]
            cell = chart[start, end] = {}
            while pending:
                category, is_raised, score = pending.pop()
                if score > cell.get((category, is_raised), -math.inf):
                    cell[category, is_raised] = score
                    for rule, result, _ in unary_results(category):
                        pending.append((result, rule is not Rule.TYPE_CHANGE, score - PENALTY))
    whole = chart[0, len(words)]
    return max(whole.get((parse_category(root), False), -math.inf) for root in DEFAULT_ROOTS)


def random_sentences(seed, count):
    generator = random.Random(seed)
    return [
        [
            [(tag, generator.uniform(0.1, 1) ** 3) for tag in generator.sample(range(len(LEXICON)), n_tags)]
            for n_tags in generator.choices(range(2, 7), k=generator.randint(1, 8))
        ]
        for _ in range(count)
    ]


def parse(searcher, sentences):
    batch = from_tokens([["w"] * len(words) for words in sentences])
    return searcher.decode(batch, make_beam([word for words in sentences for word in words])).parses


@pytest.mark.parametrize("seed", range(4))
def test_score_equals_an_exhaustive_search(tables, seed):
    sentences = random_sentences(seed, 150)
    parses = parse(AStarDecoder(tables, epsilon=0), sentences)
    expected = [exhaustive_score(words) for words in sentences]
    found = [
        score if status == Status.PARSED else -math.inf for status, score in zip(*parses[:3:2], strict=True)
    ]
    assert found == pytest.approx(expected, abs=1e-4)
    assert 30 < sum(map(math.isfinite, expected)) < 140


def test_the_kernel_agrees_with_the_plain_reference(tables):
    def tags_of(item):
        return [tag for child in item.children for tag in tags_of(child)] or [item.state]

    sentences = random_sentences(5, 200)
    parses = parse(AStarDecoder(tables, epsilon=0), sentences)
    categories = iter(parses.categories.tolist())
    for number, words in enumerate(sentences):
        tags = [{tag: math.log(p) for tag, p in word} for word in words]
        best = best_parse(tables, tags, [[0] * word for word in range(len(words))], PENALTY)
        found = [next(categories) for _ in words]
        assert (parses.status[number] == Status.PARSED) == (best is not None)
        if best:
            assert (parses.score[number], found) == (pytest.approx(best.score, abs=1e-4), tags_of(best))


def test_trees_are_valid_and_account_for_their_scores_and_dependencies(tables):
    sentences = random_sentences(10, 200)
    parses = parse(AStarDecoder(tables), sentences)
    categories = iter(parses.categories)
    for number, words in enumerate(sentences):
        trees = derivations(parses, number, tables.category_names, ["w"] * len(words))
        assert all(map(is_valid, trees))
        tags = [LEXICON.index(leaf.category.text) for tree in trees for leaf in leaves(tree)]
        assert tags == [next(categories) for _ in words]
        nodes = [node for tree in trees for node in walk(tree) if node.children]
        score = sum(math.log(dict(word)[tag]) for word, tag in zip(words, tags, strict=True))
        penalties = PENALTY * sum(
            pays_penalty(rule_of(node), node.children[0].category, node.children[-1].category)
            for node in nodes
        )
        assert parses.score[number] == pytest.approx(score - penalties, abs=2e-3)
        if parses.status[number] == Status.PARSED:
            assert trees[0].category.text == tables.category_names[parses.root[number]]
            assert dependencies_of(trees[0]) == dependencies(parses, number)


def test_a_sentence_does_not_depend_on_its_batch(tables):
    sentences, searcher = random_sentences(11, 60), AStarDecoder(tables)
    together = parse(searcher, sentences)
    for number, words in enumerate(sentences):
        alone = parse(searcher, [words])
        assert (alone.score[0], alone.steps[0]) == (together.score[number], together.steps[number])
        assert dependencies(alone, 0) == dependencies(together, number)


@pytest.mark.slow
@pytest.mark.skipif("NUMBA_BOUNDSCHECK" in os.environ, reason="this is the run that it starts")
def test_kernels_stay_within_their_arrays(tmp_path):
    # Numba's cache does not know the setting, so the checked kernels need a cache of their own.
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "NUMBA_CACHE_DIR": str(tmp_path)}
    # Unoptimised code is not cached, so the tests of what a new process loads would each compile it all.
    options = ["-qx", "-p", "no:cacheprovider", "-W", "ignore:Cannot cache", "-k", "not loads"]
    tests = Path(__file__).parents[2]
    users = ["decoders", "derivations/test_constructions.py", "training/test_parse_model_learning.py"]
    command = [sys.executable, "-m", "pytest", *options, *(tests / name for name in users)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-3000:]

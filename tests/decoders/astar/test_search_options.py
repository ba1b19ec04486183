"""N-best parses and constraints, against a list of every derivation that the tables allow."""

import math
import pickle
import random
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from ccgparse.base.errors import InputError
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.constraints import constrain_beam
from ccgparse.decoders.options import MAX_NBEST, Constraints, SearchOptions
from ccgparse.derivations import unifier
from ccgparse.derivations.extraction import dependencies_of
from ccgparse.derivations.results import MAX_WORDS, NONE, Status, dependencies, derivations
from ccgparse.grammar.derivation import is_valid, leaves
from ccgparse.grammar.rules import Rule
from ccgparse.grammar.tables import DEFAULT_ROOTS, build_tables
from ccgparse.taggers.assembly import assemble
from ccgparse.text.batch import from_tokens
from tests.decoders.astar.test_optimality import LEXICON, PENALTY, SEEN, exhaustive_score, random_sentences
from tests.decoders.toy_grammar import make_beam, read_tagged

TABLES = build_tables(LEXICON, SEEN)
RULES = defaultdict(list)
for row in TABLES.rules.tolist():
    RULES[row[:2]].append(row[2:7])
AMBIGUOUS = [
    "NP TV NP OF NP OF N conj N .",
    "NP , NP conj NP TV N/N N , ADV",
    r"NP TV conj NP TV N OF NP RQU",
    r"DET N (NP\NP)/(S[dcl]/NP) NP TV IV conj IV ADV",
    r"NP (S[dcl]\NP)/(S[b]\NP) ADV S[b]\NP conj S[b]\NP ADV",
]


def every_tree(words):
    """Each full parse as (root, score, spans, nodes), with nothing packed or pruned."""

    @cache
    def cell(start, end):
        found, own = defaultdict(list), frozenset([(start, end)])
        pending = [
            (tag, math.log(p), own, (TABLES.tags[tag]["template"], Rule.LEXICAL, True, ()))
            for tag, p in (words[start] if end == start + 1 else ())
        ]
        pending += [
            (state, a[0] + b[0] - PENALTY * pays, a[1] | b[1] | own, (template, kind, head, (a[2], b[2])))
            for split in range(start + 1, end)
            for left, firsts in cell(start, split).items()
            for right, seconds in cell(split, end).items()
            for state, kind, head, template, pays in RULES.get((left, right), ())
            for a in firsts
            for b in seconds
        ]
        for child, score, spans, tree in pending:  # grows as it is read
            found[child].append((score, spans, tree))
            for state, kind, head, template, _ in RULES.get((child, len(TABLES.states)), ()):
                pending.append((state, score - PENALTY, spans, (template, kind, head, (tree,))))
        return found

    return [
        (TABLES.category_names[TABLES.states[state]["category"]], *parse)
        for state, parses in cell(0, len(words)).items()
        if TABLES.states[state]["is_root"]
        for parse in parses
    ]


def links_of(tree, space=unifier.new_workspace(100, 100)):  # noqa: B008
    rows = []

    def add(template, kind, head, children):
        left, right = [*(add(*child) for child in children), NONE, NONE][:2]
        rows.append((NONE, template, left, right, kind, head))
        return len(rows) - 1

    add(*tree)
    bounds = np.array([0, len(rows)], np.int32)
    found, _ = unifier.extract(space, TABLES.templates, np.array(rows, unifier.NODE), bounds)
    return frozenset(link[:3] for link in found.tolist())


def readings(words, roots=DEFAULT_ROOTS, spans=()):
    """The best score of each set of dependencies."""
    best = {}
    for root, score, own, tree in every_tree(words):
        if root in roots and own.issuperset(spans):
            links = links_of(tree)
            best[links] = max(score, best.get(links, -math.inf))
    return best


def sentences_for(seed):
    generator = random.Random(seed)
    ambiguous = [[LEXICON.index(name) for name in read_tagged(text)[1]] for text in AMBIGUOUS]
    return random_sentences(seed, 80) + [
        [
            list({generator.randrange(len(LEXICON)): generator.uniform(0.1, 1), tag: 0.5}.items())
            for tag in tags
        ]
        for tags in ambiguous * 3
    ]


def parse(sentences, constraints=None, searcher=None, **options):
    batch = from_tokens([["w"] * len(words) for words in sentences])
    scores = make_beam([word for words in sentences for word in words])
    searcher = searcher or AStarDecoder(TABLES, epsilon=0)
    return searcher.decode(batch, scores, SearchOptions(**options), constraints)


def rows_of(ranked, sentence):
    return range(*ranked.bounds[sentence : sentence + 2])


def trees_of(ranked, row):
    return derivations(ranked.parses, row, TABLES.category_names, ranked.batch.words(row))


def spans_of(tree, start=0):
    spans = {(start, start + len(leaves(tree)))}
    for child in tree.children:
        spans |= spans_of(child, start)
        start += len(leaves(child))
    return spans


def assert_best_readings(ranked, sentence, expected, nbest):
    parses, rows = ranked.parses, rows_of(ranked, sentence)
    assert parses.status[rows].tolist() == ([Status.PARSED] * min(nbest, len(expected)) or [Status.FRAGMENTS])
    if expected:
        found = [frozenset(link[:3] for link in dependencies(parses, row)) for row in rows]
        scores = pytest.approx(parses.score[rows].tolist(), abs=1e-4)
        assert len(set(found)) == len(found)
        assert [expected[links] for links in found] == scores
        assert sorted(expected.values(), reverse=True)[:nbest] == scores


@pytest.mark.parametrize(("seed", "nbest"), [(0, 3), (1, 10), (2, MAX_NBEST)])
def test_nbest_gives_the_best_derivation_of_each_of_the_best_readings(seed, nbest):
    sentences = sentences_for(seed)
    ranked = parse(sentences, nbest=nbest)
    for number, words in enumerate(sentences):
        expected = readings(words)
        assert max(expected.values(), default=-math.inf) == pytest.approx(exhaustive_score(words))
        assert_best_readings(ranked, number, expected, nbest)
    assert (np.diff(ranked.bounds) > 2).sum() > 10


@pytest.mark.parametrize("nbest", [1, 4])
def test_constrained_parses_are_the_best_that_honour_the_constraints(nbest):
    generator, sentences, roots = random.Random(5), sentences_for(5), ["S[dcl]", r"S[b]\NP"]
    constraints, narrowed = [], []
    for words in sentences:
        word = generator.randrange(len(words))
        tag = generator.choice(words[word])[0] if generator.random() < 0.5 else None
        spans = [sorted(generator.sample(range(len(words) + 1), 2)) for _ in range(generator.randrange(3))]
        constraints.append(Constraints({} if tag is None else {word: LEXICON[tag]}, spans))
        narrowed.append(words if tag is None else [*words[:word], [(tag, 1)], *words[word + 1 :]])
    ranked = parse(sentences, constraints, nbest=nbest, roots=roots)
    for number, (words, own) in enumerate(zip(narrowed, constraints, strict=True)):
        assert_best_readings(ranked, number, readings(words, roots, own.spans), nbest)
        for row in rows_of(ranked, number):
            trees = trees_of(ranked, row)
            categories = [leaf.category.text for tree in trees for leaf in leaves(tree)]
            assert all(categories[word] == name for word, name in own.categories)
            if ranked.parses.status[row] == Status.PARSED:
                assert trees[0].category.text in roots
                assert spans_of(trees[0]).issuperset(own.spans)
    assert 10 < (ranked.parses.status[ranked.bounds[:-1]] == Status.PARSED).sum() < len(sentences) - 10


def test_rows_are_whole_sentences_and_the_first_is_the_plain_parse():
    sentences, searcher = [[], [[(0, 1)]] * (MAX_WORDS + 1), *sentences_for(7)], AStarDecoder(TABLES)
    ranked, plain = parse(sentences, None, searcher, nbest=5), parse(sentences, None, searcher)
    assert plain.sentences.tolist() == list(range(len(sentences)))
    assert np.array_equal(ranked.parses.score[ranked.bounds[:-1]], plain.parses.score)
    assert np.array_equal(
        ranked.scores.categories.numbers,
        make_beam([w for i in ranked.sentences for w in sentences[i]]).categories.numbers,
    )
    for number in range(2, len(sentences)):
        rows = rows_of(ranked, number)
        assert trees_of(ranked, rows[0]) == trees_of(plain, number)
        assert (np.diff(ranked.parses.score[rows]) <= 0).all()
        for row in rows[1:]:
            (tree,) = trees_of(ranked, row)
            tags = ranked.parses.categories[slice(*ranked.batch.sentence_bounds[row : row + 2])]
            assert is_valid(tree)
            assert [leaf.category.text for leaf in leaves(tree)] == [LEXICON[tag] for tag in tags]
            assert tree.category.text == TABLES.category_names[ranked.parses.root[row]]
            assert dependencies_of(tree) == dependencies(ranked.parses, row)
    assert parse([], [], nbest=5).bounds.tolist() == [0]


@pytest.mark.parametrize("max_steps", [MAX_WORDS, 1000, 4000])
def test_a_spent_budget_only_shortens_the_list(max_steps):
    sentences = sentences_for(8)
    whole = parse(sentences, nbest=MAX_NBEST)
    cut = parse(sentences, None, AStarDecoder(TABLES, epsilon=0, max_steps=max_steps), nbest=MAX_NBEST)
    assert len(cut.sentences) < len(whole.sentences)
    for number in np.flatnonzero(cut.parses.status[cut.bounds[:-1]] == Status.PARSED):
        scores = cut.parses.score[rows_of(cut, number)]
        assert scores == pytest.approx(whole.parses.score[rows_of(whole, number)][: len(scores)], abs=1e-4)


def certain(text):
    return [[(LEXICON.index(name), 1)] for name in read_tagged(text)[1]]


def test_the_longest_sentence_has_alternatives():
    words = certain("N/N " * (MAX_WORDS - 9) + "N TV NP OF NP OF NP OF NP")
    ranked = parse([words], [Constraints(spans=[(MAX_WORDS - 3, MAX_WORDS)])], nbest=MAX_NBEST)
    assert ranked.parses.status.tolist() == [Status.PARSED] * 2


@pytest.mark.parametrize(
    "own",
    [Constraints(spans=[(0, 2), (1, 3)]), Constraints(spans=[(0, 2)]), Constraints({1: "conj", 2: ","})],
)
def test_impossible_constraints_give_fragments(own):
    ranked = parse([certain("NP TV NP")] * 2, [own, None], nbest=3)
    assert ranked.parses.status.tolist() == [Status.FRAGMENTS, Status.PARSED]


def test_the_beam_holds_for_one_call_and_for_its_alternatives():
    tag, searcher = LEXICON.index, AStarDecoder(TABLES)
    words = [
        *certain("NP TV NP"),
        [(tag(r"(NP\NP)/NP"), 1), (tag(r"((S\NP)\(S\NP))/NP"), 0.01)],
        *certain("NP"),
    ]
    assert [len(parse([words], None, searcher, nbest=5, beam=b).sentences) for b in (0.1, None)] == [1, 2]
    words[3].append((tag("S/S"), 1000))  # now only the widened beam has parses
    assert len(parse([words], None, searcher, nbest=5, beam=0.1).sentences) == 2


def beam_from_scores(sentences, lengths):
    constraints = [Constraints(tag_scores=words) for words in sentences]
    return constrain_beam(assemble([], ()).blank(sum(lengths)), lengths, constraints, TABLES)


def test_the_callers_scores_replace_the_taggers():
    scores = [{"N": -2.0, "NP": -0.5, "conj": -math.inf}, {r"(S[dcl]\NP)": -0.25}]
    beam = beam_from_scores([scores, []], [2, 0])
    assert [LEXICON[tag] for tag in beam.categories.numbers] == ["NP", "N", r"S[dcl]\NP"]
    assert AStarDecoder(TABLES).decode(from_tokens([["a", "b"], []]), beam).parses.score[0] == pytest.approx(
        -0.75, abs=1e-4
    )
    ranked = parse([certain("NP conj")], [Constraints(tag_scores=[None, scores[1]])])
    assert ranked.parses.score.tolist() == [-0.25]


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ([[{"N": math.nan}]], r"tag_scores\[0\]: the score of N .* not nan"),
        ([[{"N": 0.9}]], "must be a log probability"),
        ([[{"N": -math.inf}]], "at least one category"),
        ([[{"N/PP": 0}]], "sentence 0: .*N/PP is not one of this model's"),
        ([[{"N": 0}] * 2], "2 entries for 1 words"),
        ([], "0 entries for 1 sentences"),
    ],
)
def test_bad_scores_are_refused(scores, message):
    with pytest.raises(InputError, match=message):
        beam_from_scores(scores, [1])


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("nbest", [0, MAX_NBEST + 1, 2.0, True, "2"]),
        ("beam", [0, 1.5, math.nan, "wide"]),
        ("roots", [[], "NP", ["S["], [1], ["PP"]]),
        ("categories", ["N", {-1: "N"}, {"0": "N"}, {2: "N"}, {0: "N/PP"}, {0: "(N"}, [(0, "N"), (0, "NP")]]),
        ("spans", [(0, 1), [(1, 1)], [(-1, 1)], [(0, 3)], [(0, 1, 2)], [(0, 1.5)]]),
        ("tag_scores", [{"N": 0}, [None], [None, {}], [None, {"N": "high"}]]),
    ],
)
def test_a_refusal_names_its_field(field, values):
    def attempt(given):
        if hasattr(SearchOptions, field):
            return parse([certain("NP IV")], **given)
        return parse([certain("NP IV")], [Constraints(**given)])

    for value in values:
        with pytest.raises(InputError, match=field):
            attempt({field: value})


def test_options_and_constraints_can_be_hashed_and_pickled():
    for value in (SearchOptions(2, ["NP"], 0.1), Constraints({0: "N"}, [[0, 2]], [{"N": 0}, None])):
        assert {pickle.loads(pickle.dumps(value)), value} == {value}

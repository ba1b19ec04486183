"""The closure, the seen-rule filter, the normal form and the tables' files."""

import itertools
import json
from collections import Counter
from functools import cache

import numpy as np
import pytest

from ccgparse.base.errors import InputError, ModelError
from ccgparse.derivations.extraction import dependencies_of
from ccgparse.derivations.results import Status
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.closure import SeenRules, close
from ccgparse.grammar.derivation import Derivation
from ccgparse.grammar.normal_form import Form, productions
from ccgparse.grammar.rules import combine, unary_results
from ccgparse.grammar.tables import DEFAULT_ROOTS, build_tables, load_rule_counts, load_tables, save_tables
from tests.decoders.toy_grammar import Parsed, read_tagged

LEXICON = [
    "N",
    "N/N",
    "NP[nb]/N",
    r"(S[dcl]\NP)/NP",
    r"(S\NP)\(S\NP)",
    r"((S[b]\NP)/PP)/NP",
    "conj",
    ",",
    "LQU",
]
COUNTS = Counter({("N/N", "N/N"): 2, (r"((S[b]\NP)/PP)/NP", r"(S\NP)\(S\NP)"): 1, ("NP[nb]/N", "N/N"): 1})
ROOTS = set(map(parse_category, DEFAULT_ROOTS))


def test_the_closure_finds_what_trying_every_pair_finds():
    gapped = (r"(S[dcl]\NP)/NP", r"((S\NP)\(S\NP))/NP")
    seen, lexicon = SeenRules([*COUNTS, gapped]), list(map(parse_category, [*LEXICON, *gapped]))
    instances = close(lexicon, seen)
    categories = {*lexicon, *(option.category for options in instances.values() for option in options)}
    for _ in range(2):
        categories |= {option.category for category in categories for option in unary_results(category)}
    for left, right in itertools.product(categories, repeat=2):
        expected = [option for option in combine(left, right) if seen.licenses(left, right, option.rule)]
        assert instances.get((left, right), []) == expected


def test_composition_needs_a_seen_pair_of_the_same_shape():
    text = r"the|DET big|N/N and|conj a|DET net|N"
    assert Parsed(text, {("NP", ","): 1}).status == Status.FRAGMENTS
    assert Parsed(text, {("NP/N", "N/N"): 1}).status == Status.PARSED


def test_binary_type_changing_needs_a_seen_pair_where_any_is_known():
    text = "we|NP left|IV , Monday|NP"
    assert Parsed(text, {("N/N", "N"): 1}).status == Status.FRAGMENTS
    assert Parsed(text, {(",", "NP"): 1}).status == Status.PARSED
    assert Parsed(text, None).status == Status.PARSED


def all_trees(categories, unary, binary):
    """Every (state, tree) over a sentence, under the given rules on states."""

    @cache
    def span(start, end):
        found = [((categories[start], Form.PLAIN), Derivation.leaf(categories[start], "w", "XX"))] * (
            end - start == 1
        )
        for split in range(start + 1, end):
            for (left, first), (right, second) in itertools.product(span(start, split), span(split, end)):
                found += [
                    (state, Derivation.node(state[0], (first, second), head))
                    for state, head in binary(left, right)
                ]
        for child, tree in found:  # grows as it is read
            found += [(state, Derivation.node(state[0], (tree,), True)) for state in unary(child)]
        return found

    return [tree for state, tree in span(0, len(categories)) if state[0].text == "S[dcl]"]


def readings(trees):
    return Counter(frozenset(link[:3] for link in dependencies_of(tree)) for tree in trees)


@pytest.mark.parametrize(
    "text",
    [
        r"I|NP can|(S[dcl]\NP)/(S[b]\NP) see|(S[b]\NP)/NP the|DET big|N/N old|N/N net|N .",
        r"now|S/S , I|NP see|TV maps|NP of|OF it|NP , often|ADV",
        r"maps|NP we|NP may|(S[dcl]\NP)/(S[b]\NP) buy|(S[b]\NP)/NP sell|IV well|ADV here|ADV",
        r"I|NP buy|TV , and|conj you|NP sell|TV , maps|NP",
        r"I|NP gave|((S[dcl]\NP)/NP)/NP him|NP it|NP and|conj her|NP that|NP",
    ],
)
def test_normal_form_keeps_every_reading_and_drops_derivations(text):
    categories = list(map(parse_category, read_tagged(text)[1]))
    instances = close(categories, SeenRules(COUNTS))
    free = all_trees(
        categories,
        lambda child: [(option.category, Form.PLAIN) for option in unary_results(child[0])],
        lambda left, right: [
            ((option.category, Form.PLAIN), option.head_is_left)
            for option in instances.get((left[0], right[0]), ())
        ],
    )
    rules = productions(categories, instances, ROOTS)
    normal = all_trees(
        categories,
        cache(lambda child: [rule.result for rule in rules if (rule.left, rule.right) == (child, None)]),
        cache(lambda *pair: [(rule.result, rule.head_is_left) for rule in rules if rule[:2] == pair]),
    )
    assert set(readings(normal)) == set(readings(free)) != set()
    # A composed phrase may take a comma itself or leave it to its parent.
    assert max(readings(normal).values()) <= (2 if "sell|TV ," in text else 1) < max(readings(free).values())


def test_tables_come_back_from_disk_unchanged(tmp_path):
    built = build_tables(LEXICON, COUNTS)
    save_tables(built, tmp_path)
    loaded = load_tables(tmp_path)
    assert loaded.category_names == built.category_names
    assert list(loaded.category_names[: len(LEXICON)]) == LEXICON
    for name in ("tags", "states", "rules", "contexts", "templates"):
        assert np.array_equal(getattr(loaded, name), getattr(built, name))
    assert load_rule_counts(tmp_path) == COUNTS


def test_tables_without_counts_have_none(tmp_path):
    save_tables(build_tables(LEXICON, None), tmp_path)
    assert load_rule_counts(tmp_path) is None


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-1] + b"\x55", lambda data: data[:200], lambda data: b""]
)
def test_damaged_tables_are_refused(tmp_path, damage):
    save_tables(build_tables(LEXICON, None), tmp_path)
    path = tmp_path / "grammar" / "rules.npy"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelError, match="damaged"):
        load_tables(tmp_path)


def test_missing_tables_and_other_formats_are_refused(tmp_path):
    with pytest.raises(ModelError, match="missing"):
        load_tables(tmp_path)
    (tmp_path / "grammar").mkdir()
    (tmp_path / "grammar" / "grammar.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="format version 99"):
        load_tables(tmp_path)


def test_a_category_listed_twice_is_refused():
    with pytest.raises(InputError, match="twice"):
        build_tables(["S/S", "S[X]/S[X]"], None)

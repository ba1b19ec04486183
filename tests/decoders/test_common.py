"""The decoders' shared tables, each against a plain way to the same answer."""

import math
import random
from collections import defaultdict

import numpy as np
import pytest
from numba import njit

from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.common.agenda import clear_agenda, new_agenda, pop, push
from ccgparse.decoders.common.arc_costs import arc_bounds
from ccgparse.decoders.common.lattice import UNITS_PER_NAT, UNREACHABLE, cheapest_fit
from ccgparse.decoders.common.rule_index import LEFT, NO_RULE, RIGHT, can_combine, first_rule, index_rules
from ccgparse.grammar.tables import build_tables
from ccgparse.text.batch import from_tokens
from tests.decoders.astar.test_arcs import arc_score, random_arcs, with_arcs
from tests.decoders.astar.test_optimality import LEXICON, SEEN
from tests.decoders.toy_grammar import make_beam

TABLES = build_tables(LEXICON, SEEN)
# Python cannot call a kernel's parts.
call = njit(lambda function, *arguments: function(*arguments))


def test_the_agenda_gives_the_lowest_priority_and_then_the_lowest_number():
    generator, agenda, waiting = random.Random(0), new_agenda(5000), {}
    call(clear_agenda, agenda)
    for step in range(1, 5000):
        number, priority = generator.randint(0, step), generator.randint(-5, 50)
        call(push, agenda, priority, number)
        waiting[number] = min(priority, waiting.get(number, priority))
        if step % 8 == 0:
            _, first = min((priority, number) for number, priority in waiting.items())
            assert call(pop, agenda) == first
            del waiting[first]


@njit
def look_up_every_pair(grammar):
    states = grammar.states
    found = np.zeros((len(states), len(states), 3), np.int64)
    for left in range(len(states)):
        for right in range(len(states)):
            first, second = states[left]["left_class"], states[right]["right_class"]
            found[left, right, 0] = first_rule(grammar, left, right)
            found[left, right, 1] = can_combine(grammar, LEFT, first, second)
            found[left, right, 2] = can_combine(grammar, RIGHT, second, first)
    return found


@pytest.mark.slow
def test_the_index_leads_to_each_pair_of_states_rules_in_order():
    fields = ["result", "kind", "head_is_left", "template", "pays_penalty", "bias"]
    expected, grammar = defaultdict(list), index_rules(TABLES)
    for rule in TABLES.rules:
        expected[rule["left"], rule["right"]].append(rule[fields].item())
    found = look_up_every_pair(grammar)
    assert (found[:, :, 1:] == (found[:, :, :1] != NO_RULE)).all()
    firsts, listed = np.column_stack([found[:, :, 0], grammar.states["first_unary"]]), defaultdict(list)
    for pair in zip(*firsts.nonzero(), strict=True):
        rule = firsts[pair]
        while rule != NO_RULE:
            listed[pair].append(grammar.rules[rule][fields].item())
            rule = grammar.rules[rule]["next"]
    assert listed == expected


@pytest.mark.parametrize("seed", range(3))
def test_the_bounds_are_the_cheapest_tags_and_arcs_that_are_left_open(seed):
    generator, n_words, decoder = random.Random(seed), 9, AStarDecoder(TABLES)
    words = [
        {0: 1} | {tag: generator.uniform(0.01, 1) for tag in generator.sample(range(1, len(LEXICON)), size)}
        for size in range(n_words)
    ]
    (arcs,) = random_arcs([n_words], seed)
    scores = with_arcs(make_beam([word.items() for word in words]), [arcs])
    decoder.decode(from_tokens([["w"] * n_words]), scores)
    lattice = decoder.space.lattice

    for context, bits in enumerate(np.unpackbits(TABLES.contexts, axis=1, bitorder="little")):
        for position, word in enumerate(words, 1):
            costs = [-math.log(p) * UNITS_PER_NAT for tag, p in word.items() if bits[tag]]
            expected = min(costs, default=UNREACHABLE)
            assert call(cheapest_fit, lattice, position, context) == pytest.approx(expected, abs=2)

    def least(word, heads):
        best = math.log(max(arcs[word].values()))
        return min(best - arc_score(arcs, word, head) for head in heads) * UNITS_PER_NAT

    for start in range(1, n_words - 1):
        for end in range(start + 1, n_words):
            later = range(end, n_words)
            as_left = least(end, [start])
            as_left += sum(least(word, [*range(start + 1), *range(end, word)]) for word in later[1:])
            as_right = sum(least(word, [*range(start), *range(end, word)]) for word in later)
            found = call(arc_bounds, lattice, start + 1, end + 1)
            assert found == pytest.approx((as_left, as_right), abs=20)

"""Dependencies of derivations that follow other tools' conventions."""

from ccgparse.derivations.extraction import dependencies_of
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.derivation import Derivation


def leaf(category):
    return Derivation.leaf(parse_category(category), "w", "XX")


def node(category, *children, head_is_left=True):
    children = tuple(leaf(child) if isinstance(child, str) else child for child in children)
    return Derivation.node(parse_category(category), children, head_is_left)


def links(tree):
    return [link[:3] for link in dependencies_of(tree)]


def test_a_conjunct_written_as_a_modifier():
    subject = node("NP", "NP", node(r"NP\NP", ",", node(r"NP\NP", node(r"NP\NP", "conj", "NP"), ",")))
    assert links(node("S[dcl]", subject, r"S[dcl]\NP")) == [(5, 1, 0), (5, 1, 3)]


def test_head_flags_are_not_trusted():
    assert links(node("S[dcl]", node("NP[nb]", "NP[nb]/N", "N"), r"S[dcl]\NP")) == [(0, 1, 1), (2, 1, 1)]


def test_backward_crossed_composition_is_not_taken_for_forward():
    is_not = node(r"(S[dcl]\NP)/(S[adj]\NP)", r"(S[dcl]\NP)/(S[adj]\NP)", r"(S\NP)\(S\NP)")
    assert links(node(r"S[dcl]\NP", is_not, r"S[adj]\NP")) == [(0, 2, 2), (1, 2, 0)]


def test_a_type_change_that_the_grammar_lacks():
    modifier = node(r"N\N", r"S[dcl]\NP")
    assert links(node("N", "N", modifier)) == [(1, 1, 0)]


def test_an_unknown_binary_rule_keeps_its_head_child():
    subject = node("NP", "NP", node("NP", "NP[nb]/N", "N"), head_is_left=False)
    assert links(node("S[dcl]", subject, r"S[dcl]\NP")) == [(1, 1, 2), (3, 1, 2)]


def test_a_conjunction_absorbed_as_in_ccgbank():
    noun = node("N", "N/N", node("N", "conj", "N"))
    assert links(noun) == [(0, 1, 2)]


def test_a_single_word_and_a_very_deep_tree():
    assert links(leaf("N/N")) == []
    tree = leaf("N")
    for _ in range(3000):
        tree = node("N", "N/N", tree)
    assert links(tree) == [(word, 1, 3000) for word in range(3000)]

import pickle
import random

import pytest

from ccgparse.base.errors import InputError
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.rules import Rule, combine, unary_results


@pytest.mark.parametrize(
    "text", ["N", ",", "NP[nb]/N", r"((S\NP)\(S\NP))/NP", r"S[dcl]\NP[conj]", "NP[conj]"]
)
def test_a_category_is_written_as_it_was_read(text):
    category = parse_category(text)
    assert str(category) == text
    assert pickle.loads(pickle.dumps(category)) is category


def test_other_spellings_give_the_same_category():
    assert parse_category(r"(S[dcl]\NP/NP)") is parse_category(r"(S[dcl]\NP)/NP")
    assert parse_category("S[X]/S[X]") is parse_category("S/S")


@pytest.mark.parametrize("text", ["", "N/", "(N", "N)", "S[dcl", "N N", "[conj]", "(" * 5000])
def test_malformed_categories_are_refused(text):
    with pytest.raises(InputError):
        parse_category(text)


def test_random_text_is_a_category_or_is_refused():
    chance, read = random.Random(1), 0
    for _ in range(3000):
        text = "".join(
            chance.choices(["S", "NP", "(", ")", "/", "\\", "[dcl]", "[conj]"], k=chance.randint(1, 7))
        )
        try:
            category = parse_category(text)
        except InputError:
            continue
        read += 1
        assert parse_category(category.text) is category
    assert read > 100


@pytest.mark.parametrize(
    ("left", "right", "rule", "result", "head_is_left"),
    [
        ("NP[nb]/N", "N", Rule.FORWARD_APPLICATION, "NP", False),
        (r"(S[dcl]\NP)/NP", "NP", Rule.FORWARD_APPLICATION, r"S[dcl]\NP", True),
        (r"(S[b]\NP)/(S[b]\NP)", r"S[b]\NP", Rule.FORWARD_APPLICATION, r"S[b]\NP", True),
        ("NP", r"S[dcl]\NP", Rule.BACKWARD_APPLICATION, "S[dcl]", False),
        (r"S[dcl]\NP[thr]", r"(S\NP)\(S\NP)", Rule.BACKWARD_APPLICATION, r"S[dcl]\NP[thr]", True),
        (r"S/(S\NP)", r"(S[dcl]\NP)/NP", Rule.FORWARD_COMPOSITION, "S[dcl]/NP", False),
        (r"S[dcl]\S[dcl]", r"S\S", Rule.BACKWARD_COMPOSITION, r"S[dcl]\S[dcl]", True),
        (r"(S[b]\NP)/NP", r"(S\NP)\(S\NP)", Rule.BACKWARD_CROSSED_COMPOSITION, r"(S[b]\NP)/NP", True),
        (
            r"(S[dcl]\NP)/(S[b]\NP)",
            r"((S[b]\NP)/PP)/NP",
            Rule.GENERALISED_FORWARD_COMPOSITION,
            r"((S[dcl]\NP)/PP)/NP",
            True,
        ),
        (
            r"((S[b]\NP)/PP)/NP",
            r"(S\NP)\(S\NP)",
            Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION,
            r"((S[b]\NP)/PP)/NP",
            True,
        ),
        (r"(S[b]\NP)/NP", r"((S\NP)\(S\NP))/NP", Rule.BACKWARD_CROSSED_SUBSTITUTION, r"(S[b]\NP)/NP", True),
        (r"((S[b]\NP)/PP)/NP", r"(S\NP)\(((S\NP)/PP)/NP)", Rule.BACKWARD_APPLICATION, r"S[b]\NP", True),
        ("conj", "NP", Rule.CONJUNCTION, "NP[conj]", False),
        ("NP", "NP[conj]", Rule.COORDINATION, "NP", True),
        ("conj", "PP", Rule.UNLIKE_CONJUNCTION, r"S[adj]\NP[conj]", False),
        ("S[dcl]", ".", Rule.RIGHT_PUNCTUATION, "S[dcl]", True),
        ("LQU", "N", Rule.LEFT_PUNCTUATION, "N", False),
        ("NP", ",", Rule.RIGHT_PUNCTUATION_CHANGE, "S/S", True),
        (",", "NP", Rule.LEFT_PUNCTUATION_CHANGE, r"(S\NP)\(S\NP)", False),
    ],
)
def test_each_binary_rule(left, right, rule, result, head_is_left):
    assert (rule, parse_category(result), head_is_left) in combine(
        parse_category(left), parse_category(right)
    )


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (r"(S[dcl]\NP)/(S[b]\NP)", r"S[ng]\NP"),
        ("NP[nb]/N", r"NP\NP"),
        ("NP", "NP"),
        ("S[dcl]", "S[q][conj]"),
        ("NP[conj]", r"S[dcl]\NP"),
    ],
)
def test_pairs_that_do_not_combine(left, right):
    assert combine(parse_category(left), parse_category(right)) == ()


@pytest.mark.parametrize(
    ("old", "rule", "new"),
    [
        ("N", Rule.TYPE_CHANGE, "NP"),
        (r"S[pss]\NP", Rule.TYPE_CHANGE, r"NP\NP"),
        ("NP", Rule.FORWARD_RAISING, r"S/(S\NP)"),
        ("PP", Rule.BACKWARD_RAISING, r"(S\NP)\((S\NP)/PP)"),
    ],
)
def test_unary_rules(old, rule, new):
    assert (rule, parse_category(new), True) in unary_results(parse_category(old))

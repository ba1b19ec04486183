import pytest

from ccgparse import Relation


def described(parser, text):
    (sentence,) = parser.parse(text, fields=["words", "predicates"])
    return {
        " ".join(filter(None, [one.modal, "not" * one.negated, one.lemma])): {
            argument.preposition or argument.role: text[slice(*argument.offsets)]
            for argument in one.arguments
        }
        for one in sentence.predicates
    }


@pytest.mark.parametrize(
    ("text", "verb", "arguments"),
    [
        (
            "Ada was given a book by Tom.",
            "give",
            {"subject": "Tom", "indirect_object": "Ada", "object": "a book"},
        ),
        ("She persuaded him to give up smoking.", "give up", {"subject": "him", "object": "smoking"}),
        (
            "The house that Jack built might not fall down.",
            "build",
            {"subject": "Jack", "object": "The house"},
        ),
        (
            "The house that Jack built might not fall down.",
            "might not fall down",
            {"subject": "The house that Jack built"},
        ),
        ("The firm has plans to change the name.", "change", {"object": "the name"}),
        ("He said that she relies on luck.", "say", {"subject": "He", "clausal": "that she relies on luck"}),
        ("He said that she relies on luck.", "rely", {"subject": "she", "on": "luck"}),
        ("Tom bought and cooked the beans.", "buy", {"subject": "Tom", "object": "the beans"}),
    ],
)
def test_who_did_what_to_whom(parser, text, verb, arguments):
    assert described(parser, text)[verb] == arguments


def test_relations_are_those_of_grs_as_objects(parser):
    text = "Owls hunt mice."
    (sentence,) = parser.parse(text, fields=["relations"])
    assert set(sentence.relations) == {
        Relation("ncsubj", 1, 0, None, None),
        Relation("dobj", 1, 2, None, None),
    }
    assert "(ncsubj hunt_2 Owls_1 _)" in parser.render(text, format="grs")


def test_a_tree_knows_its_head_word_and_characters(parser):
    text = "The old owl hunts mice"
    (sentence,) = parser.parse(text)
    subject = sentence.tree.children[0]
    assert (sentence.tree.head_word, subject.head_word, text[slice(*subject.offsets)]) == (
        "hunts",
        "owl",
        "The old owl",
    )

import re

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
        ("The firm has plans to change the name.", "change", {"subject": "The firm", "object": "the name"}),
        ("He said that she relies on luck.", "say", {"subject": "He", "clausal": "that she relies on luck"}),
        ("He said that she relies on luck.", "rely", {"subject": "she", "on": "luck"}),
        ("Tom bought and cooked the beans.", "buy", {"subject": "Tom", "object": "the beans"}),
        ("After feeding the goats, Ada slept.", "feed", {"subject": "Ada", "object": "the goats"}),
        ("Smiling broadly, the cook bowed.", "smile", {"subject": "the cook"}),
        ("They accused the pilot of lying.", "lie", {"subject": "the pilot"}),
        ("The crew took an hour to load the ship.", "load", {"subject": "The crew", "object": "the ship"}),
        ("What did the porter say?", "say", {"subject": "the porter", "object": "What"}),
        ("She used a knife to cut the rope.", "cut", {"subject": "She", "object": "the rope"}),
        ("We ran in order to catch the bus.", "catch", {"subject": "We", "object": "the bus"}),
        ("They warned that there will be floods.", "will be", {"object": "floods"}),
        ("He threw the letters away.", "throw away", {"subject": "He", "object": "the letters"}),
        ("She has to sell the farm.", "have to sell", {"subject": "She", "object": "the farm"}),
        ("It is hard to tell the twins apart.", "tell apart", {"object": "the twins"}),
    ],
)
def test_who_did_what_to_whom(parser, text, verb, arguments):
    assert described(parser, text)[verb] == arguments


def predicate(parser, text, lemma):
    (sentence,) = parser.parse(text, fields=["predicates"])
    (found,) = (one for one in sentence.predicates if one.lemma == lemma)
    return found


STANCES = {
    "asserted": """She left. She will leave. She is going to leave. She managed to leave. He regrets that
        she left. Does he know that she left? She was not only tired, she left. She left, didn't she? He
        cried because she left. Did you see the woman who left? She did not fail to leave. Guests who left
        did not pay. He asked why she left. She left, and he agreed. When she left, he complained.""",
    "asserted no": """She never left. She didnt leave. Nobody left. No guest left. She failed to leave. She
        did not manage to leave. She almost left. He paid without leaving. She stayed instead of leaving.
        She was not able to leave. Neither Tom nor Ada left. She no longer leaves early. Not one guest has
        left. She has yet to leave.""",
    "possible": """She may leave. She probably left. She plans to leave. He called before she left. Nobody
        wants to leave. He did not say that she left. He fantasised that she left. She may manage to leave.
        Not every guest left. He said that she plans to leave. That Tom left is unlikely.
        That the mayor left the town is unlikely. That he left is unlikely. Not all the guests left.
        The mayor left the town, or so police believe.""",
    "conditional": "If she leaves, he stays. If he stays, she leaves. Anyone who leaves is fined.",
    "questioned": "Did she leave? He asked whether she left. Who left? She left?",
    "commanded": "Leave the room. He told her to leave.",
    "commanded no": "Do not leave.",
    "reported": "He said that she left. She allegedly left. He said that she managed to leave.",
    "reported no": "He said that she did not leave. She denied leaving.",
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (text, expected)
        for expected, texts in STANCES.items()
        for text in re.findall(r"\w.*?[.?]", " ".join(texts.split()))
    ],
)
def test_whether_it_happened(parser, text, expected):
    found = predicate(parser, text, "leave")
    assert found.stance + " no" * found.negated == expected
    assert found.source is None or found.stance == "reported"


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("According to two doctors, she left.", "two doctors"),
        ("“She left,” the porter said.", "the porter"),
        ("Tom says that Ada claims that she left.", "Ada"),
        ("The guests, the porter said, will leave at noon.", "the porter"),
        ("She is believed by the porter to have left.", "the porter"),
        ("She reportedly left.", None),
        ("The guests have left, the porter has said.", "the porter"),
        ("“She left,” the porter told us.", "the porter"),
        ("The mayor left the town, police have said.", "police"),
        ("The mayor, it is alleged, left the town.", None),
        ("There, it is said, she left her husband.", None),
        ("She left the firm, the porter said, adding that she had paid.", "the porter"),
        ("“She left early.”", None),
    ],
)
def test_who_says_so(parser, text, source):
    found = predicate(parser, text, "leave")
    assert found.stance == "reported"
    assert (found.source and text[slice(*found.source.offsets)]) == source


def test_a_speakers_name_may_hold_brackets(parser):
    text = "The guests have left, the Hotel Board (HB) has said."
    assert predicate(parser, text, "leave").stance == "reported"


@pytest.mark.parametrize(
    ("text", "lemma", "modifiers"),
    [
        ("Oil rose 4% on Monday.", "rise", [("amount", None, "4%"), ("time", "on", "Monday")]),
        ("He sang quietly in Oslo.", "sing", [("manner", None, "quietly"), ("place", "in", "Oslo")]),
        ("The storm struck Friday.", "strike", [("time", None, "Friday")]),
        ("We stayed because of the rain.", "stay", [("cause", "because of", "the rain")]),
        ("We ran in order to catch the bus.", "run", [("purpose", "in order", "to catch the bus")]),
        ("We ate after the guests left.", "eat", [("time", "after", "the guests left")]),
        ("This is the town where we met.", "meet", [("place", None, "the town")]),
    ],
)
def test_when_where_how_and_why(parser, text, lemma, modifiers):
    found = predicate(parser, text, lemma)
    assert [(m.kind, m.preposition, text[slice(*m.offsets)]) for m in found.modifiers] == modifiers
    assert text[slice(*found.offsets)] == parser.parse(text)[0].words[found.verb]


@pytest.mark.parametrize(
    ("text", "lemma", "clause"),
    [
        ("She wants to sing, dance and act.", "want", "to sing, dance and act"),
        ("The guests, he said, will leave.", "say", "The guests, he said, will leave"),
    ],
)
def test_a_clause_is_listed_once_and_whole(parser, text, lemma, clause):
    arguments = predicate(parser, text, lemma).arguments
    assert [text[slice(*a.offsets)] for a in arguments if a.role == "clausal"] == [clause]


def test_a_sentence_has_its_text(parser):
    text = "Owls hunt. Mice  (small ones) don't,\nas a rule."
    for fields in None, ["text"]:
        assert [s.text for s in parser.parse(text, fields=fields)] == [
            text[:10],
            text[11:].replace("\n", " "),
        ]
    assert parser.parse(tokens=[["Owls", "hunt", "."]])[0].text == "Owls hunt ."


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

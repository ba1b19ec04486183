import copy
import json
import pickle
from xml.etree import ElementTree

import pytest

from ccgparse import Constraints, InputError, Parser, Sentence

AMBIGUOUS = "Ada saw the man with the telescope."
CROSSING = {"spans": [[0, 2], [1, 3]]}


def test_the_usual_tree_is_the_json_tree_and_draws_as_the_svg_format(parser, varied_sentences):
    sentences = [
        "“Owls <hunt> & fly,” she said.",
        "Owls hunt mice.",
        "owls " * 249 + "hunt",
        *varied_sentences[:5],
    ]
    request = {"sentences": sentences, "constraints": [None, CROSSING, *[None] * 6]}
    usual, nested = parser.parse(**request), parser.parse(**request, fields=["tree"])
    assert usual[1].tree.rule == "fragments"
    for text, constraints, sentence, other in zip(
        sentences, request["constraints"], usual, nested, strict=True
    ):
        assert sentence.tree == other.tree
        assert sentence.tree.words == sentence.words
        assert [leaf.category for leaf in sentence.tree.leaves()] == sentence.categories
        assert sentence._repr_svg_() == parser.render(
            sentences=[text], constraints=[constraints], format="svg"
        )


def test_every_subtree_knows_its_words_and_draws_itself(parser):
    (sentence,) = parser.parse(AMBIGUOUS)
    assert next(sentence.tree.walk()).category == sentence.root
    for tree in sentence.tree.walk():
        assert tree.words == sentence.words[tree.start : tree.end]
        assert ElementTree.fromstring(tree._repr_svg_())[0].text.endswith(" ".join(tree.words))


def test_results_without_a_tree(parser):
    empty, too_long = parser.parse(sentences=["", "a " * 251])
    (bare,) = parser.parse("Owls hunt.", fields=["words"])
    assert (empty.tree, too_long.tree) == (None, None)
    assert [sentence._repr_svg_() for sentence in (empty, too_long, bare)] == [None] * 3
    with pytest.raises(AttributeError, match="fields"):
        _ = bare.tree


def test_alternatives_are_whole_results_that_survive_pickling(parser):
    (sentence,) = pickle.loads(pickle.dumps(parser.parse(AMBIGUOUS, nbest=3)))
    (best,) = parser.parse(AMBIGUOUS)
    parses = [sentence, *sentence.alternatives]
    assert (sentence.tree, best.alternatives) == (best.tree, [])
    assert len({parse.tree for parse in parses}) == len({tuple(parse.dependencies) for parse in parses}) == 3
    record = parser.render(AMBIGUOUS, nbest=3, format="json")
    assert sentence.to_dict() == json.loads(record)
    assert {sentence} == {Sentence(record.encode())}
    (nested,) = parser.parse(AMBIGUOUS, nbest=3, fields=["tree"])
    assert [parse.tree for parse in parses] == [parse.tree for parse in (nested, *nested.alternatives)]


def test_multitags(parser):
    (sentence,) = parser.parse(AMBIGUOUS, fields=["words", "multitags"])
    assert len(sentence.multitags) == len(sentence.words)
    for tags in sentence.multitags:
        assert 0 < tags[-1].probability <= tags[0].probability <= sum(tag.probability for tag in tags) < 1.01


def test_roots_and_beam_reach_the_search(parser):
    sentences = ["Owls hunt mice.", AMBIGUOUS]
    assert {sentence.root for sentence in parser.parse(sentences=sentences, roots=["NP"])} <= {"NP", None}
    scores = [{"tag_scores": [{"NP": 0}, {"S[dcl]\\NP": -0.1, "NP\\NP": -1}]}]
    request = {"tokens": [["we", "hunt"]], "constraints": scores, "fields": ["root"]}
    assert parser.parse(**request)[0].root == "S[dcl]"
    assert parser.parse(**request, roots=["NP"])[0].root == "NP"
    counts = [len(parser.parse(AMBIGUOUS, nbest=50, beam=beam)[0].alternatives) for beam in (0.9, 1e-9)]
    assert counts[0] < counts[1]


def test_a_monstrous_word_keeps_its_place_among_constrained_sentences(parser):
    sentences = ["Owls hunt.", "x" * 5000, "Owls hunt mice."]
    results = parser.parse(sentences=sentences, nbest=2, constraints=[None, None, CROSSING])
    assert [result.status for result in results] == ["parsed", "too_long", "fragments"]
    assert parser.parse("x" * 5000, nbest=2)[0].to_dict()["alternatives"] == []


@pytest.mark.slow
def test_workers_keep_each_constraint_with_its_sentence(parser, shipped_model, varied_sentences):
    sentences = varied_sentences * 2
    constraints = [Constraints(**CROSSING) if i % 7 == 0 else None for i in range(len(sentences))]
    with Parser.load(shipped_model.path, device="cpu", workers=1) as with_workers:
        results = with_workers.parse(sentences=iter(sentences), constraints=iter(constraints))
        with pytest.raises(InputError, match=r"constraints\[599\]: spans: \[0, 200\]"):
            with_workers.parse(sentences=sentences, constraints=[*constraints[:-1], {"spans": [[0, 200]]}])
    assert results == parser.parse(sentences=sentences, constraints=constraints)
    assert {result.status for result in results[::7]} == {"fragments"}
    assert results[1:7] == parser.parse(sentences=sentences[1:7])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"nbest": 0}, "nbest must be"),
        ({"roots": "NP"}, "roots must be a list"),
        ({"roots": ["PP/PP"]}, "not one of this model's roots"),
        ({"constraints": CROSSING}, "must be a list"),
        ({"constraints": []}, "ends after 0 entries"),
        ({"constraints": [None, None]}, "more entries than the 1 sentences"),
        ({"constraints": [{"span": []}]}, r"constraints\[0\]: unknown key 'span'"),
        ({"fields": ["words", "alternatives"]}, "unknown field"),
    ],
)
def test_bad_options_are_named(parser, keywords, message):
    with pytest.raises(InputError, match=message):
        parser.parse(sentences=["Owls hunt."], **keywords)


def test_a_misspelt_keyword_is_refused(parser):
    with pytest.raises(TypeError, match="n_best"):
        parser.parse("Owls hunt.", n_best=2)


def test_the_longest_sentence_can_be_pickled_and_copied_with_its_tree(parser):
    (sentence,) = parser.parse(tokens=[["very"] * 247 + ["old", "owls", "hunt"]])
    tree = sentence.tree
    for twin in pickle.loads(pickle.dumps(sentence)), copy.deepcopy(sentence):
        assert twin == sentence and twin.tree.end == tree.end == 250
    assert pickle.loads(pickle.dumps(tree)).end == copy.deepcopy(tree).end == 250

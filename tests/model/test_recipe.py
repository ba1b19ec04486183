from importlib import import_module
from random import Random

import numpy as np
import pytest

from ccgparse.training.teacher.annotations import Annotation, write_annotations
from models.en.recipe import labelled, treebanks, weighting
from models.en.recipe.entity_scores import spans_of
from models.en.recipe.rare_constructions import kinds_of
from models.en.recipe.shards import Shard
from models.en.recipe.styles import Styles
from models.en.recipe.tree_edits import annotation_of, words_of


def tree(text):
    """From word/POS/head/relation, with heads from 0, and an entity tag if there is one."""
    words, pos, heads, relations, entities = zip(
        *((*w.split("/"), "O")[:5] for w in text.split()), strict=True
    )
    return Annotation(words, pos, tuple(map(int, heads)), relations, entities)


PLAIN = tree("Owls/NNS/1/nsubj hunt/VBP/1/ROOT mice/NNS/1/dobj ././1/punct")
TOUGH = tree("Nets/NNS/1/nsubj are/VBP/1/ROOT easy/JJ/1/acomp to/TO/4/aux mend/VB/2/xcomp ././1/punct")


def shard_of(*trees):
    return Shard.of(labelled.converted(trees, Random(0)))


def test_leaving_words_out_keeps_the_tree_and_the_entities_whole():
    whole = tree("The/DT/2/det/B-ORG Owl/NNP/2/compound/I-ORG Trust/NNP/3/nsubj/I-ORG met/VBD/3/ROOT")
    assert annotation_of(words_of(whole)) == whole
    assert annotation_of(words_of(whole)[1:3]) == tree("Owl/NNP/1/compound/B-ORG Trust/NNP/1/ROOT/I-ORG")


def test_a_split_word_keeps_its_entity_and_its_place_in_the_derivation(monkeypatch):
    monkeypatch.setattr(labelled, "SPLIT_HYPHEN_SHARE", 1)
    hyphenated = tree("Jean-Luc/NNP/1/nsubj/B-PERSON sang/VBD/1/ROOT")
    (sentence,) = shard_of(hyphenated).table.sentences()
    assert sentence.words == ("Jean", "-", "Luc", "sang")
    assert sentence.categories == ("N/N", ":", "N", r"S[dcl]\NP")
    assert (sentence.pos, sentence.arcs) == ((None, "HYPH", None, "VBD"), (0, 1, 2, 3))
    assert spans_of(sentence.entities) == {("PERSON", 0, 3)}


def test_a_tree_that_mistakes_a_verb_teaches_only_the_treebanks_tags():
    kept, _ = treebanks._retagged(PLAIN, ("NNPS", "VBP", "NNS", "."))
    assert (kept.pos[0], kept.categories[1]) == ("NNPS", r"(S[dcl]\NP)/NP")
    dropped, derivation = treebanks._retagged(PLAIN, ("NNS", "NN", "NNS", "."))
    assert (dropped.pos[1], set(dropped.categories), derivation) == ("NN", {None}, None)


def test_styles_make_sentences_of_the_kinds_that_they_name():
    made = {" ".join(new.words): new for _, new in Styles([PLAIN] * 40).sentences()}
    assert kinds_of(made["Hunt mice ."].derivation()) == {"imperative"}


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("report last", "Owls/NNS/1/nsubj fly/VBP/4/ccomp ,/,/4/punct he/PRP/4/nsubj said/VBD/4/ROOT"),
        ("joined modals", "We/PRP/4/nsubj can/MD/4/aux and/CC/4/cc will/MD/4/aux row/VB/4/ROOT"),
        ("floating quantifier", "We/PRP/3/nsubj have/VBP/3/aux all/DT/3/dep left/VBN/3/ROOT"),
        (
            "verb that shares no object",
            "We/PRP/1/nsubj sat/VBD/1/ROOT and/CC/1/cc ate/VBD/1/conj figs/NNS/3/dobj",
        ),
        ("two verbs in -s", "It/PRP/1/nsubj hums/VBZ/1/ROOT and/CC/1/cc ticks/VBZ/1/conj"),
        ("two names before a noun", "Leeds/NNP/3/nmod and/CC/0/cc Wales/NNP/0/conj winger/NN/3/ROOT"),
        (
            "verb joined after a clause",
            "He/PRP/1/nsubj said/VBD/1/ROOT we/PRP/3/nsubj won/VBD/1/ccomp but/CC/1/cc lied/VBD/1/conj",
        ),
        ("two titles", "cook/NN/4/nmod and/CC/0/cc mate/NN/0/conj Ada/NNP/4/compound Lee/NNP/4/ROOT"),
    ],
)
def test_rare_constructions_are_recognised(kind, text):
    assert kinds_of(tree(text).derivation()) == {kind}


@pytest.mark.parametrize("script", ["__main__", "breaks", "intransitives", "large", "lemmas"])
def test_each_script_can_be_imported(script):
    assert import_module(f"models.en.recipe.{script}").main


def test_only_sentences_of_rare_kinds_are_copied():
    noun_like = tree("Water/VB/0/ROOT mice/NNS/0/dobj")
    verb_like = tree("Mend/VB/0/ROOT water/NN/0/dobj")
    table = weighting.weighted([shard_of(PLAIN, noun_like), shard_of(verb_like, TOUGH)])
    assert np.bincount(table.listed).tolist() == [1, weighting.NOUN_LIKE_COPIES, 1, weighting.MOST_COPIES]


@pytest.mark.parametrize("first", [range(0), range(1, 2)], ids=["at once", "resumed"])
def test_shards_hold_each_sentence_once_and_none_that_is_held_out(tmp_path, monkeypatch, first):
    monkeypatch.setattr(labelled, "SHARD_SENTENCES", 8)
    monkeypatch.setattr(labelled, "HELD_OUT_EVERY", 4)
    trees = [PLAIN._replace(words=("Owls", "hunt", f"mice{'x' * number}", ".")) for number in range(30)]
    write_annotations(trees, path := tmp_path / "owls.tsv.xz")
    labelled.convert_source(path, tmp_path, first)
    shards = map(Shard.load, labelled.convert_source(path, tmp_path, range(9)))
    kept = [tree.words[2] for tree in trees if not labelled.is_held_out(tree.words)]
    assert [sentence.words[2] for shard in shards for sentence in shard.table.sentences()] == kept
    assert 16 < len(kept) < len(trees)

"""Training a UD scorer."""

import os
import shutil
from itertools import product

import numpy as np
import pytest
import torch

from ccgparse.base.errors import InputError
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.model.folder import ModelFolder
from ccgparse.taggers import load_tagger
from ccgparse.text.batch import bounds_of
from ccgparse.training.ud.examples import Examples, parsed_examples
from ccgparse.training.ud.head_loss import head_loss
from ccgparse.training.ud.labels import allowed_combinations, choose_labels
from ccgparse.training.ud.network import UdNetwork
from ccgparse.training.ud.trainer import UdSettings, train_ud, words_of
from ccgparse.treebank.conllu import ConlluSentence, ConlluWord
from ccgparse.ud.scorer import Sizes, UdScorer

SIZES = Sizes(32, 1, 32, 32)


def sentence(*rows):
    words = [
        ConlluWord(str(number), form, upos=upos, head=head, relation=relation)
        for number, (form, upos, head, relation) in enumerate(rows, 1)
    ]
    return ConlluSentence(words, None, False)


def treebank(object_relation="obj"):
    nouns = "owls", "farmers", "mice", "geese"
    return [
        sentence(
            ("The", "DET", 2, "det"),
            (subject, "NOUN", 3, "nsubj"),
            (verb, "VERB", 0, "root"),
            (thing, "NOUN", 3, object_relation),
            (".", "PUNCT", 3, "punct"),
        )
        for subject, verb, thing in product(nouns, ("saw", "fed", "chased"), nouns)
    ]


@pytest.fixture(scope="module")
def tagger(shipped_model):
    return load_tagger(shipped_model)


@pytest.fixture
def folder(shipped_model, tmp_path):
    return ModelFolder.open(
        shutil.copytree(shipped_model.path.absolute(), tmp_path / "m", copy_function=os.symlink)
    )


def test_the_compiled_loss_of_heads_has_the_plain_ones_gradients(shipped_model, tagger):
    sentences = [*treebank()[:3], sentence(("Hello", None, None, None), ("!", "PUNCT", 1, "punct"))]
    labels = choose_labels(sentences, shipped_model, None)
    batch = Examples.joined(parsed_examples(sentences, shipped_model, tagger, labels))
    assert (batch.right == NONE).tolist() == [False] * 15 + [True, False]
    torch.manual_seed(0)
    network = UdNetwork(labels=labels, sizes=SIZES, state_size=batch.states.shape[1])
    network.arc_pairs.data.normal_()
    vectors, firsts = network.encode(words_of(batch)), bounds_of(batch.lengths)[:-1].repeat(batch.lengths)
    words, pairs = np.arange(len(firsts)).repeat(batch.candidate_counts), torch.tensor(batch.pairs).long()
    logits = network.arc_logits(
        vectors, torch.tensor(words), torch.tensor(firsts[words]) + pairs[:, 0], pairs[:, 1:]
    )
    by_word = zip(logits.split(batch.candidate_counts.tolist()), batch.right.tolist(), strict=True)
    plain = -sum(own.log_softmax(0)[right] for own, right in by_word if right != NONE)
    compiled = head_loss(network, vectors, batch.candidates, firsts, batch.right)
    assert compiled.item() == pytest.approx(plain.item(), rel=1e-4)
    inputs = vectors, network.arc_roles.weight, network.arc_pairs, network.additive, network.multiplicative
    for one, other in zip(*(torch.autograd.grad(loss, inputs) for loss in (plain, compiled)), strict=True):
        torch.testing.assert_close(one, other, atol=0.02, rtol=0.01)


def test_a_function_word_gets_no_children_and_a_fixed_phrase_its_own_relations(shipped_model):
    phrase = sentence(("Of", "ADP", 3, "advmod"), ("course", "NOUN", 1, "fixed"), ("go", "VERB", 0, "root"))
    phrase.words[0] = phrase.words[0]._replace(features="ExtPos=ADV")
    plain = sentence(("In", "ADP", 2, "case"), ("Rome", "NOUN", 0, "root"))
    sentences = [*treebank(), *[phrase, plain] * 50]
    labels = choose_labels(sentences, shipped_model, None)
    allowed, number = allowed_combinations(sentences, labels, None), labels.relations.index
    prepositions = [labels.tags.index(("ADP", features)) for features in ("ExtPos=ADV", "")]
    assert allowed["allowed_tags"][number("advmod"), prepositions].tolist() == [1, 0]
    assert not allowed["allowed_children"][number("det"), number("nsubj")]


def test_a_combination_is_ruled_out_only_if_its_absence_is_telling(shipped_model):
    sentences = [*treebank(), sentence(("Oh", "INTJ", 2, "discourse"), ("go", "VERB", 0, "root"))]
    labels = choose_labels(sentences, shipped_model, None)
    allowed, number = allowed_combinations(sentences, labels, None), labels.relations.index
    noun = labels.tags.index(("NOUN", ""))
    assert [allowed["allowed_tags"][number(name), noun] for name in ("obj", "punct", "discourse")] == [
        1,
        0,
        1,
    ]
    assert allowed["allowed_sides"][::2, number("det")].tolist() == [0, 1]
    assert allowed["allowed_children"][[number("root"), number("nsubj")], number("det")].tolist() == [0, 1]
    assert allowed["allowed_siblings"][number("obj"), [number("obj"), number("nsubj")]].tolist() == [0, 1]


@pytest.mark.slow
def test_it_learns_and_a_base_keeps_its_labels(folder, tagger):
    settings, lines = UdSettings(sizes=SIZES, epochs=30, batch_words=60, learning_rate=0.01), []
    too_long = sentence(("owl", "NOUN", 0, "root"), *[("owl", "NOUN", 1, "flat")] * MAX_WORDS)
    train_ud(
        [too_long, *treebank()],
        folder,
        silver=treebank()[:5],
        tagger=tagger,
        settings=settings,
        report=lines.append,
    )
    assert "265 words" in lines[0]
    assert "240 words" in lines[-1]
    base = UdScorer.open(folder)
    train_ud(treebank("dobj"), folder, base=base, tagger=tagger, settings=settings, report=lines.append)
    assert UdScorer.open(folder).labels == base.labels._replace(relations=[*base.labels.relations, "dobj"])
    first, learned, from_base, tuned = (float(lines[i].split()[-1]) for i in (0, 29, 30, 59))
    assert max(learned, tuned) < 0.2 < from_base < first


def test_sentences_with_no_trees_are_refused(folder, tagger):
    with pytest.raises(InputError, match="UD heads and relations"):
        train_ud([sentence(("Owls", "NOUN", None, None))], folder, tagger=tagger)

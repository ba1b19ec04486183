from collections import Counter

import numpy as np
import pytest
import torch

from ccgparse.evaluation.prediction import predict
from ccgparse.experiments.networks import NetworkTagger
from ccgparse.experiments.taggers import ABLATIONS
from ccgparse.experiments.weakening import RELAXATIONS, weakened_tables
from ccgparse.grammar.tables import build_tables
from ccgparse.model.scores import Scores, ShortLists
from ccgparse.model.settings import PAPER_NETWORK
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.text.batch import from_tokens
from ccgparse.training.trainer import train
from tests.training.toy_language import QUICK, TINY, toy_sentences

VERB, OBLIQUE = r"(S[dcl]\NP)/NP", r"(S[dcl]\NP)/PP"
CATEGORIES = ["NP", "N", "PP", "N[num]", "S[b]", "conj", VERB, OBLIQUE, "NP/N"]


@pytest.mark.parametrize(
    ("name", "seen"),
    [
        ("forward-lstm", range(6)),
        ("backward-lstm", range(5, 11)),
        ("bi-rnn", range(11)),
        ("nn", range(2, 9)),
        ("rnn", range(9)),
    ],
)
def test_each_network_sees_only_its_own_context(name, seen):
    torch.manual_seed(0)
    network = ABLATIONS[name](PAPER_NETWORK, word_rows=5, affix_rows=5, categories=3, tags={})
    inputs = torch.randn(11, PAPER_NETWORK.input_size(), requires_grad=True)
    network.encode(inputs, [1] * 11)[5].sum().backward()
    assert inputs.grad.any(dim=1).nonzero().flatten().tolist() == list(seen)


def test_the_ablations_tagger_agrees_with_the_compiled_one(tmp_path):
    folder = train(toy_sentences(200), tmp_path / "m", network=TINY, settings=QUICK, threads=1, report=str)
    batch = from_tokens([sentence.words for sentence in toy_sentences(20, seed=1)])
    ours, compiled = (
        tagger.tag(batch, 0.2, ["pos"]) for tagger in (NetworkTagger(folder, Supertagger), CpuTagger(folder))
    )
    assert ours.categories.numbers.tolist() == compiled.categories.numbers.tolist()
    assert ours.pos.tolist() == compiled.pos.tolist()
    assert ours.categories.scores == pytest.approx(compiled.categories.scores, abs=0.02)


class WordsAreTags:
    def tag(self, batch, beam, labels=()):
        tags = np.array([CATEGORIES.index(word) for word in batch.words(0)], np.int16)
        return Scores.of(ShortLists.certain(tags))


@pytest.mark.parametrize(
    ("sentence", "grammars"),
    [
        (f"NP {VERB} NP", [None, *RELAXATIONS]),
        (f"NP {VERB} NP/N NP", ["{NP, N}", "{NP, PP, N, N[num]}", "All atoms"]),
        (f"NP {VERB} PP", ["{NP, PP}", "{NP, PP, N, N[num]}", "All atoms"]),
        (f"NP {OBLIQUE} NP", ["{NP, PP}", "{NP, PP, N, N[num]}", "All atoms"]),
        (f"NP {OBLIQUE} N[num]", ["{NP, PP, N, N[num]}", "All atoms"]),
        (f"NP {VERB} S[b]", ["All atoms"]),
        (f"NP {VERB} conj", []),
    ],
)
def test_a_weakened_grammar_merges_only_its_atoms(sentence, grammars):
    words, parsed = sentence.split(), []
    for name in (None, *RELAXATIONS):
        tables = (
            weakened_tables(CATEGORIES, Counter(), RELAXATIONS[name])
            if name
            else build_tables(CATEGORIES, None)
        )
        (parse,) = predict([words], WordsAreTags(), tables)
        if parse.status == "parsed":
            parsed.append(name)
            assert {(link.slot, link.argument) for link in parse.links if link.head == 1} == {
                (1, 0),
                (2, len(words) - 1),
            }
    assert parsed == grammars

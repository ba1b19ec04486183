"""The step `ud_tree`, and the scorer's file."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch

from ccgparse.base.errors import ModelError
from ccgparse.decoders import DEFAULT_DECODER, load_decoder
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.derivations.analysis import UD_TREE
from ccgparse.derivations.results import MAX_WORDS, NONE, Status
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import UD_FILE, ModelFolder
from ccgparse.model.scores import STATES
from ccgparse.pipeline.plan import BatchPlan
from ccgparse.pipeline.steps import Steps
from ccgparse.taggers import load_tagger
from ccgparse.taggers.lstm.products import SHORTS
from ccgparse.text.batch import from_tokens
from ccgparse.training.ud.network import UdNetwork, Words
from ccgparse.ud.evidence import EvidenceReader, GivenTrees
from ccgparse.ud.scorer import Labels, Sizes, UdScorer
from ccgparse.ud.search import NEVER, new_chart
from ccgparse.ud.tree_step import TreeFinder
from tests.ud.test_tree_search import is_tree, search

SENTENCES = [
    text.split()
    for text in (
        "Owls hunt mice .",
        "Yes",
        "The farmer who sold us the geese that we fed said he wanted to buy a barn , a mill and a boat .",
        "What did you talk about with the owner of the mill ?",
        "She saw the man with the telescope .",
    )
]


@pytest.fixture(scope="module")
def analyse(shipped_model):
    tables, tagger = load_tables(shipped_model.path), load_tagger(shipped_model)
    decoder, steps = load_decoder(DEFAULT_DECODER, shipped_model, tables), Steps(shipped_model, tables)

    def run(sentences, constraints=None, **options):
        labels = steps.labels([UD_TREE]) | {STATES}
        plan = BatchPlan(from_tokens(sentences), decoder, SearchOptions(**options), constraints, labels)
        return steps.run(plan.run(tagger), [UD_TREE])

    return run


def trees_of(analysis, trees=None):
    rows = list(zip(*(column.tolist() for column in trees or analysis.found[UD_TREE]), strict=True))
    return [rows[start:stop] for start, stop in pairwise(analysis.batch.sentence_bounds)]


def random_scorer(folder):
    """With sizes that all differ, and every combination allowed."""
    relations, tags = (
        ["root", "dep", *"abcdefghijklmnopq"],
        [("X", ""), *(("NOUN", str(i)) for i in range(20))],
    )
    labels = Labels(relations, tags, ["the", "a"], ["7ill"], folder.categories[::2], folder.pos_tags)
    torch.manual_seed(0)
    network = UdNetwork(
        labels=labels, sizes=(sizes := Sizes(64, 2, 32, 96)), state_size=2 * folder.settings.state_size
    )
    network.requires_grad_(False)
    for table in network.features.weight, network.arc_pairs, network.label_pairs:
        table.normal_()
    rows = {"tags": (19, 21), "sides": (3, 19), "children": (19, 19), "siblings": (19, 19)}
    allowed = {f"allowed_{name}": np.ones(shape, np.float32) for name, shape in rows.items()}
    return UdScorer(
        labels, sizes, {name: t.numpy() for name, t in network.state_dict().items()} | allowed
    ), network


def inputs_of(analysis, scorer, network, folder):
    reader = EvidenceReader(scorer.labels, load_tables(folder.path).category_names, folder.pos_tags)
    vectors = network.reduce(torch.from_numpy(analysis.scores.labels[STATES])).numpy()
    return vectors, reader.read(analysis.batch, GivenTrees.of_parses(analysis))


@pytest.mark.parametrize(("levels", "tolerance"), [(SHORTS, 0.02), (None, 0.5)], ids=["16 bits", "fastest"])
def test_the_kernel_chooses_what_the_pytorch_network_scores_best(analyse, shipped_model, levels, tolerance):
    analysis, (scorer, network) = analyse(SENTENCES), random_scorer(shipped_model)
    vectors, evidence = inputs_of(analysis, scorer, network, shipped_model)
    trees, batch, (pairs, bounds) = (
        TreeFinder(scorer, levels).find(vectors, evidence),
        analysis.batch,
        evidence.candidates,
    )
    numbers, firsts = np.arange(batch.n_words), batch.sentence_bounds[:-1].repeat(batch.lengths)
    governors = np.where(evidence.governors == NONE, numbers, evidence.governors)
    encoded = network.encode(
        Words(*map(torch.tensor, (analysis.scores.labels[STATES], evidence.features.T, governors)))
    )
    words, rows = numbers.repeat(np.diff(bounds)), torch.tensor(pairs[:, 1:]).long()
    heads, scores = firsts[words] + pairs[:, 0], np.full((batch.n_words,) * 2, NEVER)
    scores[words, heads] = network.arc_logits(encoded, torch.tensor(words), torch.tensor(heads), rows)
    chosen = np.where(trees.heads == 0, numbers, firsts + trees.heads - 1)
    for start, stop in pairwise(batch.sentence_bounds):
        own, best = scores[start:stop, start:stop].copy(), np.empty(stop - start, np.int64)
        search(own, new_chart(len(own)), best)
        assert is_tree((chosen[start:stop] - start).tolist())
        assert (
            own[range(len(own)), chosen[start:stop] - start].sum()
            > own[range(len(own)), best].sum() - tolerance
        )
    relations, tags = (
        x.numpy() for x in network.label_logits(encoded, torch.tensor(chosen), rows[heads == chosen[words]])
    )
    assert np.array_equal(trees.relations == 0, trees.heads == 0)
    assert (relations[numbers, trees.relations] > relations[:, 1:].max(axis=1) - tolerance / 5)[
        trees.heads > 0
    ].all()
    assert (tags[numbers, trees.tags] > tags.max(axis=1) - tolerance / 5).all()


@pytest.mark.parametrize("kind", ["tags", "sides", "children", "siblings"])
def test_combinations_that_are_ruled_out_are_not_given(analyse, shipped_model, kind):
    analysis, (scorer, network) = analyse(SENTENCES), random_scorer(shipped_model)
    inputs = inputs_of(analysis, scorer, network, shipped_model)

    def combinations():
        found = []
        for tree in trees_of(analysis, TreeFinder(scorer).find(*inputs)):
            for word, (head, relation, tag) in enumerate(tree, 1):
                found += {
                    "tags": [(relation, tag)],
                    "sides": [(2 * (head > word), relation)],
                    "children": [(tree[head - 1][1], relation)],
                    "siblings": [
                        (row[1], relation) for i, row in enumerate(tree, 1) if row[0] == head and i != word
                    ],
                }[kind] * (head > 0)
        return set(found)

    usual = combinations()
    scorer.weights[f"allowed_{kind}"][*zip(*usual, strict=True)] = 0
    assert usual
    assert usual.isdisjoint(combinations())


def test_every_sentence_has_one_tree_that_does_not_depend_on_its_batch(analyse):
    sentences = [[], ["owl"] * (MAX_WORDS + 1), *SENTENCES, ["o" * 5000, "."], [",", ")", "of"] * 83, []]
    analysis = analyse(sentences)
    assert {Status.EMPTY, Status.TOO_LONG, Status.PARSED} <= set(analysis.parses.status.tolist())
    forced = [Constraints(categories=[(word, "PP") for word in range(len(words))]) for words in SENTENCES[2:]]
    broken = analyse(SENTENCES[2:], forced)
    assert set(broken.parses.status.tolist()) == {Status.FRAGMENTS}
    for tree in filter(None, trees_of(analysis) + trees_of(broken)):
        assert is_tree([head - 1 if head else word for word, (head, _, _) in enumerate(tree)])
        assert all((head == 0) == (relation == 0) for head, relation, _ in tree)
    assert trees_of(analysis) == [trees_of(analyse([words]))[0] for words in sentences]
    assert trees_of(analyse([])) == []


def test_a_plain_sentence(analyse, shipped_model):
    labels, (tree,) = UdScorer.open(shipped_model).labels, trees_of(analyse(["The owls hunt mice .".split()]))  # noqa: SIM905
    assert [(head, labels.relations[relation], labels.tags[tag][0]) for head, relation, tag in tree] == [
        (2, "det", "DET"),
        (3, "nsubj", "NOUN"),
        (0, "root", "VERB"),
        (3, "obj", "NOUN"),
        (3, "punct", "PUNCT"),
    ]


@pytest.mark.slow
def test_other_derivations_give_other_trees(analyse):
    trees = trees_of(analyse(SENTENCES[-1:], nbest=10))
    assert {tree[6][0] for tree in trees} >= {2, 4}  # the telescope goes with "saw", and with "man"


@pytest.fixture
def copied(shipped_model, tmp_path):
    return ModelFolder.open(
        shutil.copytree(shipped_model.path.absolute(), tmp_path / "m", copy_function=os.symlink)
    )


def test_a_scorer_is_read_as_it_was_written(copied):
    (written := random_scorer(copied)[0]).write(copied)
    read = UdScorer.open(copied)
    assert (read.labels, read.sizes) == (written.labels, written.sizes)
    assert all(np.allclose(read.weights[name], array, atol=0.02) for name, array in written.weights.items())


def test_a_scorer_that_does_not_fit_is_refused(copied):
    scorer, path = UdScorer.open(copied), copied.path / UD_FILE
    with pytest.raises(ModelError, match="other weights or categories"):
        UdScorer.open(replace(copied, categories=copied.categories[::-1]))
    for damaged in (
        scorer._replace(sizes=Sizes(arc=32)),
        scorer._replace(labels=scorer.labels._replace(words=[*scorer.labels.words, "more"])),
        scorer._replace(labels=scorer.labels._replace(relations=scorer.labels.relations[::-1])),
        scorer._replace(weights=scorer.weights | {"additive": scorer.weights["additive"] * np.nan}),
    ):
        damaged.write(copied)
        with pytest.raises(ModelError, match="is damaged"):
            UdScorer.open(copied)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ModelError, match="cannot be read"):
        UdScorer.open(copied)
    path.unlink()
    with pytest.raises(ModelError, match="gives no Universal Dependencies"):
        UdScorer.open(copied)


@pytest.mark.slow
def test_it_does_not_import_torch():
    code = "import sys, ccgparse.ud.tree_step; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)

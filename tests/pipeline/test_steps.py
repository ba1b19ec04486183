from types import SimpleNamespace

from ccgparse.derivations.analysis import HEADS
from ccgparse.derivations.results import NONE
from ccgparse.grammar.derivation import fold
from ccgparse.pipeline.steps import STEPS, Step, Steps
from tests.formats.samples import every_rule, with_failures


def load_roots(folder, tables):
    return lambda analysis: int((analysis.found[HEADS].governors == NONE).sum())


def test_a_step_runs_only_if_it_is_read_and_after_those_that_it_reads(monkeypatch):
    monkeypatch.setitem(STEPS, "roots", Step(f"{__name__}:load_roots", reads=(HEADS, "pos", "entities")))
    steps, ranked = Steps(SimpleNamespace(labels_and_vectors={"pos"}), None), every_rule().analysis
    assert steps.run(ranked, ["pos"]).found == {}
    assert list(steps.run(ranked, [HEADS]).found) == [HEADS]
    assert steps.run(ranked, ["roots"]).found["roots"] == ranked.batch.n_sentences
    assert (steps.labels([HEADS]), steps.labels(["roots"])) == (set(), {"pos"})


def test_heads_are_those_of_the_trees():
    for given in every_rule(), with_failures():
        batch = given.analysis.batch
        governors = [NONE] * batch.n_words
        for sentence, first in enumerate(batch.sentence_bounds[:-1].tolist()):

            def head_of(tree, heads, first=first, governors=governors):
                if len(heads) == 2:
                    governors[heads[1 - tree.head]] = heads[tree.head]
                return heads[tree.head] if heads else first + tree.start

            for tree in given.parse(sentence).trees:
                fold(tree, head_of)
        assert given.analysis.found[HEADS].governors.tolist() == governors

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from toy_language import INTRANSITIVE, NOUNS, QUICK, TINY, TRANSITIVE, VERBS, best_categories, toy_sentences

from ccgparse.base.errors import ModelError
from ccgparse.model.folder import ModelFolder
from ccgparse.model.settings import VECTOR_WIDTH
from ccgparse.taggers.large.reader import Reading
from ccgparse.training.teacher.store import ReadingStore
from ccgparse.training.trainer import train
from ccgparse.training.tritraining import labelling
from ccgparse.training.tritraining.raw_text import sample_sentences
from ccgparse.training.tritraining.voters import RuleVoter, TeacherVoter
from ccgparse.training.tritraining.votes import Ballot, Vote
from ccgparse.treebank.corpus import Corpus

pytestmark = pytest.mark.slow

GOLD = Corpus(toy_sentences(200), Counter())
PLAIN = ["N", TRANSITIVE, "N"]


class FixedVoter:
    def __init__(self, key, votes, fails_on=None):
        self.key, self.votes, self.fails_on, self.asked = key, votes, fails_on, []

    def vote(self, sentences):
        if self.fails_on in sentences:
            raise KeyboardInterrupt
        self.asked += sentences
        return Ballot([self.votes[words] for words in sentences], Counter())


def label(sentences, voters, work, **options):
    return labelling.label([sentences], GOLD, voters, work, report=lambda _: None, **options).sentences


def test_agreed_sentences_get_their_tags_and_disputed_ones_a_mixture(tmp_path):
    same, disputed, failed = ("owls", "hunt", "mice"), ("voles", "hunt", "cats"), ("hunt", "hunt")
    doubt = [{"N": 0.9, "NP/N": 0.1}, {TRANSITIVE: 0.9, "N": 0.1}, {"N": 1.0}]
    lost = Vote([], [], [{TRANSITIVE: 1.0}] * 2)
    first = FixedVoter("a", {same: Vote(PLAIN, [], doubt), disputed: Vote(PLAIN, [], doubt), failed: lost})
    other = Vote(["NP/N", "N", INTRANSITIVE], ["DT", "NN", "VBZ"], [])
    second = FixedVoter("b", {same: Vote(PLAIN, [], []), disputed: other, failed: Vote([], [], [])})

    found = {s.words: s for s in label([same, disputed, failed], (first, second), tmp_path)}
    assert list(found) == [same, disputed]
    assert (found[same].categories, found[same].soft_targets) == (tuple(PLAIN), None)
    assert (found[disputed].categories, found[disputed].pos) == (tuple(PLAIN), ("DT", "NN", "VBZ"))
    soft = found[disputed].soft_targets
    shares = {soft.categories[i]: p for i, p in zip(soft.ids[0], soft.probabilities[0], strict=True) if p}
    assert shares == pytest.approx({"N": (1 + 0.6 * 0.9) / 2, "NP/N": (0.6 * 0.1 + 0.4) / 2})
    assert [s.words for s in label([same, disputed], (first, second), tmp_path, agreed_only=True)] == [same]


def test_a_stopped_run_redoes_only_unfinished_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "SHARD_SENTENCES", 2)
    sentences = [(noun, "hunt", "mice") for noun in NOUNS]
    votes = dict.fromkeys(sentences, Vote(PLAIN, [], []))
    with pytest.raises(KeyboardInterrupt):
        label(sentences, (FixedVoter("a", votes, fails_on=sentences[3]), FixedVoter("b", votes)), tmp_path)
    voters = FixedVoter("a", votes), FixedVoter("b", votes)
    assert [s.words for s in label(sentences, voters, tmp_path)] == sentences
    assert voters[0].asked == voters[1].asked == sentences[2:]

    next((tmp_path / "votes" / "a").iterdir()).write_bytes(b"spoiled")
    with pytest.raises(ModelError, match="damaged"):
        label(sentences, voters, tmp_path)


class ToyReader:
    """Stands in for the transformer: a fixed vector for each word, and the toy language's true trees."""

    def read(self, sentences):
        return [*map(self.reading, sentences)]

    def reading(self, words):
        vocabulary = ["the", *NOUNS, *VERBS]
        verb = next(i for i, word in enumerate(words) if word in VERBS)
        rows = [
            ("DT", i + 1, "det")
            if word == "the"
            else ("VBP", i, "ROOT")
            if i == verb
            else ("NNS", verb, "nsubj" if i < verb else "dobj")
            for i, word in enumerate(words)
        ]
        vectors = np.random.default_rng(0).normal(size=(len(vocabulary), VECTOR_WIDTH)).astype(np.float16)
        return Reading(*zip(*rows, strict=True), vectors[[vocabulary.index(word) for word in words]])


def test_the_teacher_learns_from_gold_and_meets_the_rules(tmp_path):
    store = ReadingStore(tmp_path / "readings.sqlite")
    store._reader = ToyReader()
    gold = Corpus(toy_sentences(1500), Counter())
    voters = TeacherVoter(store, gold, tmp_path, lambda _: None), RuleVoter(store)
    dev = [sentence for sentence in toy_sentences(60, seed=9) if "the" not in sentence.words]
    summary = labelling.check_agreement(dev, voters, tmp_path)
    store.close()
    assert f"agree on {len(dev)} of {len(dev)} sentences" in summary
    assert "100.0% of the agreed supertags are right" in summary


def test_a_larger_sample_extends_a_smaller_one(tmp_path):
    (path := tmp_path / "raw.txt").write_text("".join(f"Owl {i} hunts. It sings.\n" for i in range(50)))
    everything = sample_sentences(path)
    assert len(everything) == 51
    assert 0 < len(small := sample_sentences(path, 40)) <= 10
    assert everything[: len(small)] == small


def test_the_command_trains_on_what_two_models_agree_on(tmp_path):
    for name, seed in (("one", 1), ("two", 2)):
        train(toy_sentences(400, seed), tmp_path / name, network=TINY, settings=QUICK, report=lambda _: None)
    lines = (" ".join(map("|".join, zip(*s[:3], strict=True))) for s in toy_sentences(300))
    (tmp_path / "gold").write_text("\n".join(lines))
    (tmp_path / "raw").write_text("\n".join(" ".join(s.words) for s in toy_sentences(100, seed=7)))
    arguments = "tritrain raw --gold gold --parsers one two --base one -o out --epochs 1"
    done = subprocess.run(
        [sys.executable, "-m", "ccgparse", *arguments.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "100.0% of the agreed supertags are right" in done.stderr
    assert "shard 1/1: the parsers agree on" in done.stderr
    assert best_categories(ModelFolder.open(tmp_path / "out"), "owls hunt mice") == PLAIN

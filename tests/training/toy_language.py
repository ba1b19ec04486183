"""A language that a tiny tagger learns in a second, though only from context."""

import random
from collections import Counter

from ccgparse.model.scores import ARCS, ENTITIES
from ccgparse.model.settings import NetworkSettings
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.text.batch import from_tokens
from ccgparse.training import trainer
from ccgparse.training.settings import TrainingSettings
from ccgparse.treebank.tagged import TaggedSentence

TRANSITIVE, INTRANSITIVE = r"(S[dcl]\NP)/NP", r"S[dcl]\NP"
NOUNS = ("owls", "mice", "cats", "voles")
VERBS = ("hunt", "watch", "hear")
TINY = NetworkSettings(word_size=8, affix_size=2, shape_size=2, state_size=16, hidden_size=16, arc_size=8)
QUICK = TrainingSettings(epochs=3, batch_words=60, learning_rate=0.02)
RULES = Counter({("NP/N", "N"): 9, (TRANSITIVE, "NP"): 5, ("NP", INTRANSITIVE): 9})


def toy_sentences(count, seed=0):
    chance = random.Random(seed)

    def noun_phrase():
        return [("the", "DT", "NP/N")] * chance.randint(0, 1) + [(chance.choice(NOUNS), "NNS", "N")]

    def sentence():
        after = noun_phrase() * chance.randint(0, 1)
        verb = (chance.choice(VERBS), "VBP", TRANSITIVE if after else INTRANSITIVE)
        return TaggedSentence(*zip(*noun_phrase(), verb, *after, strict=True))

    return [sentence() for _ in range(count)]


SENTENCES = toy_sentences(300)


def train(output, sentences=SENTENCES, **options):
    usual = {"network": TINY, "settings": QUICK, "rule_counts": RULES, "device": "cpu", "threads": 1}
    return trainer.train(sentences, output, **usual | options)


def with_arcs_and_entities(sentence):
    """An object joins its verb, and the verb its subject. Owls are the only entity."""
    verb = sentence.pos.index("VBP")
    arcs = tuple(at if at <= verb else 1 for at in range(len(sentence.words)))
    return sentence._replace(
        arcs=arcs, entities=tuple("B-BIRD" if w == "owls" else "O" for w in sentence.words)
    )


def best_arcs_and_entities(folder, text):
    scores = CpuTagger(folder).tag(from_tokens([text.split()]), labels=[ENTITIES])
    return scores.lists[ARCS].best.tolist(), [folder.entity_tags[tag] for tag in scores.labels[ENTITIES]]


def best_categories(folder, text):
    scores = CpuTagger(folder).tag(from_tokens([text.split()]))
    return [folder.categories[tag] for tag in scores.categories.best]

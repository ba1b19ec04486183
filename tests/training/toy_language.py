"""A language that a tiny tagger learns in a second, though only from context."""

import random

from ccgparse.model.settings import NetworkSettings
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.text.batch import from_tokens
from ccgparse.training.settings import TrainingSettings
from ccgparse.treebank.tagged import TaggedSentence

TRANSITIVE, INTRANSITIVE = r"(S[dcl]\NP)/NP", r"S[dcl]\NP"
NOUNS = ("owls", "mice", "cats", "voles")
VERBS = ("hunt", "watch", "hear")
TINY = NetworkSettings(word_size=8, affix_size=2, shape_size=2, state_size=16, hidden_size=16)
QUICK = TrainingSettings(epochs=3, batch_words=60, learning_rate=0.02)


def toy_sentences(count, seed=0):
    chance = random.Random(seed)

    def noun_phrase():
        return [("the", "DT", "NP/N")] * chance.randint(0, 1) + [(chance.choice(NOUNS), "NNS", "N")]

    def sentence():
        after = noun_phrase() * chance.randint(0, 1)
        verb = (chance.choice(VERBS), "VBP", TRANSITIVE if after else INTRANSITIVE)
        return TaggedSentence(*zip(*noun_phrase(), verb, *after, strict=True))

    return [sentence() for _ in range(count)]


def best_categories(folder, text):
    scores = CpuTagger(folder).tag(from_tokens([text.split()]))
    return [folder.categories[tag] for tag in scores.categories.best]

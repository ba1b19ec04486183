"""From two parsers' votes to training sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ccgparse.training.tritraining.decoding import SupertagParser
from ccgparse.training.tritraining.votes import Opinion, Vote, Words
from ccgparse.treebank.tagged import SoftTargets, TaggedSentence

# A vote with no probabilities weighs less than one with them, so it wins only where the other doubts.
_PLAIN_VOTE_WEIGHT = 2 / 3
_SOFT_TARGETS = 4


@dataclass
class Agreement:
    sentences: int = 0
    words: int = 0
    agreed_sentences: int = 0
    agreed_words: int = 0

    def add(self, words: Words, agreed: bool) -> None:
        self.sentences += 1
        self.words += len(words)
        self.agreed_sentences += agreed
        self.agreed_words += agreed * len(words)

    def __str__(self) -> str:
        sentences, agreed = max(self.sentences, 1), max(self.agreed_sentences, 1)
        return (
            f"the parsers agree on {self.agreed_sentences:,} of {self.sentences:,} sentences "
            f"({self.agreed_sentences / sentences:.1%}), {self.agreed_words:,} of {self.words:,} words; "
            f"mean length {self.agreed_words / agreed:.1f} against {self.words / sentences:.1f}"
        )


def agree(first: Vote, second: Vote) -> bool:
    """Whether both parsers found a full parse, with the same supertags."""
    return bool(first.categories) and first.categories == second.categories


def agreed_sentence(words: Words, first: Vote, second: Vote) -> TaggedSentence:
    return TaggedSentence(words, _pos(words, first, second), tuple(first.categories))


def disputed_sentences(
    disputes: Sequence[tuple[Words, Vote, Vote]], decoder: SupertagParser, categories: Sequence[str]
) -> list[TaggedSentence]:
    """Soft targets for sentences that the parsers tag differently, which are the long and hard ones.

    Half of a word's target is the parsers' pooled opinion, and half its tag in the best parse under the
    pooled opinions. A sentence with no such parse is left out.
    """
    ids = {category: index for index, category in enumerate(categories)}
    pooled = [_pool(len(words), votes) for words, *votes in disputes]
    parses = decoder.decode([words for words, _, _ in disputes], pooled)
    sentences = []
    for (words, first, second), opinions, parse in zip(disputes, pooled, parses, strict=True):
        if not parse:
            continue
        tags = np.zeros((len(words), _SOFT_TARGETS), np.int16)
        shares = np.zeros((len(words), _SOFT_TARGETS), np.float32)
        for word, (opinion, chosen) in enumerate(zip(opinions, parse, strict=True)):
            known = Counter({ids[category]: p for category, p in opinion.items() if category in ids})
            known[ids[chosen]] += 1
            for place, (tag, share) in enumerate(known.most_common(_SOFT_TARGETS)):
                tags[word, place], shares[word, place] = tag, share
        soft = SoftTargets(categories, tags, shares / shares.sum(axis=1, keepdims=True))
        sentences.append(TaggedSentence(words, _pos(words, first, second), tuple(parse), soft))
    return sentences


def _pool(length: int, votes: Sequence[Vote]) -> list[Opinion]:
    weighted = [
        (1.0, vote.opinions) if vote.opinions else (_PLAIN_VOTE_WEIGHT, [{c: 1.0} for c in vote.categories])
        for vote in votes
        if vote.opinions or vote.categories
    ]
    total = sum(weight for weight, _ in weighted)
    pooled: list[Opinion] = [{} for _ in range(length)]
    for weight, opinions in weighted:
        for word, opinion in zip(pooled, opinions, strict=True):
            for category, probability in opinion.items():
                word[category] = word.get(category, 0) + probability * weight / total
    return pooled


def _pos(words: Words, first: Vote, second: Vote) -> tuple[str | None, ...]:
    return tuple(first.pos or second.pos or [None] * len(words))

"""Helpers for the search's tests: sentences written as `word|category`, and beams made from them."""

import math

import numpy as np

from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.derivations.results import dependencies, derivations
from ccgparse.grammar.tables import build_tables
from ccgparse.model.scores import Scores, ShortLists
from ccgparse.text.batch import from_tokens

_ABBREVIATIONS = {
    "DET": "NP[nb]/N",
    "IV": r"S[dcl]\NP",
    "TV": r"(S[dcl]\NP)/NP",
    "OF": r"(NP\NP)/NP",
    "ADV": r"(S\NP)\(S\NP)",
    "POSS": r"(NP[nb]/N)\NP",
    "WHO": r"(NP\NP)/(S[dcl]\NP)",
}


def read_tagged(text):
    """Words and categories. A word with no `|` is its own category, as punctuation is."""
    pairs = [token.split("|") for token in text.split()]
    return [pair[0] for pair in pairs], [_ABBREVIATIONS.get(pair[-1], pair[-1]) for pair in pairs]


def make_beam(words):
    """A beam from one list of (tag, probability) for each word."""
    entries = [entry for word in words for entry in sorted(word, key=lambda entry: -entry[1])]
    categories = ShortLists(
        np.array([tag for tag, _ in entries], np.int16),
        np.array([math.log(probability) for _, probability in entries], np.float32),
        np.cumsum([0, *map(len, words)], dtype=np.int32),
    )
    return Scores.of(categories)


class Parsed:
    """One sentence, parsed from the given categories in a grammar of those alone."""

    def __init__(self, text, rule_counts=None, **options):
        self.words, self.categories = read_tagged(text)
        lexicon = list(dict.fromkeys(self.categories))
        self.tables = build_tables(lexicon, rule_counts)
        scores = make_beam([[(lexicon.index(category), 1.0)] for category in self.categories])
        self.parses = AStarDecoder(self.tables, **options).decode(from_tokens([self.words]), scores).parses
        self.status = self.parses.status[0]
        self.trees = derivations(self.parses, 0, self.tables.category_names, self.words)
        self.dependencies = dependencies(self.parses, 0)

    def links(self, head):
        """The word's dependencies as `slot:argument`, with a star on the long-range ones."""
        return " ".join(
            f"{link.slot}:{self.words[link.argument]}{'*' * link.long_range}"
            for link in self.dependencies
            if self.words[link.head] == head
        )

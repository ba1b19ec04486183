"""Parses from given categories, so that tests of what is written do not depend on a model."""

from collections import Counter

import numpy as np

from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.derivations.analysis import GRAPH, HEADS, PREDICATES, RELATIONS, UD, UD_TREE, Analysis
from ccgparse.derivations.heads import find_heads
from ccgparse.formats import FORMATS
from ccgparse.formats.sentences import parses_of
from ccgparse.formats.writer import Legend
from ccgparse.grammar.tables import build_tables
from ccgparse.model.scores import Scores, ShortLists
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.semantics.graph.building import GraphBuilder
from ccgparse.semantics.predicates.step import PredicateFinder
from ccgparse.semantics.relations.step import find_relations
from ccgparse.text.batch import from_tokens
from ccgparse.text.lemmas import Lemmatiser
from ccgparse.ud.graph import Enhancer
from tests.recorded.plain_trees import LABELS, UD_LEGEND, plain_trees

_ABBREVIATIONS = {
    "DET": "NP[nb]/N",
    "IV": r"S[dcl]\NP",
    "TV": r"(S[dcl]\NP)/NP",
    "ADV": r"(S\NP)\(S\NP)",
    "OF": r"(NP\NP)/NP",
    "IN": r"((S\NP)\(S\NP))/NP",
    "BY": r"((S\NP)\(S\NP))/(S[ng]\NP)",
    "WILL": r"(S[dcl]\NP)/(S[b]\NP)",
    "WAS": r"(S[dcl]\NP)/(S[pss]\NP)",
    "TO": r"(S[to]\NP)/(S[b]\NP)",
}
_GAVE = r"((S\NP)/NP)/NP"
# The rules that the grammar allows only where it has seen them.
_SEEN_RULES = Counter(
    [
        (_GAVE, _ABBREVIATIONS["ADV"]),
        (_ABBREVIATIONS["WILL"], _GAVE),
        (r"(S\NP)/NP", rf"({_ABBREVIATIONS['ADV']})/NP"),
        (rf"({_ABBREVIATIONS['ADV']})/(S\NP)", r"(S\NP)/NP"),
        ("S/S", ","),
        (",", "NP"),
        ("conj", "NP"),
    ]
)
_POS_TAGS = ["NNS", "IN", "RP", "PRP$"]
_LEMMATISER = Lemmatiser(exceptions={}, suffixes={"NNS": {"s": [(1, "")]}}, known={}, usual={})
_LEXICON = Lexicon(lemmas={}, classes=[], places={}, genders={})


def analysed(legend, *arrays):
    """With every step."""
    analysis = Analysis(*arrays, found := {})
    found[HEADS] = find_heads(analysis)
    found[GRAPH] = GraphBuilder(legend.category_names, legend.pos_tags)(analysis)
    found[RELATIONS] = find_relations(analysis)
    found[PREDICATES] = PredicateFinder(legend.pos_tags, legend.entities, legend.lemmatiser)(analysis)
    found[UD_TREE] = plain_trees(analysis)
    found[UD] = Enhancer(LABELS.relations, LABELS.tags, legend.category_names)(analysis)
    return analysis


class Given:
    """Sentences of `word|category` or `word|category|POS`. A bare word is an NP, or its own category."""

    def __init__(self, *sentences, words=None):
        rows = [[_row(*token.split("|")) for token in sentence.split()] for sentence in sentences]
        _, categories, pos = zip(*(row for sentence in rows for row in sentence), strict=True)
        lexicon = sorted(set(categories))
        tables = build_tables(lexicon, _SEEN_RULES)
        self.legend = Legend(tables.category_names, _POS_TAGS, _LEMMATISER, lexicon=_LEXICON, ud=UD_LEGEND)
        batch = from_tokens(words or [[row[0] for row in sentence] for sentence in rows])
        scores = Scores.of(
            ShortLists.certain(np.array([lexicon.index(category) for category in categories], np.int16)),
            pos=np.array([_POS_TAGS.index(tag) for tag in pos], np.uint8),
        )
        self.analysis = analysed(
            self.legend, batch, scores, AStarDecoder(tables).decode(batch, scores).parses
        )

    def parse(self, sentence=0):
        return [*parses_of(self.legend, self.analysis)][sentence]

    def records(self, format):
        return FORMATS[format].writer(self.legend)(self.analysis)

    def document(self, format):
        return FORMATS[format].document(self.records(format)).decode()


def _row(word, category=None, pos="NNS"):
    category = category or (word if word in ",.:;" else "conj" if word == "and" else "NP")
    return word, _ABBREVIATIONS.get(category, category), pos

"""The papers' tables, measured: each is a share for every row and column."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ccgparse.evaluation.analysis import Link
from ccgparse.evaluation.dependencies import LENGTH_BANDS, band_of
from ccgparse.evaluation.supertags import LONG_RANGE, right_by_class, usages_of
from ccgparse.experiments.parsers import Parsers, System
from ccgparse.experiments.shares import (
    Share,
    dependency_shares,
    is_perfect,
    right_categories,
    sentences_where,
    share_of,
)
from ccgparse.experiments.taggers import TRI_TRAINED, VOTERS
from ccgparse.experiments.treebank import Treebank
from ccgparse.experiments.weakening import RELAXATIONS
from ccgparse.treebank.corpus import Split

Rows = dict[str, dict[str, Share]]

LSTM, COMBINED, TRI = "LSTM", "LSTM + dependencies", "LSTM + tri-training"
LONG = f"{LONG_RANGE} or more"
TAGGERS = {"Maxent": "maxent", "NN": "nn", "RNN": "rnn", LSTM: "lstm", TRI: TRI_TRAINED}
PARSERS = {
    "C&C-style": System("maxent", "log-linear"),
    "C&C-style + RNN": System("rnn", "log-linear"),
    "EasyCCG-style": System("nn"),
    "Dependencies": System("lstm", "dependencies"),
    LSTM: System("lstm"),
    COMBINED: System("lstm", "combined"),
    TRI: System(TRI_TRAINED),
    f"{TRI} + dependencies": System(TRI_TRAINED, "combined"),
}
_ARCHITECTURES = {
    "Bidirectional RNNs": "bi-rnn",
    "Forward LSTM only": "forward-lstm",
    "Backward LSTM only": "backward-lstm",
    "Bidirectional LSTMs": "lstm",
}
_MOST_WORDS_FOR_WEAK_GRAMMARS = 40
# Each relation's categories, and the slot of the word that they attach to.
_RELATIONS = {
    "Relative clause": (r"\(NP\\NP\)/\(S\[dcl\][/\\]NP\)", 1),
    "Adnominal PP": (re.escape(r"(NP\NP)/NP"), 1),
    "Adverbial PP": (re.escape(r"((S\NP)\(S\NP))/NP"), 2),
    "Adverb": (re.escape(r"(S\NP)\(S\NP)"), 2),
}


class Table(NamedTuple):
    title: str
    rows: Rows


class Comparisons:
    """With no raw text, whatever needs the tri-trained tagger is left out."""

    def __init__(self, treebank: Treebank, parsers: Parsers, has_raw_text: bool) -> None:
        self._treebank, self._parsers, self._has_raw_text = treebank, parsers, has_raw_text
        self._taggers = {name: own for name, own in TAGGERS.items() if has_raw_text or own != TRI_TRAINED}
        self._systems = {name: own for name, own in PARSERS.items() if own.tagger in self._taggers.values()}

    def tables(self) -> dict[str, Table]:
        return {
            "taggers": Table("Table 1: supertagging accuracy", self._tagging()),
            "parsers": Table("Table 2: labelled dependencies on the test data", self._parsing()),
            "architectures": Table(
                "Table 5: supertagging accuracy on the development data", self._ablations()
            ),
            "word_classes": Table("Table 6: development accuracy by class of word", self._word_classes()),
            "grammars": Table(
                "Table 7: development F1 when atoms unify, on sentences of at most "
                f"{_MOST_WORDS_FOR_WEAK_GRAMMARS} words",
                self._grammars(),
            ),
            "relations": Table(
                "Table 8: development F1 by relation, where both parsers have every supertag right",
                self._relations(),
            ),
            "lengths": Table("Figure 3: development F1 by the length of the dependency", self._lengths()),
            "attachment": Table("Section 8.4: development F1 by way of attaching", self._attachment()),
            "bottleneck": Table("Section 8.4: development parses by their supertags", self._bottleneck()),
            "agreement": Table("Section 5: development data on which the voters agree", self._agreement()),
            "trainers": Table(
                "The slides: the C&C-style parser's trainers, on the test data", self._trainers()
            ),
        }

    def _tagging(self) -> Rows:
        return {
            name: {"Dev": self._accuracy(tagger, "dev"), "Test": self._accuracy(tagger, "test")}
            for name, tagger in self._taggers.items()
        }

    def _parsing(self) -> Rows:
        return {name: self._dependencies(system, "test") for name, system in self._systems.items()}

    def _ablations(self) -> Rows:
        return {name: {"Accuracy": self._accuracy(tagger, "dev")} for name, tagger in _ARCHITECTURES.items()}

    def _word_classes(self) -> Rows:
        golds, usages = self._treebank.golds("dev"), usages_of(self._treebank.training.sentences)
        rows: Rows = {}
        for name in filter(self._taggers.__contains__, ("NN", LSTM, TRI)):
            by_class = right_by_class(golds, self._parsers.tags(self._taggers[name], "dev"), usages)
            for word_class, counts in by_class.items():
                rows.setdefault(word_class.capitalize(), {})[name] = share_of(counts)
        return rows

    def _grammars(self) -> Rows:
        limit = _MOST_WORDS_FOR_WEAK_GRAMMARS
        is_short = np.array([len(words) <= limit for words in self._treebank.words("dev")])
        systems = self._among(LSTM, TRI, COMBINED)
        rows = {"None": systems} | {
            atoms: {name: own._replace(relaxation=atoms, max_words=limit) for name, own in systems.items()}
            for atoms in RELAXATIONS
        }
        return {row: {name: self._f1(s)[is_short] for name, s in own.items()} for row, own in rows.items()}

    def _relations(self) -> Rows:
        systems = self._among(LSTM, COMBINED)
        is_right = np.all(
            [is_perfect(self._categories(system, "dev")) for system in systems.values()], axis=0
        )

        def row(categories: str, slot: int) -> dict[str, Share]:
            def counts(link: Link) -> bool:
                return link.slot == slot and bool(re.fullmatch(categories, link.category))

            return {name: self._f1(system, counts)[is_right] for name, system in systems.items()}

        return {name: row(*relation) for name, relation in _RELATIONS.items()}

    def _lengths(self) -> Rows:
        def row(counts: Callable[[Link], bool]) -> dict[str, Share]:
            systems = self._among("C&C-style", LSTM, COMBINED, TRI)
            return {name: self._f1(system, counts) for name, system in systems.items()}

        def band(shortest: int) -> dict[str, Share]:
            return row(lambda link: band_of(link) == shortest)

        bands = {name: band(shortest) for shortest, name in LENGTH_BANDS.items()}
        return bands | {LONG: row(lambda link: link.length >= LONG_RANGE)}

    def _attachment(self) -> Rows:
        searches = {"Attach low": "astar", "Attach high": "attach-high", "Oracle": "oracle"}
        return {name: {"F1": self._f1(System("lstm", search))} for name, search in searches.items()}

    def _bottleneck(self) -> Rows:
        f1, is_right = self._f1(PARSERS[LSTM]), is_perfect(self._categories(PARSERS[LSTM], "dev"))
        return {
            name: {"Sentences": sentences_where(flags), "F1": f1 * flags[:, None]}
            for name, flags in (("All right", is_right), ("Some wrong", ~is_right))
        }

    def _agreement(self) -> Rows:
        if not self._has_raw_text:
            return {}
        pairs = zip(*(self._parsers.parses(System(voter), "dev") for voter in VOTERS), strict=True)
        agree = np.array(
            [a.status == b.status == "parsed" and a.categories == b.categories for a, b in pairs]
        )
        return {
            "Sentences": {"Share": sentences_where(agree)},
            "Their supertags that are right": {"Share": self._categories(System(VOTERS[0]), "dev")[agree]},
            "The LSTM on them": {"Share": self._accuracy("lstm", "dev")[agree]},
        }

    def _trainers(self) -> Rows:
        systems = {name: System("maxent", name.lower()) for name in ("Log-linear", "Perceptron")}
        return {
            name: self._dependencies(system, "test") | {"Categories": self._categories(system, "test")}
            for name, system in systems.items()
        }

    def _among(self, *names: str) -> Mapping[str, System]:
        return {name: self._systems[name] for name in names if name in self._systems}

    def _accuracy(self, tagger: str, split: Split) -> Share:
        chosen = [[best for (best, _), *_ in own.candidates] for own in self._parsers.tags(tagger, split)]
        return right_categories(self._treebank.golds(split), chosen)

    def _categories(self, system: System, split: Split) -> Share:
        chosen = [parse.categories for parse in self._parsers.parses(system, split)]
        return right_categories(self._treebank.golds(split), chosen)

    def _dependencies(self, system: System, split: Split) -> dict[str, Share]:
        return dependency_shares(self._treebank.golds(split), self._parsers.parses(system, split))

    def _f1(self, system: System, counts: Callable[[Link], bool] = bool) -> Share:
        return dependency_shares(self._treebank.golds("dev"), self._parsers.parses(system, "dev"), counts)[
            "F1"
        ]

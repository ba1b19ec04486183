"""The experiment's parsers, and what they and the taggers make of the held-out data."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from ccgparse.decoders import DEFAULT_DECODER, Decoder
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.decoders.forests.decoder import ChartDecoder
from ccgparse.decoders.forests.model import ParseModel
from ccgparse.evaluation.analysis import Link, Prediction, comparable
from ccgparse.evaluation.prediction import predict
from ccgparse.experiments.folder import ExperimentFolder
from ccgparse.experiments.parse_models import ParseModels
from ccgparse.experiments.taggers import Taggers
from ccgparse.experiments.treebank import Treebank
from ccgparse.experiments.weakening import RELAXATIONS, weakened_tables
from ccgparse.grammar.tables import Tables
from ccgparse.text.batch import from_tokens
from ccgparse.training.parse_model.oracle import OracleDecoder
from ccgparse.treebank.corpus import Split

_TAGGING_BEAM = 0.5  # only the best tag is kept


class System(NamedTuple):
    """`search` is the default decoder, "attach-high", "oracle", "combined" or the name of a parse model."""

    tagger: str
    search: str = DEFAULT_DECODER
    relaxation: str | None = None  # one of `RELAXATIONS`
    max_words: int | None = None  # longer sentences are left unparsed


class Parsers:
    def __init__(
        self, folder: ExperimentFolder, treebank: Treebank, taggers: Taggers, models: ParseModels
    ) -> None:
        self._folder, self._treebank, self._taggers, self._models = folder, treebank, taggers, models
        self._weakened: Callable[[tuple[str, ...], str], Tables] = cache(self._weaken)

    def tags(self, name: str, split: Split) -> list[Prediction]:
        """A tagger's first choices, as the only candidates of sentences that have no parse."""

        def work() -> dict[str, Any]:
            folder, tagger, _, _ = self._taggers[name]
            batch = from_tokens(self._treebank.words(split))
            scores = tagger.tag(batch, _TAGGING_BEAM)
            best = iter([comparable(folder.categories[tag]) for tag in scores.categories.best])
            return {"sentences": [[next(best) for _ in range(length)] for length in batch.lengths]}

        rows = self._folder.step(f"{split}/{name}.tags", work)["sentences"]
        return [Prediction("", None, [], frozenset(), [[(tag, 0.0)] for tag in row]) for row in rows]

    def parses(self, system: System, split: Split) -> list[Prediction]:
        """A prediction, without candidates, for each sentence."""

        def work() -> dict[str, Any]:
            limit = system.max_words
            sentences = [w if limit is None or len(w) <= limit else [] for w in self._treebank.words(split)]
            tables = self._tables(system)
            decoder = self._decoder(system, tables, split)
            found = predict(sentences, self._taggers[system.tagger].tagger, tables, decoder)
            return {"sentences": [[p.status, p.root, p.categories, sorted(p.links)] for p in found]}

        name = ".".join("-".join(re.findall(r"\w+", str(part))) for part in system if part)
        return [
            Prediction(status, root, categories, frozenset(Link(*link) for link in links), [])
            for status, root, categories, links in self._folder.step(f"{split}/{name}", work)["sentences"]
        ]

    def _tables(self, system: System) -> Tables:
        trained = self._taggers[system.tagger]
        if system.relaxation is None:
            return trained.tables
        return self._weakened(tuple(trained.folder.categories), system.relaxation)

    def _weaken(self, categories: tuple[str, ...], relaxation: str) -> Tables:
        return weakened_tables(categories, self._treebank.training.rule_counts, RELAXATIONS[relaxation])

    def _decoder(self, system: System, tables: Tables, split: Split) -> Decoder:
        if system.search == DEFAULT_DECODER:
            return AStarDecoder(tables)
        if system.search == "attach-high":
            return ChartDecoder(tables, attach_high=True)
        if system.search == "oracle":
            return OracleDecoder(tables, self._treebank.golds(split))
        return ChartDecoder(tables, self._model(system), self._taggers[system.tagger].folder.pos_tags)

    def _model(self, system: System) -> ParseModel:
        if system.search == "combined":
            return self._models.combined_with(system.tagger)
        model = self._models.trained(system.search)
        return replace(model, tagger_weight=0.0) if system.search == "dependencies" else model

"""The experiment's supertaggers, each trained when it is first needed."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ccgparse.experiments import networks
from ccgparse.experiments.folder import ExperimentFolder
from ccgparse.experiments.settings import ExperimentSettings
from ccgparse.experiments.treebank import Treebank
from ccgparse.experiments.tritraining import SearchVoter, agreed_sentences, raw_sentences
from ccgparse.grammar.tables import Tables, load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.settings import PAPER_NETWORK
from ccgparse.taggers import Tagger, load_tagger
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.training.maxent.trainer import train_maxent
from ccgparse.training.settings import PAPER_TRAINING, TrainingSettings
from ccgparse.training.trainer import train
from ccgparse.training.vectors import WordVectors, read_vectors
from ccgparse.treebank.corpus import read_corpus
from ccgparse.treebank.tagged import TaggedSentence

ABLATIONS: dict[str, type[Supertagger]] = {
    "nn": networks.WindowNetwork,
    "rnn": networks.WindowRnn,
    "bi-rnn": networks.BidirectionalRnn,
    "forward-lstm": networks.ForwardLstm,
    "backward-lstm": networks.BackwardLstm,
}
TRI_TRAINED = "tri-trained"
VOTERS = ("maxent", "bi-rnn")  # neither is the LSTM that learns from them


class TrainedTagger(NamedTuple):
    folder: ModelFolder
    tagger: Tagger
    tables: Tables
    record: dict[str, Any]  # of its training step


class Taggers:
    """By name: "maxent", "lstm", one of `ABLATIONS`, or `TRI_TRAINED` if there is raw text.

    Every network has the same features, vectors and schedule.
    """

    def __init__(self, folder: ExperimentFolder, treebank: Treebank, settings: ExperimentSettings) -> None:
        self._folder, self._treebank, self._settings = folder, treebank, settings
        self._loaded: dict[str, TrainedTagger] = {}

    def __getitem__(self, name: str) -> TrainedTagger:
        if name not in self._loaded:
            path = self._folder.path / "models" / name
            record = self._folder.step(f"train/{name}", lambda: self._train(name, path))
            path.with_suffix(".checkpoint").unlink(missing_ok=True)
            model = ModelFolder.open(path)
            tagger = (
                networks.NetworkTagger(model, ABLATIONS[name]) if name in ABLATIONS else load_tagger(model)
            )
            self._loaded[name] = TrainedTagger(model, tagger, load_tables(path), record)
        return self._loaded[name]

    def _train(self, name: str, path: Path) -> dict[str, Any]:
        gold, rules = self._treebank.training
        if name == "maxent":
            report = self._folder.report
            model = train_maxent(gold, path, rule_counts=rules, dev=self._dev, overwrite=True, report=report)
            return {"words": model.training["words"]}
        if name != TRI_TRAINED:
            return self._train_network(name, path, gold, self._settings.epochs)
        first, second = (SearchVoter(voter, *self[voter][:3]) for voter in VOTERS)
        raw = raw_sentences(self._settings, self._treebank)
        silver = agreed_sentences(raw, first, second, self._folder)
        sentences = gold * self._settings.gold_copies + silver
        record = self._train_network(name, path, sentences, self._settings.tritraining_epochs)
        return record | {
            "raw_words": sum(map(len, raw)),
            "agreed_words": sum(len(sentence.words) for sentence in silver),
        }

    def _train_network(
        self, name: str, path: Path, sentences: Sequence[TaggedSentence], epochs: int
    ) -> dict[str, Any]:
        model = train(
            sentences,
            path,
            dev=self._dev,
            rule_counts=self._treebank.training.rule_counts,
            network=PAPER_NETWORK,
            architecture=ABLATIONS.get(name, Supertagger),
            settings=TrainingSettings(
                epochs=epochs, input_dropout=PAPER_TRAINING.input_dropout, dropout=PAPER_TRAINING.dropout
            ),
            vectors=self._vectors,
            resume=True,
            overwrite=True,
            device=self._settings.device,
            threads=self._settings.threads,
            report=self._folder.report,
        )
        return {"words": model.training["words"], "best_epoch": model.training["epoch"]}

    @cached_property
    def _dev(self) -> list[TaggedSentence]:
        return read_corpus(self._treebank.paths["dev"], "dev").sentences

    @cached_property
    def _vectors(self) -> WordVectors | None:
        return read_vectors(self._settings.vectors) if self._settings.vectors else None

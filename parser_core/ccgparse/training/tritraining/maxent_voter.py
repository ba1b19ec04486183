"""A C&C-style parser as a voter: the maximum-entropy tagger, CKY and a parse model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from ccgparse.base.writing import written_aside
from ccgparse.decoders.forests.model import save_parse_model
from ccgparse.evaluation.gold import read_gold
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import MANIFEST, ModelFolder
from ccgparse.taggers.maxent.tagger import load_maxent
from ccgparse.training.maxent.trainer import train_maxent
from ccgparse.training.parse_model.settings import ParseTrainingSettings
from ccgparse.training.parse_model.trainer import train_parse_model
from ccgparse.training.tritraining.voters import ModelVoter
from ccgparse.training.tritraining.votes import Ballot, Words, digest
from ccgparse.treebank.corpus import Corpus


class MaxentVoter:
    """Learns from `gold` when it first votes, and keeps the model folder in `work`.

    `paths` are the files that `gold` came from. They give the dependencies of its sentences.
    """

    def __init__(
        self, gold: Corpus, paths: Sequence[Path], work: Path, report: Callable[[str], None]
    ) -> None:
        self._gold, self._paths, self._report = gold, paths, report
        tagged = [(sentence.words, sentence.pos, sentence.categories) for sentence in gold.sentences]
        self.key = "maxent-" + digest(tagged, sorted(gold.rule_counts.items()))
        self._path = work / self.key

    def vote(self, sentences: Sequence[Words]) -> Ballot:
        return self._voter.vote(sentences)

    @cached_property
    def _voter(self) -> ModelVoter:
        if not (self._path / MANIFEST).exists():
            with written_aside(self._path, last=MANIFEST) as aside:
                self._train(aside)
        return ModelVoter(ModelFolder.open(self._path))

    def _train(self, path: Path) -> None:
        def report(line: str) -> None:
            self._report(f"maxent: {line}")

        sentences, rules = self._gold
        folder = train_maxent(sentences, path, rule_counts=rules, name=self.key, report=report)
        # The files also hold any sentences that were set aside for development.
        kept = {sentence.words for sentence in sentences}
        golds = [gold for gold in read_gold(self._paths, "train") if gold.links and tuple(gold.words) in kept]
        if not golds:
            report("the gold data has no derivations to train a parse model on, so supertag scores decide")
            return
        settings = ParseTrainingSettings(decoder="cky")
        tagger, tables = load_maxent(folder), load_tables(path)
        save_parse_model(train_parse_model(golds, tagger, tables, folder.pos_tags, settings, report), path)

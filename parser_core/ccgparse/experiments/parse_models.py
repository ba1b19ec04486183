"""The experiment's parse models, each trained when it is first needed."""

import random
from pathlib import Path
from typing import Any

from ccgparse.base.errors import ModelError
from ccgparse.decoders.forests.model import ParseModel, load_parse_model, parse_model_path, save_parse_model
from ccgparse.experiments.folder import ExperimentFolder
from ccgparse.experiments.isolated import TrainingOrder, train_isolated
from ccgparse.experiments.taggers import Taggers
from ccgparse.experiments.treebank import Treebank
from ccgparse.training.parse_model.settings import ParseTrainingSettings
from ccgparse.training.parse_model.tuning import tune_tagger_weight

# Each model's tagger, whose beams give the charts that it learns from, and its settings.
RECIPES = {
    "log-linear": ("maxent", ParseTrainingSettings(decoder="cky", trainer="log-linear")),
    "perceptron": ("maxent", ParseTrainingSettings(decoder="cky", trainer="perceptron")),
    "dependencies": ("lstm", ParseTrainingSettings(decoder="combined", trainer="log-linear")),
}


class ParseModels:
    """`sentences` is the size of the sample of the training data that they all learn from."""

    def __init__(
        self, folder: ExperimentFolder, treebank: Treebank, taggers: Taggers, sentences: int | None
    ) -> None:
        self._folder, self._treebank, self._taggers, self._sentences = folder, treebank, taggers, sentences

    def record(self, name: str) -> dict[str, Any]:
        """How one of `RECIPES` was trained, and at what cost."""
        tagger, settings = RECIPES[name]

        def work() -> dict[str, Any]:
            golds = self._treebank.golds("train")
            if self._sentences is not None and self._sentences < len(golds):
                golds = random.Random(0).sample(golds, self._sentences)
            return train_isolated(
                TrainingOrder(golds, self._taggers[tagger].folder.path, settings, self._path(name))
            )

        return self._folder.step(f"train/{name}", work)

    def trained(self, name: str) -> ParseModel:
        self.record(name)
        return _load(self._path(name), RECIPES[name][1].decoder)

    def combined_with(self, tagger_name: str) -> ParseModel:
        """The dependency model, with that tagger's weight tuned on the development data."""
        folder, tagger, tables, _ = self._taggers[tagger_name]

        def work() -> dict[str, Any]:
            model, golds = self.trained("dependencies"), self._treebank.golds("dev")
            model = tune_tagger_weight(model, golds, tagger, tables, folder.pos_tags, self._folder.report)
            save_parse_model(model, folder.path)
            return {"tagger_weight": model.tagger_weight}

        self._folder.step(f"tune/{tagger_name}", work)
        return _load(folder.path, "combined")

    def _path(self, name: str) -> Path:
        return self._folder.path / "models" / name


def _load(path: Path, decoder: str) -> ParseModel:
    model = load_parse_model(path, decoder)
    if model is None:
        raise ModelError(f"{parse_model_path(path, decoder)} is missing, though steps/ records it")
    return model

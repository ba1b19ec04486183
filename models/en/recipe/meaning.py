"""Learns a model's lexicon of meanings."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from ccgparse.english.function_words import PRONOUNS
from ccgparse.model.folder import ModelFolder
from ccgparse.training.meaning.answers import Answers, ClauseAnswers, read_layers
from ccgparse.training.meaning.learning import learn_lexicon
from ccgparse.training.meaning.wordnet import licence_of, read_wordnet
from ccgparse.training.teacher.annotations import read_annotations
from ccgparse.treebank.meaning_bank import read_structures
from models.en.recipe.after_training import WORDNET
from models.en.recipe.teacher import labelled_file

_SOURCES_OF_NAMES = ("wikipedia", "wikinews", "sums", "everyday")


def add_meanings(data: Path, work: Path, model: Path) -> None:
    structures: list[Answers] = [*map(ClauseAnswers, read_structures(data / "meaning" / "pmb-train.clf.xz"))]
    seen = {answers.text for answers in structures}
    layers = [
        answers for answers in read_layers(data / "meaning" / "pmb-layers.tsv.xz") if answers.text not in seen
    ]
    known = replace(read_wordnet(WORDNET), genders=genders(data, work))
    learn_lexicon(known, [*structures, *layers], ModelFolder.open(model)).save(model)
    (model / "WORDNET-LICENSE").write_text(licence_of(WORDNET))


def genders(data: Path, work: Path) -> dict[str, str]:
    """By the pronouns that follow a first name, in sentences that name only one person."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for source in _SOURCES_OF_NAMES:
        for words, _, _, _, entities in read_annotations(labelled_file(source, data, work)):
            if entities and entities.count("B-PERSON") == 1:
                name, *rest = (word.lower() for word in words[entities.index("B-PERSON") :])
                votes[name].update({PRONOUNS.get(word, "") for word in rest} & {"male", "female"})
    best = {name: counts.most_common(1)[0] for name, counts in votes.items() if counts}
    return {name: gender for name, (gender, count) in best.items() if count > 0.7 * votes[name].total()}

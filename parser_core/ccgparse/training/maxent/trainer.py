"""Training the maximum-entropy tagger: `train_maxent` goes from tagged sentences to a model folder."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.base.logs import show_progress
from ccgparse.grammar.tables import save_tables
from ccgparse.model.folder import MAXENT, ModelFolder, check_output
from ccgparse.model.scores import POS
from ccgparse.taggers.maxent.marginals import MarkovTagger
from ccgparse.taggers.maxent.model import MarkovModel, MaxentModel, write_model
from ccgparse.taggers.maxent.tagger import best_tags
from ccgparse.taggers.maxent.templates import POS_COLUMN, attributes_of
from ccgparse.text.batch import bounds_of
from ccgparse.text.features import WORD_COLUMN
from ccgparse.training.examples import encode_examples
from ccgparse.training.export import RuleCounts, replacing_tagger, tables_for
from ccgparse.training.inventory import Inventory, take_inventory
from ccgparse.training.maxent.fitting import Labelled, fit
from ccgparse.training.maxent.settings import CATEGORY_TEMPLATES, POS_TEMPLATES, MaxentSettings
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.table import UNLABELLED, SentenceTable
from ccgparse.treebank.tagged import TaggedSentence

_MIN_WORD_COUNT = 2  # words seen once teach the model what unknown words are like
_FOLDS = 4
_FOLD_RUNS = 25  # each fold is so many runs of neighbouring sentences, which share their rare words


def train_maxent(
    sentences: Sequence[TaggedSentence],
    output: Path,
    *,
    rule_counts: RuleCounts | None = None,
    dev: Sequence[TaggedSentence] = (),
    settings: MaxentSettings | None = None,
    name: str | None = None,
    overwrite: bool = False,
    report: Callable[[str], None] = show_progress,
) -> ModelFolder:
    """Train a POS tagger and a supertagger, and write them to `output` with the grammar's tables.

    `dev` is only measured on: the last epoch is kept. List a sentence several times to give it more weight.
    """
    settings, output = settings or MaxentSettings(), output.resolve()
    check_output(output, may_replace=overwrite)
    if not len(table := SentenceTable.of(sentences)):
        raise InputError("the training data holds no sentences")
    limits = TrainingSettings(min_word_count=_MIN_WORD_COUNT, min_category_count=settings.min_category_count)
    inventory = take_inventory(table, limits, None, None)
    if not inventory.tags[POS]:
        raise InputError("the maximum-entropy tagger needs POS tags, and the training data has none")
    pos, categories = _encode(table, inventory)
    dev_pos, dev_categories = _encode(SentenceTable.of(dev), inventory)
    report(
        f"{len(pos.bounds) - 1:,} sentences, {len(pos.tags):,} words; the model knows "
        f"{len(inventory.vocabulary.words):,} words and {len(inventory.categories)} categories"
    )
    tables = tables_for(inventory.categories, rule_counts, None, has_arcs=False)

    pos_model = _fit_pos(pos, len(inventory.tags[POS]), settings)
    guesses = _guess(pos_model, dev_pos)
    dev_categories.attributes[:, POS_COLUMN] = guesses
    accuracy = {"pos": _accuracy(guesses, dev_pos)}
    report("POS tagger: trained" + _describe(accuracy["pos"], "dev POS"))
    guesses = jackknifed_pos(pos, len(inventory.tags[POS]), settings)
    categories.attributes[:, POS_COLUMN] = guesses
    report("POS tags for training: made" + _describe(_accuracy(guesses, pos), "right"))

    frequent = _dictionary_words(categories, settings)
    epochs = fit(categories, CATEGORY_TEMPLATES, len(inventory.categories), frequent, settings)
    for epoch, (model, loss) in enumerate(epochs, start=1):
        accuracy["categories"] = _accuracy(_guess(model, dev_categories), dev_categories)
        figures = f"loss {loss:.3f}" + _describe(accuracy["categories"], "dev supertags")
        report(f"epoch {epoch}/{settings.epochs}: {figures}")
    folder = ModelFolder(
        path=output,
        name=name or output.name,
        tagger=MAXENT,
        categories=inventory.categories,
        tags={POS: inventory.tags[POS]},
        training={
            "words": int(pos.copies.sum()),
            "settings": asdict(settings),
            "epoch": settings.epochs,
            "dev_accuracy": accuracy,
        },
    )
    with replacing_tagger(output) as aside:
        write_model(replace(folder, path=aside), MaxentModel(inventory.vocabulary, pos_model, model))
        save_tables(tables, aside)
    return ModelFolder.open(output)


def jackknifed_pos(data: Labelled, n_tags: int, settings: MaxentSettings) -> NDArray[np.int32]:
    """Each word's POS from a tagger that has not seen its sentence, so with the errors of new text."""
    lengths = np.diff(data.bounds)
    folds = np.arange(len(lengths)) // max(len(lengths) // (_FOLDS * _FOLD_RUNS), 1) % _FOLDS
    tags = np.empty(len(data.tags), np.int32)
    for fold in range(_FOLDS):
        is_held_out = np.repeat(folds == fold, lengths)
        model = _fit_pos(data._replace(copies=data.copies * ~is_held_out), n_tags, settings)
        bounds = bounds_of(lengths[folds == fold])
        tags[is_held_out] = best_tags(MarkovTagger(model), data.attributes[is_held_out], bounds)
    return tags


def _encode(table: SentenceTable, inventory: Inventory) -> tuple[Labelled, Labelled]:
    """The distinct sentences, labelled with POS tags and with categories."""
    examples = encode_examples(table, inventory)
    _, firsts, listings = np.unique(examples.starts, return_index=True, return_counts=True)
    lengths = examples.lengths[firsts]
    bounds, copies = bounds_of(lengths), np.repeat(listings, lengths)
    return (
        Labelled(attributes_of(examples.features), bounds, examples.pos, copies),
        Labelled(attributes_of(examples.features), bounds, examples.categories, copies),
    )


def _fit_pos(data: Labelled, n_tags: int, settings: MaxentSettings) -> MarkovModel:
    *_, (model, _) = fit(data, POS_TEMPLATES, n_tags, _dictionary_words(data, settings), settings)
    return model


def _dictionary_words(data: Labelled, settings: MaxentSettings) -> int:
    """How many words are frequent. The vocabulary lists them first."""
    return int((np.bincount(data.attributes[:, WORD_COLUMN])[1:] >= settings.dictionary_count).sum())


def _guess(model: MarkovModel, data: Labelled) -> NDArray[np.int32]:
    return best_tags(MarkovTagger(model), data.attributes, data.bounds)


def _accuracy(guesses: NDArray[np.int32], data: Labelled) -> float | None:
    is_labelled = data.tags != UNLABELLED
    return float((guesses == data.tags)[is_labelled].mean()) if is_labelled.any() else None


def _describe(share: float | None, name: str) -> str:
    return "" if share is None else f", {name} {share:.2%}"

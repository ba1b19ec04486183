"""Building each text's structure while the gold data makes the choices, and learning to make them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ccgparse.decoders import DEFAULT_DECODER, load_decoder
from ccgparse.evaluation.prediction import parse_texts
from ccgparse.formats import legend_of
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.semantics.drs.building import meaning_of
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.semantics.drs.words import Kind, Word
from ccgparse.taggers import load_tagger
from ccgparse.training.meaning.answers import Answers, Offsets, span_of

_STEPS, _RATE, _DECAY = 120, 0.15, 0.15
_LEAST_WEIGHT = 0.08


class _Example(NamedTuple):
    features: list[str]
    label: str


class _Pupil(Lexicon):
    """Takes each answer from the gold data, and remembers the question."""

    def __init__(self, known: Lexicon) -> None:
        super().__init__(**vars(known))
        self.examples: dict[str, list[_Example]] = defaultdict(list)
        self.lemmas_written: dict[str, Counter[str]] = defaultdict(Counter)
        self.answers: Answers
        self.offsets: Offsets

    def choose(
        self, choice: str, features: Sequence[str], default: str, about: object, barred: Collection[str] = ()
    ) -> str:
        label = self._answer(choice, about)
        if label:
            self.examples[choice].append(_Example([*dict.fromkeys(map(str, features))], str(label)))
        return label or default

    def _answer(self, choice: str, about: Any) -> str | None:
        if choice == "role":
            return self.answers.role(about, self.offsets)
        if choice == "join":
            first, last = (
                self.answers.concept(span_of(word, self.offsets)) for word in (about[0], about[-1])
            )
            if about[0].letter != "n":
                return first and ("yes" if first.lemma.endswith(f"_{about[-1].text}") else "no")
            return last and ("yes" if first == last else "no")
        word: Word = about
        concept = self.answers.concept(span_of(word, self.offsets)) if word.places else None
        if choice == "it":
            return "thing" if concept else "nothing"
        if concept is None:
            return None
        if choice == "noun":
            return concept.form
        if choice == "participle":
            return {"v": Kind.VERB, "a": Kind.ADJECTIVE}.get(concept.sense[0])
        if choice == "name":
            return f"{concept.lemma} {concept.sense}" if concept.form is Kind.NAME else None
        if concept.sense[0] != word.letter:
            return None
        self.lemmas_written[word.letter + word.lemma][concept.lemma] += 1
        return concept.sense[2:] if concept.lemma == word.lemma else None


def learn_lexicon(known: Lexicon, texts: Sequence[Answers], folder: ModelFolder) -> Lexicon:
    """`known` has what WordNet says, and `folder` is the model that parses the texts."""
    tables = load_tables(folder.path)
    legend, decoder = (
        legend_of(folder, tables, lemmas=True, meanings=False),
        load_decoder(DEFAULT_DECODER, folder, tables),
    )
    parses = list(parse_texts([answers.text for answers in texts], load_tagger(folder), legend, decoder))
    for is_last in (False, True):  # the first pass finds the spellings under which the second learns senses
        pupil = _Pupil(known)
        for pupil.answers, parse in zip(texts, parses, strict=True):
            pupil.offsets = parse.offsets or []
            meaning_of(parse, pupil)
        if not is_last:
            known = replace(known, spellings=_spellings(pupil.lemmas_written))
    return replace(known, weights={choice: _fitted(examples) for choice, examples in pupil.examples.items()})


def _spellings(written: dict[str, Counter[str]]) -> dict[str, str]:
    """Other forms of the same word, and not compounds that happen to hold it."""
    best = {key: counts.most_common(1)[0] for key, counts in written.items()}
    return {
        key: lemma
        for key, (lemma, count) in best.items()
        if lemma != key[1:]
        and count > 0.7 * written[key].total()
        and lemma[:2] == key[1:3]
        and abs(len(lemma) - len(key[1:])) <= 2
        and lemma.count("_") <= key.count("_") + key.count("-")
    }


def _fitted(examples: Sequence[_Example]) -> dict[str, dict[str, float]]:
    """Logistic regression, with a weight for each feature and each label that it was seen with."""
    labels = {label: number for number, label in enumerate(sorted({one.label for one in examples}))}
    weighted: dict[str, dict[str, int]] = defaultdict(dict)
    count = 0
    for features, label in examples:
        for feature in features:
            if label not in weighted[feature]:
                weighted[feature][label], count = count, count + 1
    cells, parameters = np.array(
        [
            (row * len(labels) + labels[label], parameter)
            for row, example in enumerate(examples)
            for feature in example.features
            for label, parameter in weighted[feature].items()
        ]
    ).T
    right = np.arange(len(examples)), np.array([labels[example.label] for example in examples])
    weights, mean, square = np.zeros((3, count))
    for step in range(1, _STEPS + 1):
        odds = np.exp(np.bincount(cells, weights[parameters], len(examples) * len(labels))).reshape(
            len(examples), -1
        )
        errors = odds / odds.sum(axis=1, keepdims=True)
        errors[right] -= 1
        gradient = np.bincount(parameters, errors.ravel()[cells], count) + _DECAY * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= _RATE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    kept = {
        feature: {
            label: round(float(weights[i]), 2) for label, i in own.items() if abs(weights[i]) > _LEAST_WEIGHT
        }
        for feature, own in weighted.items()
    }
    return {feature: own for feature, own in kept.items() if own}

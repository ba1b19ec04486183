"""The parsers that can vote: the teacher, the dependency rules, and any model folder."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ccgparse.decoders import load_decoder
from ccgparse.decoders.chart.model import parse_model_path
from ccgparse.grammar.derivation import leaves, rule_instances
from ccgparse.grammar.tables import load_rule_counts, load_tables
from ccgparse.model.folder import MANIFEST, MAXENT, ModelFolder
from ccgparse.taggers import load_tagger
from ccgparse.text.batch import from_tokens
from ccgparse.training.teacher.annotations import Annotation
from ccgparse.training.teacher.store import AnalysisStore
from ccgparse.training.teacher.tagger import Teacher, train_teacher
from ccgparse.training.tritraining.decoding import SupertagParser, decoded
from ccgparse.training.tritraining.votes import Ballot, Opinion, Vote, Words, digest
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.corpus import Corpus
from ccgparse.treebank.dependencies.arcs import correct_tags

_LEAST_PROBABILITY = 0.002
_MIN_CATEGORY_COUNT = 5
_TEACHER_EPOCHS = 3


class RuleVoter:
    """Turns the transformer's dependency tree into a derivation by rule. It has seen no gold data."""

    key = "rules"

    def __init__(self, store: AnalysisStore) -> None:
        self._store = store

    def vote(self, sentences: Sequence[Words]) -> Ballot:
        self._store.fill(sentences)
        ballot = Ballot([], Counter())
        for words in sentences:
            _, tags, heads, relations, _ = self._store[words]
            try:
                derivation = Annotation(words, tuple(tags), tuple(heads), tuple(relations)).derivation()
            except ConversionError:
                categories = []
            else:
                categories = [leaf.category.text for leaf in leaves(derivation)]
                ballot.rule_counts.update(rule_instances(derivation))
            ballot.votes.append(Vote(categories, correct_tags(words, tags), []))
        return ballot


class TeacherVoter:
    """A supertagger over the transformer's vectors, trained on the gold data, and A* search."""

    def __init__(self, store: AnalysisStore, gold: Corpus, work: Path, report: Callable[[str], None]) -> None:
        self._store, self._gold, self._report = store, gold, report
        self.key = "teacher-" + digest([(sentence.words, sentence.categories) for sentence in gold.sentences])
        self._path = work / f"{self.key}.safetensors"
        counts = Counter(category for sentence in gold.sentences for category in sentence.categories)
        self._categories = [c for c, count in counts.most_common() if c and count >= _MIN_CATEGORY_COUNT]

    @cached_property
    def _teacher(self) -> Teacher:
        if not self._path.exists():
            sentences = self._gold.sentences
            self._store.fill(sentence.words for sentence in sentences)
            train_teacher(
                sentences, self._categories, self._store, epochs=_TEACHER_EPOCHS, report=self._report
            ).save(self._path)
        return Teacher.load(self._path)

    @cached_property
    def _decoder(self) -> SupertagParser:
        return SupertagParser(self._categories, self._gold.rule_counts)

    def vote(self, sentences: Sequence[Words]) -> Ballot:
        self._store.fill(sentences)
        scores = self._teacher.log_probabilities([self._store[words] for words in sentences])
        opinions = [_opinions(np.exp(rows), self._categories) for rows in scores]
        parses = self._decoder.decode(sentences, opinions)
        return Ballot([Vote(p, [], o) for p, o in zip(parses, opinions, strict=True)], Counter())


def _opinions(probabilities: NDArray[np.float32], categories: Sequence[str]) -> list[Opinion]:
    opinions: list[Opinion] = [{} for _ in probabilities]
    words, tags = np.nonzero(probabilities >= _LEAST_PROBABILITY)
    for word, tag, probability in zip(
        words.tolist(), tags.tolist(), probabilities[words, tags].tolist(), strict=True
    ):
        opinions[word][categories[tag]] = round(probability, 4)
    return opinions


class ModelVoter:
    """A trained model. It searches by A*, but a maximum-entropy tagger uses its parse model for CKY."""

    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder
        self._tagger = load_tagger(folder)
        origin = [str(folder.path.resolve()), (folder.path / MANIFEST).read_text("utf-8")]
        parse_model = parse_model_path(folder.path, "cky")
        self._uses_cky = folder.tagger == MAXENT and parse_model.is_file()
        if self._uses_cky:
            origin.append(hashlib.sha256(parse_model.read_bytes()).hexdigest())
            self._tables = load_tables(folder.path)
            self._searcher = load_decoder("cky", folder, self._tables)
        else:
            self._decoder = SupertagParser(folder.categories, load_rule_counts(folder.path))
        self.key = "model-" + digest(*origin)

    def vote(self, sentences: Sequence[Words]) -> Ballot:
        batch, folder = from_tokens(sentences), self._folder
        scores = self._tagger.tag(batch, _LEAST_PROBABILITY, folder.labels)
        names = [folder.categories[tag] for tag in scores.categories.numbers.tolist()]
        probabilities = np.exp(scores.categories.scores.astype(float)).round(4).tolist()
        by_word = [
            dict(zip(names[a:b], probabilities[a:b], strict=True))
            for a, b in pairwise(scores.categories.bounds)
        ]
        pos = [folder.pos_tags[tag] for tag in scores.pos.tolist()]
        spans = list(pairwise(batch.sentence_bounds))
        if self._uses_cky:
            parses = decoded(batch, self._searcher.decode(batch, scores).parses, self._tables.category_names)
        else:
            parses = self._decoder.decode(sentences, [by_word[a:b] for a, b in spans])
        votes = [Vote(p, pos[a:b], by_word[a:b]) for p, (a, b) in zip(parses, spans, strict=True)]
        return Ballot(votes, Counter())

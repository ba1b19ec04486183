"""The parsers that can vote: the teacher, the dependency rules, and any model folder."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from ccgparse.decoders import load_decoder
from ccgparse.decoders.forests.model import parse_model_path
from ccgparse.grammar.derivation import leaves, rule_instances
from ccgparse.grammar.tables import load_rule_counts, load_tables
from ccgparse.model.folder import LARGE_MODEL, MANIFEST, MAXENT, ModelFolder
from ccgparse.taggers import Tagger, load_tagger
from ccgparse.taggers.large.reader import Reads
from ccgparse.taggers.large.tagger import LargeTagger
from ccgparse.text.batch import from_tokens
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.teacher.annotations import Annotation
from ccgparse.training.trainer import train
from ccgparse.training.tritraining.decoding import SupertagParser, decoded
from ccgparse.training.tritraining.votes import Ballot, Vote, Words, digest
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.corpus import Corpus
from ccgparse.treebank.dependencies.projective_tree import correct_tags

_LEAST_PROBABILITY = 0.002
_TEACHER_TRAINING = TrainingSettings(epochs=3, learning_rate=0.001)


class RuleVoter:
    """Turns the transformer's dependency tree into a derivation by rule. It has seen no gold data."""

    key = "rules"

    def __init__(self, reader: Reads) -> None:
        self._reader = reader

    def vote(self, sentences: Sequence[Words]) -> Ballot:
        ballot = Ballot([], Counter())
        for words, reading in zip(sentences, self._reader.read(sentences), strict=True):
            try:
                derivation = Annotation(words, *reading[:3]).derivation()
            except ConversionError:
                categories = []
            else:
                categories = [leaf.category.text for leaf in leaves(derivation)]
                ballot.rule_counts.update(rule_instances(derivation))
            ballot.votes.append(Vote(categories, correct_tags(words, reading.pos), []))
        return ballot


class TeacherVoter:
    """The large model. It is fine-tuned on the gold data when it first votes, and kept in `work`."""

    def __init__(self, reader: Reads, gold: Corpus, work: Path, report: Callable[[str], None]) -> None:
        self._reader, self._gold, self._report = reader, gold, report
        self._base = ModelFolder.open(LARGE_MODEL)
        tagged = [(sentence.words, sentence.categories) for sentence in gold.sentences]
        self.key = "teacher-" + digest(self._base.name, tagged)
        self._path = work / self.key

    def vote(self, sentences: Sequence[Words]) -> Ballot:
        return self._voter.vote(sentences)

    @cached_property
    def _voter(self) -> "ModelVoter":
        folder = train(
            self._gold.sentences,
            self._path,
            rule_counts=self._gold.rule_counts,
            settings=_TEACHER_TRAINING,
            base=self._base,
            reader=self._reader,
            resume=True,
            overwrite=True,
            report=lambda line: self._report(f"teacher: {line}"),
        )
        return ModelVoter(folder, LargeTagger(folder, reader=self._reader))


class ModelVoter:
    """A trained model. It searches by A*, but a maximum-entropy tagger uses its parse model for CKY."""

    def __init__(self, folder: ModelFolder, tagger: Tagger | None = None) -> None:
        self._folder = folder
        self._tagger = tagger or load_tagger(folder)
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

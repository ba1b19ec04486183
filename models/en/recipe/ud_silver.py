"""Model-labelled UD trees. A scorer learns to turn the teacher's trees into UD's, and then reads its text."""

import lzma
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from random import Random

import numpy as np

from ccgparse.base.batching import batched
from ccgparse.base.writing import whole_file
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import STATES
from ccgparse.taggers import Tagger
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.text.batch import from_tokens
from ccgparse.training.teacher.annotations import Annotation, read_annotations
from ccgparse.training.ud.examples import Examples
from ccgparse.training.ud.labels import allowed_combinations, choose_labels
from ccgparse.training.ud.trainer import UdSettings, fit
from ccgparse.treebank.conllu import ConlluSentence
from ccgparse.ud.candidates import Links
from ccgparse.ud.evidence import Evidence, EvidenceReader, GivenTrees
from ccgparse.ud.scorer import Labels, Sizes, UdScorer
from ccgparse.ud.tree_step import TreeFinder
from models.en.recipe.labelled import training_trees
from models.en.recipe.styles import retyped
from models.en.recipe.teacher import UD_TREEBANKS, labelled_file, labelled_treebank

# Sentences from each source, whose order is random.
SAMPLES = {
    "informal": 35_000,
    "news": 22_000,
    "wikipedia": 18_000,
    "fiction": 12_000,
    "everyday": 10_000,
    "technical": 9_000,
    "questions": 8_000,
    "oanc": 8_000,
    "wikinews": 6_000,
    "speeches": 3_000,
    "recipes": 2_000,
    "sums": 2_000,
}
SETTINGS = UdSettings(sizes=Sizes(layers=3), epochs=12)
_BATCH_SENTENCES = 1000


class TreeReader:
    """The teacher's relations stand in for categories: a word's own, and its governor's."""

    def __init__(self, labels: Labels, tagger: Tagger) -> None:
        self._tagger, self._reader = tagger, EvidenceReader(labels, labels.categories, labels.pos)
        self._relations = {name: number for number, name in enumerate(labels.categories)}
        self._pos = {name: number for number, name in enumerate(labels.pos)}

    def read(self, trees: Sequence[Annotation]) -> tuple[Floats, Evidence]:
        batch = from_tokens([tree.words for tree in trees])
        heads = np.concatenate([tree.heads for tree in trees]) + batch.sentence_bounds[:-1].repeat(
            batch.lengths
        )
        relations = np.array([self._relations.get(name, 0) for tree in trees for name in tree.relations])
        pos = np.array([self._pos.get(name, NONE) for tree in trees for name in tree.pos])
        is_root, none = heads == np.arange(len(heads)), np.empty(0, np.int16)
        links = Links(
            np.zeros(len(trees) + 1, np.int32), none, none.astype(np.uint8), none, none.astype(bool)
        )
        given = GivenTrees(
            np.where(is_root, NONE, heads),
            relations,
            relations[heads],
            np.where(is_root, NONE, 0),
            pos,
            links,
        )
        return self._tagger.tag(batch, labels=[STATES]).labels[STATES], self._reader.read(batch, given)


def is_usable(tree: Annotation) -> bool:
    return len(tree.words) <= MAX_WORDS and sum(head == own for own, head in enumerate(tree.heads)) == 1


def train_converter(
    gold: Sequence[ConlluSentence], trees: Sequence[Annotation], folder: ModelFolder, tagger: Tagger
) -> UdScorer:
    labels = choose_labels(gold, folder, None)._replace(
        categories=sorted({name for tree in trees for name in tree.relations}),
        pos=sorted({name for tree in trees for name in tree.pos}),
    )
    reader, usable = (
        TreeReader(labels, tagger),
        (pair for pair in zip(gold, trees, strict=True) if is_usable(pair[1])),
    )
    parts = (zip(*part, strict=True) for part in batched(usable, _BATCH_SENTENCES))
    examples = Examples.joined(Examples.of(sentences, *reader.read(own), labels) for sentences, own in parts)
    scorer = fit(examples, len(examples.lengths), labels, SETTINGS)
    scorer.weights.update(allowed_combinations(gold, labels, None))
    return scorer


def converted(trees: Iterable[Annotation], scorer: UdScorer, tagger: Tagger) -> Iterator[str]:
    """Sentences of CoNLL-U."""
    labels, weights = scorer.labels, scorer.weights
    reader, finder = TreeReader(labels, tagger), TreeFinder(scorer)
    for part in batched(filter(is_usable, trees), _BATCH_SENTENCES):
        states, evidence = reader.read(part)
        found = finder.find(states @ weights["reduce.weight"].T + weights["reduce.bias"], evidence)
        rows = zip(*(column.tolist() for column in found), strict=True)
        for tree in part:
            lines = []
            for number, (word, (head, relation, tag)) in enumerate(zip(tree.words, rows, strict=False), 1):
                (upos, features), name = labels.tags[tag], labels.relations[relation]
                lines.append(f"{number}\t{word}\t_\t{upos}\t_\t{features or '_'}\t{head}\t{name}\t_\t_\n")
            yield "".join(lines) + "\n"


def silver_file(
    gold: Sequence[ConlluSentence], data: Path, work: Path, folder: ModelFolder, tagger: Tagger
) -> Path:
    """Made once, with the states of whichever tagger comes first. `gold` is all of `UD_TREEBANKS`."""
    if not (path := work / "ud-silver.conllu.xz").exists():
        trees = [
            tree for name in UD_TREEBANKS for tree in read_annotations(labelled_treebank(name, data, work))
        ]
        scorer, chance = train_converter(gold, trees, folder, tagger), Random(0)
        texts = (
            islice(training_trees(labelled_file(name, data, work)), count) for name, count in SAMPLES.items()
        )
        sentences = converted((retyped(tree, chance) for tree in chain.from_iterable(texts)), scorer, tagger)
        with whole_file(path) as raw, lzma.open(raw, "wt", encoding="utf-8", preset=0) as file:
            file.writelines(sentences)
    return path

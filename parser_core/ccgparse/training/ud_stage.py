"""CoNLL-U's part in a training run: its POS tags for the tagger, and then the model's UD scorer."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ccgparse.english.universal_tags import PENN_TAGS
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import STATES
from ccgparse.taggers import Tagger
from ccgparse.taggers.large.reader import Reads
from ccgparse.training.fine_tuning import tagger_of
from ccgparse.training.table import SentenceTable
from ccgparse.training.ud.trainer import UdSettings, train_ud
from ccgparse.treebank.conllu import ConlluSentence
from ccgparse.treebank.tagged import TaggedSentence
from ccgparse.ud.scorer import UdScorer

_REFIT_WORDS = 50_000
_REFIT_PRIOR = 30.0  # how firmly the refit holds to the base's layer, where the text says little


def pos_lessons(sentences: Sequence[ConlluSentence]) -> SentenceTable:
    """The words and their XPOS. Another scheme's tags are left out, since lemmas and meanings read Penn's."""
    lessons = []
    for sentence in sentences:
        forms, tags = zip(*((word.form, word.pos) for word in sentence.words), strict=True)
        unknown = (None,) * len(forms)
        lessons.append(TaggedSentence(forms, tags if {*tags} - {None} <= PENN_TAGS else unknown, unknown))
    return SentenceTable.of(lessons)


def with_trees(sentences: Sequence[ConlluSentence]) -> list[ConlluSentence]:
    return [one for one in sentences if any(word.head is not None and word.relation for word in one.words)]


def write_scorer(
    folder: ModelFolder,
    trees: Sequence[ConlluSentence],
    table: SentenceTable,
    *,
    base: ModelFolder | None,
    reader: Reads | None,
    settings: UdSettings,
    report: Callable[[str], None],
) -> None:
    """For a finished tagger that learned from `table`: the base's scorer, and whatever the trees teach."""
    tagger, scorer = tagger_of(folder, reader), None
    if base and base.has_ud:
        scorer = refitted(UdScorer.open(base), tagger_of(base, reader), tagger, table)
        report(f"the UD scorer of {base.name} is fitted to the new tagger")
    if trees:
        train_ud(trees, folder, base=scorer, tagger=tagger, settings=settings, report=report)
    elif scorer:
        scorer.write(folder)


def refitted(scorer: UdScorer, old: Tagger, new: Tagger, table: SentenceTable) -> UdScorer:
    """Its first layer gets from the new tagger's states, by ridge regression, what it got from the old."""
    stride = max(len(table.words.ids) // _REFIT_WORDS, 1)
    batch = table.tokens(range(0, len(table.bounds) - 1, stride))

    def states_of(tagger: Tagger) -> NDArray[np.float32]:
        states = tagger.tag(batch, 1.0, [STATES]).labels[STATES]
        return np.pad(states, ((0, 0), (0, 1)), constant_values=1)

    layer = np.column_stack([scorer.weights["reduce.weight"], scorer.weights["reduce.bias"]])
    states = states_of(new)
    errors = (states_of(old) - states) @ layer.T
    layer += np.linalg.solve(states.T @ states + _REFIT_PRIOR * np.eye(states.shape[1]), states.T @ errors).T
    return scorer._replace(
        weights=scorer.weights | {"reduce.weight": layer[:, :-1], "reduce.bias": layer[:, -1]}
    )

"""What a fine-tuned model keeps of its base: the files beside the network, and what the new data omits."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.batching import batched
from ccgparse.model.folder import MANIFEST, UD_FILE, ModelFolder
from ccgparse.model.scores import ARCS, CATEGORIES, POS, Scores
from ccgparse.taggers import Tagger, load_tagger
from ccgparse.taggers.large.reader import Reads
from ccgparse.taggers.large.tagger import LargeTagger
from ccgparse.text.batch import bounds_of
from ccgparse.training.table import UNLABELLED, Column, SentenceTable

_CARD, _BASE_CARD = Path("README.md"), Path("README.base.md")
_BATCH_SENTENCES = 2000


def inherited_files(base: Path, own: Collection[Path]) -> dict[Path, Path]:
    """The base's files, by their places in the new folder. `own` are the run's output and checkpoint.

    Its card gets another name, and its recipe's code, hidden files and models inside it stay behind.
    So does its UD scorer, which reads only its own tagger's states.
    """
    base = base.resolve()
    others = [*own, base / UD_FILE, *(manifest.parent for manifest in base.glob(f"*/**/{MANIFEST}"))]
    others = [path for path in others if path.is_relative_to(base)]
    files = {
        file.relative_to(base): file
        for file in base.rglob("*")
        if file.is_file()
        and file.suffix not in (".py", ".pyc")
        and not any(part.startswith(".") for part in file.relative_to(base).parts)
        and not any(map(file.is_relative_to, others))
    }
    if _CARD in files:
        files[_BASE_CARD] = files.pop(_CARD)
    return files


def untaught_scorers(base: ModelFolder, table: SentenceTable) -> list[str]:
    """The base's scorers that the data has nothing for. They are frozen.

    Trained on their own answers for a narrow text, they would forget every tag that it lacks.
    """
    labels = [label for label in sorted(base.labels) if (getattr(table, label).ids == UNLABELLED).all()]
    return [*labels, ARCS] if base.has_arcs and not table.arcs.any() else labels


def all_but_pos(base: ModelFolder, table: SentenceTable) -> list[str]:
    """The parts to freeze if the data has POS tags at most, so that the base's parses stay as they are."""
    parts = {name.partition(".")[0] for name in base.read_weights()}
    return sorted(parts - {POS} if table.pos.names else parts)


def completed_by(
    base: ModelFolder, table: SentenceTable, reader: Reads | None = None, *, categories: bool = False
) -> SentenceTable:
    """Give each word that lacks an arc, a POS tag, an entity tag or, if asked, a category the base's best.

    That keeps the LSTMs' states where these scorers can read them.
    """
    columns: dict[str, Column] = {label: getattr(table, label) for label in base.labels}
    labels = [label for label, column in columns.items() if (column.ids == UNLABELLED).any()]
    lacks_arcs = base.has_arcs and np.count_nonzero(table.arcs) < len(table.arcs) - len(table.bounds[1:])
    if not (labels or lacks_arcs or categories):
        return table
    tagger, parts = tagger_of(base, reader), batched(range(len(table.bounds) - 1), _BATCH_SENTENCES)
    scores = Scores.joined([tagger.tag(table.tokens(part), 1.0, labels) for part in parts])
    if categories:
        best = Column(list(base.categories), scores.categories.best.astype(np.int32))
        columns[CATEGORIES] = table.categories.filled(best)
    for label in labels:
        guesses = scores.labels[label].astype(np.int32)
        if label == POS:
            guesses[_corrected_words(base, table, scores)] = UNLABELLED
        columns[label] = columns[label].filled(Column(list(base.tags_of(label)), guesses))
    arcs: NDArray[np.int16] = (
        np.where(table.arcs > 0, table.arcs, scores.lists[ARCS].best) if lacks_arcs else table.arcs
    )
    return replace(table, arcs=arcs, **columns)  # type: ignore[arg-type]


def tagger_of(folder: ModelFolder, reader: Reads | None) -> Tagger:
    return LargeTagger(folder, reader=reader) if reader else load_tagger(folder)


def _corrected_words(base: ModelFolder, table: SentenceTable, scores: Scores) -> NDArray[np.bool_]:
    """Those whose category the base gets wrong, in sentences with POS tags. Its tag may well be wrong too."""
    tags_before = bounds_of(table.pos.ids != UNLABELLED)[table.bounds]
    is_in_tagged = np.repeat(np.diff(tags_before) > 0, np.diff(table.bounds))
    ids = {category: index for index, category in enumerate(base.categories)}
    given = table.categories.renumbered(ids, unknown=len(ids))
    return is_in_tagged & (given != UNLABELLED) & (given != scores.categories.best)

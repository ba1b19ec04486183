"""What a fine-tuned model keeps of its base: the files beside the network, and what the new data omits."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ccgparse.model.folder import MANIFEST, ModelFolder
from ccgparse.model.scores import ARCS, Scores
from ccgparse.taggers import Tagger, load_tagger
from ccgparse.taggers.large.reader import Reads
from ccgparse.taggers.large.tagger import LargeTagger
from ccgparse.text.batch import from_tokens
from ccgparse.training.table import UNLABELLED, Column, SentenceTable

_CARD, _BASE_CARD = Path("README.md"), Path("README.base.md")
_BATCH_SENTENCES = 2000


def inherited_files(base: Path, own: Collection[Path]) -> dict[Path, Path]:
    """The base's files, by their places in the new folder. `own` are the run's output and checkpoint.

    Its card gets another name, and its recipe's code, hidden files and models inside it stay behind.
    """
    base = base.resolve()
    others = [*own, *(manifest.parent for manifest in base.glob(f"*/**/{MANIFEST}"))]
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


def completed_by(base: ModelFolder, table: SentenceTable, reader: Reads | None = None) -> SentenceTable:
    """Give each word that lacks an arc, a POS tag or an entity tag the base model's best.

    That keeps the LSTMs' states where these scorers can read them.
    """
    columns: dict[str, Column] = {label: getattr(table, label) for label in base.labels}
    labels = [label for label, column in columns.items() if (column.ids == UNLABELLED).any()]
    lacks_arcs = base.has_arcs and np.count_nonzero(table.arcs) < len(table.arcs) - len(table.bounds[1:])
    if not (labels or lacks_arcs):
        return table
    scores = _tagged(LargeTagger(base, reader=reader) if reader else load_tagger(base), table, labels)
    for label in labels:
        columns[label] = columns[label].filled(
            Column(list(base.tags_of(label)), scores.labels[label].astype(np.int32))
        )
    arcs: NDArray[np.int16] = (
        np.where(table.arcs > 0, table.arcs, scores.lists[ARCS].best) if lacks_arcs else table.arcs
    )
    return replace(table, arcs=arcs, **columns)  # type: ignore[arg-type]


def _tagged(tagger: Tagger, table: SentenceTable, labels: Collection[str]) -> Scores:
    names, parts = np.array(table.words.names, object), []
    for first in range(0, len(table.bounds) - 1, _BATCH_SENTENCES):
        spans = pairwise(table.bounds[first : first + _BATCH_SENTENCES + 1])
        batch = from_tokens([names[table.words.ids[start:stop]].tolist() for start, stop in spans])
        parts.append(tagger.tag(batch, 1.0, labels))
    return Scores.joined(parts)

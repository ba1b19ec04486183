"""Writing a trained network and its grammar tables into a model folder."""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ccgparse.base.errors import ModelError
from ccgparse.base.writing import written_aside
from ccgparse.grammar.tables import (
    DEFAULT_ROOTS,
    ROOTS_WITH_ARCS,
    Tables,
    build_tables,
    load_rule_counts,
    load_tables,
    save_tables,
)
from ccgparse.model.folder import MANIFEST, UD_FILE, ModelFolder
from ccgparse.model.stored_weights import Weights
from ccgparse.text.features import Vocabulary

RuleCounts = Counter[tuple[str, str]]


def tables_for(
    categories: Sequence[str], seen: RuleCounts | None, base: ModelFolder | None, *, has_arcs: bool
) -> Tables:
    roots = load_tables(base.path).roots if base else ROOTS_WITH_ARCS if has_arcs else DEFAULT_ROOTS
    return build_tables(categories, _rules_for(seen, base), roots)


def _rules_for(seen: RuleCounts | None, base: ModelFolder | None) -> RuleCounts | None:
    """The rule instances of the data and the base model; with neither, the shipped model's."""
    if base:
        inherited = load_rule_counts(base.path)
        # A base with no filter allows every rule, and a little new data must not narrow that.
        return inherited + (seen or Counter()) if inherited else None
    if seen:
        return seen
    try:
        return load_rule_counts(ModelFolder.open().path)
    except ModelError:
        return None


@contextmanager
def replacing_tagger(folder: Path) -> Iterator[Path]:
    """Where to write the new files. The old tagger's UD scorer goes with it."""
    with written_aside(folder, last=MANIFEST) as aside:
        yield aside
        (folder / UD_FILE).unlink(missing_ok=True)


def export(
    folder: ModelFolder,
    vocabulary: Vocabulary,
    weights: Weights,
    tables: Tables,
    inherited: Mapping[Path, Path],
) -> None:
    """`inherited` files are copied to their places first, and the model's own replace them."""
    with replacing_tagger(folder.path) as aside:
        for place, file in inherited.items():
            (aside / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, aside / place)
        replace(folder, path=aside).write(vocabulary, weights)
        save_tables(tables, aside)

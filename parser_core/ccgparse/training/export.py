"""Writing a trained network and its grammar tables into a model folder."""

from collections import Counter
from dataclasses import replace

from ccgparse.base.errors import ModelError
from ccgparse.base.writing import written_aside
from ccgparse.grammar.tables import Tables, load_rule_counts, save_tables
from ccgparse.model.folder import MANIFEST, ModelFolder, Weights
from ccgparse.text.features import Vocabulary

RuleCounts = Counter[tuple[str, str]]


def rules_for(seen: RuleCounts | None, base: ModelFolder | None) -> RuleCounts | None:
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


def export(folder: ModelFolder, vocabulary: Vocabulary, weights: Weights, tables: Tables) -> None:
    with written_aside(folder.path, last=MANIFEST) as aside:
        replace(folder, path=aside).write(vocabulary, weights)
        save_tables(tables, aside)

"""A report as plain-text tables."""

from collections.abc import Sequence

from ccgparse.evaluation.measures import Report, Row

_TITLES = {
    "statuses": "Sentences by status",
    "roots": "Full parses by root, as a share of all sentences",
    "supertags": "Supertags",
    "multitagger": "Multitagger",
    "word_classes": "The tagger's supertags by word class",
    "confusions": "Confusions in the parses",
    "dependencies": "Dependencies, at 100% coverage",
    "lengths": "Labelled dependencies by length",
    "relations": "Labelled dependencies by relation",
    "against_astar": "Labelled F1 against astar's, with the 95% interval of the difference",
    "grammatical_relations": "Grammatical relations, at 100% coverage",
    "relation_types": "Grammatical relations by type",
    "ud": "Universal Dependencies, on gold tokens",
    "arcs": "Subjects, objects and modifiers, at 100% coverage",
    "clauses": "Clauses of discourse representation structures",
    "words": "POS tags and lemmas, on gold tokens",
    "sentence_breaks": "Sentence breaks inside paragraphs",
}
_RANKED = ("confusions", "relations")


def format_report(report: Report, top: int) -> str:
    """The ranked tables show their first `top` rows."""
    tables = []
    for name, rows in report.items():
        shown = rows[:top] if name in _RANKED else rows
        note = f" (the commonest {len(shown)} of {len(rows)})" if len(shown) < len(rows) else ""
        if shown:
            tables.append(f"{_TITLES[name]}{note}\n{_table(shown)}\n")
    return "\n".join(tables)


def _table(rows: Sequence[Row]) -> str:
    columns = []
    for key, first in rows[0].items():
        cells = [key.replace("_", " "), *(_cell(key, row[key]) for row in rows)]
        align = str.ljust if isinstance(first, str) else str.rjust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "\n".join(f"  {'  '.join(line)}".rstrip() for line in zip(*columns, strict=True))


def _cell(key: str, value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) and key != "beam" else str(value)

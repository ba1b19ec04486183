"""The papers' claims, each a comparison of two cells of a table, and the verdict of a paired bootstrap."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ccgparse.evaluation.bootstrap import share_difference
from ccgparse.evaluation.measures import Row
from ccgparse.experiments.comparisons import COMBINED, LONG, LSTM, TRI, Table
from ccgparse.experiments.published import ATTACHMENT_LEADS, PUBLISHED

Cell = tuple[str, str]  # row and column
Expectation = Literal["higher", "lower", "no higher", "no lower"]


class Claim(NamedTuple):
    """That `cell` is `expected` than `baseline`."""

    text: str
    table: str
    cell: Cell
    expected: Expectation
    baseline: Cell


def _rows(text: str, table: str, column: str, row: str, expected: Expectation, baseline: str) -> Claim:
    return Claim(text, table, (row, column), expected, (baseline, column))


def _columns(text: str, table: str, row: str, column: str, expected: Expectation, baseline: str) -> Claim:
    return Claim(text, table, (row, column), expected, (row, baseline))


_BOTH_WAYS, _FEW_ATOMS = "Bidirectional LSTMs", "{NP, PP, N, N[num]}"
CLAIMS = (
    _rows("The RNN tags better than maxent", "taggers", "Test", "RNN", "higher", "Maxent"),
    _rows("The LSTM tags better than maxent", "taggers", "Test", LSTM, "higher", "Maxent"),
    _rows("The LSTM tags better than the RNN", "taggers", "Test", LSTM, "higher", "RNN"),
    _rows("Tri-training improves tagging", "taggers", "Test", TRI, "higher", LSTM),
    *(
        _rows(f"The LSTM parses better than {other}", "parsers", "F1", LSTM, "higher", other)
        for other in ("C&C-style", "C&C-style + RNN", "EasyCCG-style", "Dependencies")
    ),
    _rows("Dependencies improve the LSTM's parses", "parsers", "F1", COMBINED, "higher", LSTM),
    _rows("Tri-training improves parsing", "parsers", "F1", TRI, "higher", LSTM),
    _rows("Tri-training matches LSTM + dependencies", "parsers", "F1", TRI, "no lower", COMBINED),
    _rows(
        "Dependencies add nothing after tri-training",
        "parsers",
        "F1",
        f"{TRI} + dependencies",
        "no higher",
        TRI,
    ),
    *(
        _rows(text, "architectures", "Accuracy", _BOTH_WAYS, "higher", other)
        for text, other in (
            ("LSTM cells beat plain recurrent ones", "Bidirectional RNNs"),
            ("Both directions beat forward only", "Forward LSTM only"),
            ("Both directions beat backward only", "Backward LSTM only"),
        )
    ),
    *(
        _columns(f"The LSTM beats the NN: {words.lower()}", "word_classes", words, LSTM, "higher", "NN")
        for words in ("Unseen words", "Prepositions", "Long range")
    ),
    *(
        _columns(f"Tri-training helps: {words.lower()}", "word_classes", words, TRI, "higher", LSTM)
        for words in ("Unseen words", "Wh-words")
    ),
    _rows("Merging NP, PP and N hurts", "grammars", TRI, _FEW_ATOMS, "lower", "None"),
    _rows("Merging all atoms hurts", "grammars", TRI, "All atoms", "lower", "None"),
    _columns("Dependencies make up for merged atoms", "grammars", "All atoms", COMBINED, "higher", TRI),
    _rows("Attaching high is worse than low", "attachment", "F1", "Attach high", "lower", "Attach low"),
    _rows("An oracle attaches better than low", "attachment", "F1", "Oracle", "higher", "Attach low"),
    _columns("Dependencies help relative clauses", "relations", "Relative clause", COMBINED, "higher", LSTM),
    _columns("Dependencies help adnominal PPs", "relations", "Adnominal PP", COMBINED, "higher", LSTM),
    _columns(
        "Dependencies do not help adverbial PPs", "relations", "Adverbial PP", COMBINED, "no higher", LSTM
    ),
    _columns("Dependencies do not help adverbs", "relations", "Adverb", COMBINED, "no higher", LSTM),
    _columns("Dependencies do not help at long range", "lengths", LONG, COMBINED, "no higher", LSTM),
    _rows("The perceptron matches log-linear", "trainers", "F1", "Perceptron", "no lower", "Log-linear"),
)


def judge(claim: Claim, tables: Mapping[str, Table]) -> Row | None:
    """None if a cell is missing or has nothing to count."""
    rows = tables[claim.table].rows
    baseline, other = (rows.get(row, {}).get(column) for row, column in (claim.baseline, claim.cell))
    if baseline is None or other is None or not (baseline[:, 1].any() and other[:, 1].any()):
        return None
    _, _, difference, low, high = share_difference(baseline, other)
    return {
        "claim": claim.text,
        "table": claim.table,
        "cell": claim.cell,
        "expected": claim.expected,
        "baseline": claim.baseline,
        "published": _published_difference(claim),
        "difference": difference,
        "low": low,
        "high": high,
        "verdict": verdict(claim.expected, low, high),
    }


def verdict(expected: Expectation, low: float, high: float) -> str:
    """An interval that holds zero shows no difference, and cannot show that there is none."""
    found = "higher" if low > 0 else "lower" if high < 0 else None
    if expected in ("higher", "lower"):
        return "not shown" if found is None else "holds" if found == expected else "does not hold"
    return "not refuted" if found is None else "does not hold" if expected == f"no {found}" else "holds"


def _published_difference(claim: Claim) -> float | None:
    if claim.table == "attachment":
        return ATTACHMENT_LEADS[claim.cell[0]]
    if claim.table not in PUBLISHED:
        return None
    other, baseline = (PUBLISHED[claim.table][row][column] for row, column in (claim.cell, claim.baseline))
    return round(other - baseline, 2)

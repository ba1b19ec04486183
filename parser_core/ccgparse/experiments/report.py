"""An experiment's results as Markdown. It holds no text from the treebank, so nothing needs escaping."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ccgparse.experiments.published import TAGGER_WEIGHT, TRAINING_COSTS

FIGURE = "figure-3.svg"

_INTRODUCTION = """\
Scores are percentages. Those in brackets were published for CCGbank: by Lewis, Lee and Zettlemoyer in
"LSTM CCG Parsing" (2016), whose numbering the tables keep, or in Stephen Clark's slides (2007).
On other data, compare the differences between rows and not the scores themselves."""
_NO_RAW_TEXT = "No raw text was given (`--raw`), so the tri-trained rows and their claims are left out."


def markdown(results: Mapping[str, Any]) -> str:
    sizes = ([split, f"{n['sentences']:,}", f"{n['words']:,}"] for split, n in results["data"].items())
    parts = [
        "# Experiment",
        _INTRODUCTION,
        markdown_table(["Data", "Sentences", "Words"], sizes),
        _training(results),
    ]
    parts += ["## Claims", claims_table(results["claims"])]
    for name, table in results["tables"].items():
        if table["rows"]:
            parts += [f"## {table['title']}", scores_table(table["rows"])]
        if name == "lengths":
            parts.append(f"![Labelled F1 by dependency length]({FIGURE})")
    parts += ["## The slides: the cost of training", _costs(results["parse_models"])]
    return "\n\n".join(parts) + "\n"


def _training(results: Mapping[str, Any]) -> str:
    weights = ", ".join(f"{weight} for `{name}`" for name, weight in results["tagger_weights"].items())
    lines = [
        f"Epochs for each network: {results['settings']['epochs']}.",
        f"The tagger's weight beside the dependency model: {weights} (published: {TAGGER_WEIGHT}).",
    ]
    if not (tri := results["taggers"].get("tri-trained")):
        return "\n".join([*lines, _NO_RAW_TEXT])
    return "\n".join(
        [*lines, f"Tri-training kept {tri['agreed_words']:,} of {tri['raw_words']:,} raw words."]
    )


def claims_table(claims: Sequence[Mapping[str, Any]]) -> str:
    return markdown_table(
        ["Claim", "Published difference", "Ours", "95% interval", "Verdict"],
        (
            [
                row["claim"],
                "-" if row["published"] is None else f"{row['published']:+}",
                f"{row['difference']:+.2f}",
                f"{row['low']:+.2f} to {row['high']:+.2f}",
                row["verdict"],
            ]
            for row in claims
        ),
    )


def scores_table(rows: Mapping[str, Mapping[str, Any]]) -> str:
    lines = (
        [name, *(_beside(c["ours"], ".2f", c["published"]) for c in row.values())]
        for name, row in rows.items()
    )
    return markdown_table(["", *next(iter(rows.values()))], lines)


def _costs(records: Mapping[str, Mapping[str, Any]]) -> str:
    lines = []
    for name, theirs in TRAINING_COSTS.items():
        ours = records[name]
        lines.append(
            [
                name.capitalize(),
                f"{ours['sentences']:,}",
                _beside(ours["epochs"], "d", theirs["epochs"]),
                _beside(ours["seconds"] / 60, ".1f", theirs["minutes"]),
                _beside(ours["peak_megabytes"], ",", theirs["peak_megabytes"]),
            ]
        )
    return markdown_table(["", "Sentences", "Passes", "CPU minutes", "Peak memory, MB"], lines)


def _beside(ours: float | None, style: str, published: float | None) -> str:
    return ("-" if ours is None else format(ours, style)) + ("" if published is None else f" ({published:,})")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])

"""A model's Universal Dependencies as `udeval` scores them: python -m benchmarks.ud GOLD.conllu..."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.choices import rates_of
from benchmarks.load import read_corpus
from ccgparse.base.files import read_lines
from ccgparse.commands.main import main as ccgparse
from ccgparse.model.folder import MODEL_HELP, ModelFolder
from ccgparse.results.sentence import DEFAULT_FIELDS
from ccgparse.treebank.conllu import ConlluSentence, read_conllu

METRICS = ("Tokens", "Sentences", "Words", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS", "ELAS")


def raw_text(sentences: Iterable[ConlluSentence]) -> str:
    """A blank line stands before each `newdoc` and `newpar`, and a space between other sentences."""
    return "".join(("\n\n" if one.starts_paragraph else " ") + (one.text or "") for one in sentences)


def scores(gold: Path, given: Path, model: ModelFolder) -> list[str]:
    """The F1 of each metric, for the command's parse of `given`."""
    parsed = given.with_name("parsed.conllu")
    options = ["--format", "ud", "--model", model.path, "--workers", "0", "--output", parsed]
    if status := ccgparse(["parse", *map(str, [given, *options])]):
        sys.exit(status)
    table = subprocess.check_output([Path(sys.executable).with_name("udeval"), "-v", gold, parsed], text=True)
    rows = [[cell.strip() for cell in line.split("|")] for line in table.splitlines() if "|" in line]
    f1 = {row[0]: row[3] for row in rows}
    return [f1[metric] for metric in METRICS]


def print_scores(paths: Sequence[Path], model: ModelFolder) -> None:
    print("| File | From", *METRICS, sep=" | ", end=" |\n")
    print("|---" * (2 + len(METRICS)) + "|")
    for path in paths:
        with tempfile.TemporaryDirectory() as folder:
            gold, text = Path(folder, "gold.conllu"), Path(folder, "text.txt")
            gold.write_text("".join(line.rstrip("\r\n") + "\n" for line in read_lines(path)), "utf-8")
            text.write_text(raw_text(read_conllu(gold)), "utf-8")
            for name, given in ("gold tokens", gold), ("raw text", text):
                print(f"| {path.name}", name, *scores(gold, given, model), sep=" | ", end=" |\n", flush=True)


def print_speeds(bench: Bench) -> None:
    with_field = {"format": "json", "fields": [*DEFAULT_FIELDS, "ud"]}
    rates = rates_of(bench, {"json": {"format": "json"}, "ud": {"format": "ud"}, "json with ud": with_field})
    for name, rate in rates.items():
        print(f"{name}: {rate:,.0f} sentences/s, {rate / rates['json']:.2f} of json's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, nargs="*", help="CoNLL-U files with `# text`, plain or compressed")
    parser.add_argument("--model", help=MODEL_HELP)
    parser.add_argument("--corpus", type=Path, help="raw sentences, one a line, on which to time the format")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the time of each timed run")
    args = parser.parse_args()
    model = ModelFolder.open(args.model)
    if args.gold:
        print_scores(args.gold, model)
    if args.corpus:
        print_speeds(Bench(read_corpus(args.corpus)[:2000], model, "cpu", args.scale))


if __name__ == "__main__":
    main()

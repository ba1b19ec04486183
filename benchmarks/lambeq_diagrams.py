"""Count the full parses of a corpus from which lambeq makes a diagram.

Usage: python benchmarks/lambeq_diagrams.py CORPUS.txt [--format lambeq|auto] [--model DIR]

The corpus has one untokenised sentence a line. lambeq comes with the `readers` extra.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from lambeq import CCGBankParser, CCGTree

from ccgparse import Parser


def read_tree(line: str, format: str) -> CCGTree:
    return (
        CCGTree.from_json(json.loads(line)) if format == "lambeq" else CCGBankParser(".").sentence2tree(line)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--format", choices=["lambeq", "auto"], default="lambeq")
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()

    sentences = args.corpus.read_text("utf-8-sig").splitlines()
    with Parser.load(args.model, device="cpu") as loaded:
        output = loaded.render(sentences=sentences, format=args.format)
    parses = [line for line in output.splitlines() if line.startswith(("{", "("))]
    failures: Counter[str] = Counter()
    for line in parses:
        try:
            read_tree(line, args.format).to_diagram()
        except Exception as error:  # lambeq has no one class for a tree that it cannot use
            failures[f"{type(error).__name__}: {str(error)[:80]}"] += 1

    drawn = len(parses) - failures.total()
    print(f"{len(sentences)} sentences, {len(parses)} full parses, {drawn} diagrams")
    print(f"{100 * drawn / max(len(parses), 1):.2f}% of full parses")
    for failure, count in failures.most_common(10):
        print(f"{count:5} {failure}")


if __name__ == "__main__":
    main()

"""Score dependency extraction against the dependencies that another tool read off the same derivations.

Usage: python benchmarks/extraction.py DERIVATIONS.auto DEPENDENCIES.deps [--errors N]

The second file has a block for each derivation: an `ID=` line, then `head_i category slot argument_j`
lines that count words from 1.
"""

import argparse
from collections import Counter
from pathlib import Path

from ccgparse.derivations.extraction import dependencies_of
from ccgparse.grammar.derivation import leaves
from ccgparse.treebank.auto import read_auto

Link = tuple[int, str, int, int]


def read_links(path: Path) -> list[set[Link]]:
    sentences: list[set[Link]] = []
    for line in path.read_text("utf-8-sig").splitlines():
        if line.startswith("ID="):
            sentences.append(set())
        elif line.strip():
            head, category, slot, argument = line.split()[:4]
            sentences[-1].add((_position(head), category, int(slot), _position(argument)))
    return sentences


def _position(word: str) -> int:
    return int(word.rpartition("_")[2]) - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("derivations", type=Path)
    parser.add_argument("dependencies", type=Path)
    parser.add_argument("--errors", type=int, default=10, help="how many kinds of difference to list")
    args = parser.parse_args()

    right = found = wanted = 0
    differences: Counter[tuple[str, str, int]] = Counter()
    for derivation, gold in zip(read_auto(args.derivations), read_links(args.dependencies), strict=True):
        words = leaves(derivation)
        ours = {
            (d.head, words[d.head].category.text, d.slot, d.argument) for d in dependencies_of(derivation)
        }
        right, found, wanted = right + len(ours & gold), found + len(ours), wanted + len(gold)
        differences.update(("extra", category, slot) for _, category, slot, _ in ours - gold)
        differences.update(("missing", category, slot) for _, category, slot, _ in gold - ours)

    print(
        f"{wanted} dependencies: labelled precision {100 * right / found:.2f}, "
        f"recall {100 * right / wanted:.2f}, F1 {200 * right / (found + wanted):.2f}"
    )
    for (kind, category, slot), count in differences.most_common(args.errors):
        print(f"{count:5} {kind:8} {category} {slot}")


if __name__ == "__main__":
    main()

"""How many of the converter's supertags equal gold ones: python -m benchmarks.conversion TREES TAGS"""

import sys
from contextlib import suppress
from pathlib import Path

from ccgparse.evaluation.analysis import comparable
from ccgparse.grammar.derivation import leaves
from ccgparse.treebank.conversion.converter import convert
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.penn import parse_tree, read_trees
from ccgparse.treebank.tagged import read_stagged


def main(trees: Path, tags: Path) -> None:
    right = total = 0
    for (_, text), gold in zip(read_trees(trees), read_stagged(tags), strict=True):
        total += len(gold.words)
        with suppress(ConversionError):
            pairs = zip(leaves(convert(parse_tree(text))), gold.categories, strict=True)
            right += sum(comparable(leaf.category.text) == comparable(tag or "") for leaf, tag in pairs)
    print(f"{right / total:.1%} of {total:,} supertags are equal")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

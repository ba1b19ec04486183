"""Score a model's entities against the teacher's, on the labelled sentences that training leaves out.

    python -m models.en.recipe.entity_scores LABELLED_FILE... [--model DIR]

An entity is right if its words and its label are.
"""

import argparse
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from ccgparse import Parser
from ccgparse.training.teacher.annotations import Annotation, read_annotations
from models.en.recipe.labelled import is_held_out


def spans_of(tags: Sequence[str]) -> set[tuple[str, int, int]]:
    return {
        (tag[2:], start, start + 1 + len(list(takewhile(f"I{tag[1:]}".__eq__, tags[start + 1 :]))))
        for start, tag in enumerate(tags)
        if tag.startswith("B-")
    }


def summary(parser: Parser, trees: Sequence[Annotation]) -> str:
    right = found = wanted = 0
    results = parser.parse(tokens=[list(tree.words) for tree in trees], fields=["entities"])
    for tree, result in zip(trees, results, strict=True):
        ours = {(entity.label, entity.start, entity.end) for entity in result.entities or ()}
        theirs = spans_of(tree.entities or ())
        right, found, wanted = right + len(ours & theirs), found + len(ours), wanted + len(theirs)
    return (
        f"{len(trees):,} sentences, {wanted:,} entities: precision {right / max(found, 1):.1%}, "
        f"recall {right / max(wanted, 1):.1%}, F1 {2 * right / max(found + wanted, 1):.1%}"
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("files", nargs="+", type=Path, metavar="LABELLED_FILE")
    arguments.add_argument("--model", type=Path, metavar="DIR")
    args = arguments.parse_args()
    trees = [t for path in args.files for t in read_annotations(path) if t.entities and is_held_out(t.words)]
    with Parser.load(args.model) as parser:
        print(summary(parser, trees))


if __name__ == "__main__":
    main()

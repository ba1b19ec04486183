"""Converting a file of trees, with an account of the ones that are dropped."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.grammar.derivation import Derivation
from ccgparse.treebank.conversion.converter import convert
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.penn import parse_tree, read_trees


@dataclass
class Coverage:
    converted: int = 0
    dropped: list[tuple[str, str]] = field(default_factory=list)  # a tree's id, and why

    def __str__(self) -> str:
        total = self.converted + len(self.dropped)
        reasons = Counter(reason for _, reason in self.dropped).most_common()
        summary = f"converted {self.converted:,} of {total:,} trees ({self.converted / max(total, 1):.1%})"
        return "\n".join([summary, *(f"{count:8,}  {reason}" for reason, count in reasons)])


def convert_treebank(path: Path, coverage: Coverage) -> Iterator[tuple[str, Derivation]]:
    """Each derivation with its id, `document.number`."""
    numbers: Counter[str] = Counter()
    for document, text in read_trees(path):
        numbers[document] += 1
        name = f"{document}.{numbers[document]}"
        try:
            derivation = convert(parse_tree(text))
        except (ConversionError, InputError) as error:
            coverage.dropped.append((name, str(error)))
        else:
            coverage.converted += 1
            yield name, derivation

"""Training corpora: AUTO files, `word|POS|category` files and CCGbank folders."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_lines
from ccgparse.grammar.derivation import rule_instances
from ccgparse.treebank.auto import read_auto
from ccgparse.treebank.tagged import TaggedSentence, read_stagged, tagged_from_derivation

Split = Literal["train", "dev", "test"]

CCGBANK_SECTIONS: dict[Split, range] = {"train": range(2, 22), "dev": range(1), "test": range(23, 24)}


class Corpus(NamedTuple):
    sentences: list[TaggedSentence]
    rule_counts: Counter[tuple[str, str]]  # empty when no file held derivations


def read_corpus(paths: Iterable[Path], split: Split = "train") -> Corpus:
    """Read files whole, and of a CCGbank folder the usual sections for `split`."""
    corpus = Corpus([], Counter())
    for file in (file for path in paths for file in corpus_files(path, split)):
        if holds_derivations(file):
            for derivation in read_auto(file):
                corpus.sentences.append(tagged_from_derivation(derivation))
                corpus.rule_counts.update(rule_instances(derivation))
        else:
            corpus.sentences.extend(read_stagged(file))
    return corpus


def corpus_files(path: Path, split: Split) -> list[Path]:
    if not path.is_dir():
        return [path]
    sections = [f"{section:02}" for section in CCGBANK_SECTIONS[split]]
    for root in (path / "data" / "AUTO", path / "AUTO", path):
        if files := [file for section in sections for file in sorted(root.glob(f"{section}/*.auto"))]:
            return files
    wanted = sections[0] if len(sections) == 1 else f"{sections[0]} to {sections[-1]}"
    raise InputError(f"{path} is not a CCGbank folder: it has no data/AUTO/NN/*.auto for section {wanted}")


def holds_derivations(file: Path) -> bool:
    lines = (line.strip() for line in read_lines(file))
    first = next((line for line in lines if line and not line.startswith("# ")), "")
    return first.startswith(("ID=", "(<"))

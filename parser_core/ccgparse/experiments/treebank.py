"""An experiment's training, development and test data."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import parse_lines
from ccgparse.base.writing import write_whole
from ccgparse.evaluation.analysis import Gold
from ccgparse.evaluation.gold import parg_path, read_gold
from ccgparse.experiments.folder import ExperimentFolder, digest
from ccgparse.treebank.auto import parse_auto
from ccgparse.treebank.corpus import Corpus, Split, corpus_files, holds_derivations, read_corpus

SPLITS: tuple[Split, ...] = ("train", "dev", "test")

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 2000
_FEWEST_DOCUMENTS = 5  # in a held-out part, where there are enough small ones


class Document(NamedTuple):
    name: str
    file: Path
    entries: list[str]  # each sentence's two lines of AUTO text


class Treebank:
    """The paths of each part. Files are read when they are first needed."""

    def __init__(self, paths: Mapping[Split, Sequence[Path]]) -> None:
        self.paths = paths
        self._golds: dict[Split, list[Gold]] = {}

    @cached_property
    def training(self) -> Corpus:
        return read_corpus(self.paths["train"])

    def words(self, split: Split) -> list[Sequence[str]]:
        return [gold.words for gold in self.golds(split)]

    def golds(self, split: Split) -> list[Gold]:
        if split not in self._golds:
            golds = read_gold(self.paths[split], split)
            if not golds:
                raise InputError(f"there are no sentences in {', '.join(map(str, self.paths[split]))}")
            self._golds[split] = golds
        return self._golds[split]


def open_treebank(
    data: Sequence[Path], dev: Sequence[Path], test: Sequence[Path], folder: ExperimentFolder
) -> Treebank:
    """Without `dev` and `test`, a CCGbank folder gives its usual sections, and files give documents."""
    if bool(dev) != bool(test):
        raise InputError("give both --dev and --test, or neither")
    ccgbank = [path for path in data if path.is_dir()]
    paths: dict[Split, Sequence[Path]] = {"train": data, "dev": dev or ccgbank, "test": test or ccgbank}
    fingerprints = {split: digest(_checked_files(paths[split], split)) for split in SPLITS}
    if paths["dev"]:
        treebank = Treebank(paths)
        if not folder.is_settled("data"):
            for split in SPLITS:  # bad data is refused before the folder is bound to it
                treebank.golds(split)
            _check_apart(paths)
        folder.settle({"data": fingerprints})
        return treebank
    files = {split: folder.path / "data" / f"{split}.auto" for split in SPLITS}
    parts = {} if all(map(Path.exists, files.values())) else split_documents(_documents(data))
    folder.settle({"data": fingerprints})
    for split, entries in parts.items():
        write_whole(files[split], "".join(entries))
    return Treebank({split: [file] for split, file in files.items()})


def split_documents(documents: Sequence[Document]) -> dict[Split, list[str]]:
    """Hold out whole documents until each part has a tenth of the sentences, or 2,000.

    So that no source dominates a part, large documents come last, and the next is from the file that
    has given the part least. Hashes of the names decide the rest.
    """
    if len(documents) < len(SPLITS):
        raise InputError(
            f"the ID=document.number lines name {len(documents)} documents, which is too few "
            "to hold any out: give --dev and --test"
        )
    wanted = min(_HELD_OUT_SHARE * sum(len(document.entries) for document in documents), _MOST_HELD_OUT)
    left = sorted(documents, key=lambda document: hashlib.sha256(document.name.encode()).digest())
    parts: dict[Split, list[str]] = {"dev": [], "test": []}
    given = Counter[tuple[Split, Path]]()
    while len(left) > 1 and len(parts[split := min(parts, key=lambda part: len(parts[part]))]) < wanted:
        turns = [(max(len(d.entries), wanted / _FEWEST_DOCUMENTS), given[split, d.file]) for d in left]
        document = left.pop(turns.index(min(turns)))
        parts[split] += document.entries
        given[split, document.file] += len(document.entries)
    return {"train": [entry for document in left for entry in document.entries], **parts}


def _check_apart(paths: Mapping[Split, Sequence[Path]]) -> None:
    parts: dict[Path, Split] = {}
    for split in SPLITS:
        for file in _checked_files(paths[split], split):
            if (first := parts.setdefault(file.resolve(), split)) != split:
                raise InputError(f"{file} is both {first} and {split} data, which must be kept apart")


def _checked_files(paths: Sequence[Path], split: Split) -> list[Path]:
    """The AUTO files of a part, and the PARG files that lie beside those of a CCGbank folder."""
    files = []
    for path in paths:
        for file in corpus_files(path, split):
            if not path.is_dir() and not holds_derivations(file):
                raise InputError(f"{file} holds no AUTO derivations, which the parsers need")
            parg = parg_path(file)
            files += [file, parg] if path.is_dir() and parg.exists() else [file]
    return files


def _documents(files: Sequence[Path]) -> list[Document]:
    documents: dict[str, Document] = {}
    header = ""

    def read_line(line: str) -> None:
        nonlocal header
        if line.startswith("ID="):
            header = line
            return
        if not header:
            raise InputError(
                "no ID=document.number line names this sentence's document: give --dev and --test"
            )
        parse_auto(line)  # so that an error names the user's file and line
        name = header.split()[0].rsplit(".", 1)[0]
        documents.setdefault(name, Document(name, file, [])).entries.append(f"{header}\n{line}\n")
        header = ""

    for file in files:
        for _ in parse_lines(file, read_line, skip=("#",)):
            pass
    return list(documents.values())

"""Gold analyses from AUTO files, with or without PARG files, and from supertagged text."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import cast

from ccgparse.base.errors import InputError
from ccgparse.base.files import parse_lines
from ccgparse.derivations.extraction import dependencies_of
from ccgparse.evaluation.analysis import Gold, Link, comparable
from ccgparse.evaluation.parg import read_parg
from ccgparse.grammar.derivation import Derivation
from ccgparse.treebank.auto import parse_auto
from ccgparse.treebank.corpus import Split, corpus_files, holds_derivations
from ccgparse.treebank.tagged import TaggedSentence, read_stagged, tagged_from_derivation


def read_gold(paths: Sequence[Path], split: Split, parg_paths: Sequence[Path] = ()) -> list[Gold]:
    """Dependencies come from the PARG files that are given or lie in a CCGbank folder.

    Without any, they are read off the gold derivations by the parser's own extraction.
    """
    golds: list[Gold] = []
    given = read_parg(parg_paths) if parg_paths else None
    for path in paths:
        for file in corpus_files(path, split):
            if holds_derivations(file):
                golds += _from_auto(file, _parg_beside(file) if given is None and path.is_dir() else given)
            elif given is None:
                golds += map(_without_links, read_stagged(file))
            else:
                raise InputError(f"PARG files go with AUTO derivations, and {file} has none")
    return golds


def parg_path(auto: Path) -> Path:
    """data/PARG/00/x.parg for data/AUTO/00/x.auto."""
    return auto.absolute().parent.parent.parent / "PARG" / auto.parent.name / f"{auto.stem}.parg"


def _parg_beside(auto: Path) -> dict[str, set[Link]] | None:
    return read_parg([path]) if (path := parg_path(auto)).parent.parent.is_dir() else None


def _from_auto(file: Path, parg: Mapping[str, set[Link]] | None) -> Iterator[Gold]:
    name = ""

    def read_line(line: str) -> Gold | None:
        nonlocal name
        if line.startswith("ID="):
            name = line.split()[0].removeprefix("ID=")
            return None
        derivation = parse_auto(line)
        gold = _without_links(tagged_from_derivation(derivation))
        links = _extracted(derivation, gold) if parg is None else _looked_up(parg, name, gold)
        name = ""
        return gold._replace(links=frozenset(links))

    return filter(None, parse_lines(file, read_line, skip=("#",)))


def _extracted(derivation: Derivation, gold: Gold) -> set[Link]:
    return {Link(d.head, gold.categories[d.head], d.slot, d.argument) for d in dependencies_of(derivation)}


def _looked_up(parg: Mapping[str, set[Link]], name: str, gold: Gold) -> set[Link]:
    if name not in parg:
        raise InputError(
            f"the PARG files have no sentence {name}" if name else "no ID= line to match with PARG"
        )
    if any(max(link.head, link.argument) >= len(gold.words) for link in parg[name]):
        raise InputError(f"the PARG entry for {name} names a word past the sentence's end")
    return parg[name]


def _without_links(sentence: TaggedSentence) -> Gold:
    categories = cast(Sequence[str], sentence.categories)  # both readers give every word one
    return Gold(sentence.words, sentence.pos, [*map(comparable, categories)], None)

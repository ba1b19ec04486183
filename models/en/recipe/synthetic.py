"""Shards of the sentences that are made out of the corpus's own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

from ccgparse.training.teacher.annotations import Annotation
from ccgparse.treebank.conversion.converter import convert
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.penn import PennTree
from ccgparse.treebank.tagged import tagged_from_derivation
from models.en.recipe.constructions import Constructions
from models.en.recipe.labelled import converted, training_trees
from models.en.recipe.shards import Parsed, Shard
from models.en.recipe.shared_objects import shared_objects
from models.en.recipe.styles import Styles
from models.en.recipe.verb_phrases import VerbPhrases

SYNTHETIC = ("styles", "constructions", "shared-objects", "verb-phrases")
SENTENCES_OF_A_CONSTRUCTION = 1000
_LONGEST = 32


def synthetic_shard(name: str, sources: Sequence[Path], folder: Path) -> Path:
    """The shard of one of `SYNTHETIC`, which is written if it is missing."""
    if not (path := folder / f"{name}.safetensors").exists():
        corpus, count = _corpus(tuple(sources)), SENTENCES_OF_A_CONSTRUCTION
        makers = {
            "styles": lambda: _of_dependencies(Styles(corpus).sentences()),
            "constructions": lambda: _of_dependencies(Constructions(corpus).sentences(count)),
            "shared-objects": lambda: _of_phrases(shared_objects(Constructions(corpus), count)),
            "verb-phrases": lambda: converted(VerbPhrases(corpus).sentences(2 * count), Random(0)),
        }
        Shard.of(makers[name]()).save(path)
    return path


@cache
def _corpus(sources: tuple[Path, ...]) -> list[Annotation]:
    return [tree for path in sources for tree in training_trees(path) if len(tree.words) <= _LONGEST]


def _of_dependencies(made: Iterable[tuple[str, Annotation]]) -> Iterator[Parsed]:
    return converted(dict.fromkeys(tree for _, tree in made), Random(0))


def _of_phrases(trees: Iterable[PennTree]) -> Iterator[Parsed]:
    for tree in trees:
        with suppress(ConversionError):
            derivation = convert(tree)
            yield tagged_from_derivation(derivation), derivation

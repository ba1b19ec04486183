"""The model-labelled text as derivations: the teacher's trees, and the sentences that are made of them."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random

from ccgparse.grammar.derivation import Derivation, leaves
from ccgparse.training.teacher.annotations import Annotation, read_annotations
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.dependencies.projective_tree import correct_tags
from ccgparse.treebank.tagged import tagged_from_derivation
from models.en.recipe.shards import Parsed, Shard
from models.en.recipe.styles import retyped, split_hyphens

SHARD_SENTENCES = 10_000
HELD_OUT_EVERY = 100
SPLIT_HYPHEN_SHARE = 0.25


def is_held_out(words: Sequence[str]) -> bool:
    return zlib.crc32(" ".join(words).encode()) % HELD_OUT_EVERY == 0


def training_trees(path: Path) -> Iterator[Annotation]:
    return (tree for tree in read_annotations(path) if not is_held_out(tree.words))


def convert_source(path: Path, folder: Path, numbers: range) -> list[Path]:
    """The shards with these numbers, as far as the source goes. Those that are missing are written."""
    shards = [folder / f"{path.name.partition('.')[0]}-{number:02}.safetensors" for number in numbers]
    trees, place = training_trees(path), 0
    for number, shard in zip(numbers, shards, strict=True):
        if not shard.exists():
            start = number * SHARD_SENTENCES - place
            if not (part := list(islice(trees, start, start + SHARD_SENTENCES))):
                break
            place += start + SHARD_SENTENCES
            chance = Random(shard.stem)
            Shard.of(converted((retyped(tree, chance) for tree in part), chance)).save(shard)
    return [shard for shard in shards if shard.exists()]


def converted(trees: Iterable[Annotation], chance: Random) -> Iterator[Parsed]:
    """The sentences that have a derivation, with the teacher's own POS tags and entities."""
    for tree in trees:
        with suppress(ConversionError):
            derivation = tree.derivation()
            pos = correct_tags(tree.words, tree.pos)
            if any("-" in word[1:-1] for word in tree.words) and chance.random() < SPLIT_HYPHEN_SHARE:
                yield _with_split_hyphens(tree, pos, derivation)
            else:
                sentence = tagged_from_derivation(derivation)
                yield sentence._replace(words=tree.words, pos=tuple(pos), entities=tree.entities), derivation


def _with_split_hyphens(tree: Annotation, tags: Sequence[str], derivation: Derivation) -> Parsed:
    """The parts of a word have no known POS tag, and are all in its entity."""
    pos: list[str | None] = []
    entities: list[str | None] = []
    for leaf, tag, entity in zip(leaves(derivation), tags, tree.entities or [None] * len(tags), strict=True):
        hyphens = len(leaves(split_hyphens(leaf))) // 2
        pos += [None, "HYPH"] * hyphens + [None] if hyphens else [tag]
        entities += [entity, *[entity and entity.replace("B-", "I-")] * 2 * hyphens]
    split = split_hyphens(derivation)
    return tagged_from_derivation(split)._replace(pos=tuple(pos), entities=tuple(entities)), split

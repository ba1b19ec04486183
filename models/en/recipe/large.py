"""Train the next en-large, on the same data as the default model.

    python -m models.en.recipe.large DATA START WORK OUTPUT

START is the large model whose weights it starts from. WORK may be that of the default model's recipe. It
keeps about 3 KB for each word that is read.
"""

import argparse
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np

from ccgparse.model.folder import ModelFolder
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.table import SentenceTable
from ccgparse.training.teacher.store import ReadingStore
from ccgparse.training.trainer import train
from ccgparse.treebank.corpus import read_corpus
from models.en.recipe.after_training import add_parse_model
from models.en.recipe.labelled import convert_source
from models.en.recipe.shards import Shard
from models.en.recipe.synthetic import SYNTHETIC, synthetic_shard
from models.en.recipe.teacher import READINGS, SOURCES, labelled_file
from models.en.recipe.treebanks import TREEBANKS, convert_gold, convert_web
from models.en.recipe.ud import add_ud
from models.en.recipe.weighting import rule_counts

NAME = "en-large-2.0.0"
SETTINGS = TrainingSettings(
    epochs=4,
    learning_rate=0.0015,
    batch_words=1500,
    input_dropout=0.12,
    dropout=0.15,
    word_dropout=0.1,
    weight_decay=0.05,
    vocabulary_size=4000,
    min_affix_count=60,
    min_category_count=6,
)
# The transformer is slow, so only so many words of each part are read, and used so many times an epoch.
SAMPLES = {
    "masc": (100_000, 3),
    "gum": (100_000, 2),
    "ewt": (210_000, 1),
    "craft": (120_000, 1),
    "questions": (40_000, 1),
    "everyday": (15_000, 1),
    "recipes": (10_000, 1),
    "sums": (10_000, 1),
    "wikinews": (20_000, 1),
    "news": (60_000, 1),
    "fiction": (50_000, 1),
    "technical": (40_000, 1),
    "informal": (25_000, 1),
    "speeches": (10_000, 1),
    "oanc": (20_000, 1),
    "wikipedia": (25_000, 1),
    "styles": (30_000, 1),
    "constructions": (50_000, 1),
    "shared-objects": (6_000, 1),
    "verb-phrases": (15_000, 1),
}
_RARE_KIND_ODDS = 4


def training_data(data: Path, work: Path) -> tuple[SentenceTable, Counter[tuple[str, str]]]:
    sources = [labelled_file(name, data, work) for name in SOURCES]
    paths = {name: convert_gold(data / "treebanks" / f"{name}.ptb.xz", work) for name in TREEBANKS}
    paths |= {
        name: convert_source(file, work, range(1))[0] for name, file in zip(SOURCES, sources, strict=True)
    }
    paths |= {name: synthetic_shard(name, sources, work) for name in SYNTHETIC}
    paths["ewt"] = convert_web(data, work)
    shards = {name: Shard.load(path) for name, path in paths.items()}
    table = SentenceTable.joined([_sample(shards[name], *SAMPLES[name]) for name in SAMPLES])
    gold = [shards.pop(name) for name in TREEBANKS]
    return table, rule_counts(gold, list(shards.values()))


def _sample(shard: Shard, words: int, copies: int) -> SentenceTable:
    """At random, but sentences with a rare construction are likelier. A larger sample extends a smaller."""
    lots = np.random.default_rng(0).random(len(shard.table))
    rare = {number for kind, numbers in shard.kinds.items() if kind != "imperative" for number in numbers}
    lots[list(rare)] /= _RARE_KIND_ODDS
    order, counts = np.argsort(lots), np.zeros(len(lots), np.int64)
    counts[order[np.cumsum(shard.table.lengths[order]) <= words]] = copies
    return shard.table.repeated(counts)


def train_tagger(data: Path, start: Path, work: Path, output: Path, threads: int | None) -> None:
    sentences, counts = training_data(data, work)
    with closing(ReadingStore(work / READINGS, "auto")) as store:
        train(
            sentences,
            output,
            dev=read_corpus([work / "gum-dev.auto"]).sentences,
            rule_counts=counts,
            settings=SETTINGS,
            warm_start=ModelFolder.open(start),
            reader=store,
            name=NAME,
            checkpoint=work / "large.checkpoint",
            resume=True,
            overwrite=True,
            threads=threads,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "start", "work", "output"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    train_tagger(args.data, args.start, args.work, args.output, args.threads)
    add_parse_model(args.work, args.output)
    add_ud(args.data, args.work, args.output)


if __name__ == "__main__":
    main()

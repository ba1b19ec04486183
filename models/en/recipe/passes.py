"""The passes of training. Each starts from the weights of the one before."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ccgparse.training.settings import TrainingSettings
from ccgparse.training.table import SentenceTable
from models.en.recipe.labelled import convert_source
from models.en.recipe.made import MADE, made_shard
from models.en.recipe.mixture import rule_counts, weighted
from models.en.recipe.shards import Shard
from models.en.recipe.teacher import SOURCES, labelled_file
from models.en.recipe.treebanks import convert_gold, pos_sentences


class Pass(NamedTuple):
    treebanks: dict[str, int]  # copies of each
    shards: dict[str, range]  # of each model-labelled source
    settings: TrainingSettings
    vectors: str | None = None  # the first embeddings of new words


_EVERYTHING = dict.fromkeys(SOURCES, range(100))
_LONG = TrainingSettings(
    epochs=5,
    learning_rate=0.004,
    warm_up=0.02,
    batch_words=2000,
    input_dropout=0.08,
    dropout=0.08,
    entity_weight=0.6,
    vocabulary_size=64_000,
    min_word_count=4,
    min_affix_count=8,
    min_category_count=18,
)

PASSES = (Pass({"masc": 3, "gum": 2, "craft": 1}, _EVERYTHING, _LONG, "en_core_web_lg"),)


def data_of(step: Pass, data: Path, work: Path) -> tuple[SentenceTable, Counter[tuple[str, str]]]:
    """The pass's sentences, and the pairs of categories that its grammar allows."""
    gold, labelled = [], []
    for name in step.treebanks:
        gold.append(Shard.load(convert_gold(data / "treebanks" / f"{name}.ptb.xz", work)))
    for name, numbers in step.shards.items():
        labelled += map(Shard.load, convert_source(labelled_file(name, data, work), work, numbers))
    copies = zip(gold, step.treebanks.values(), strict=True)
    tables = [shard.table.repeated(count - 1) for shard, count in copies if count > 1]
    sources = [labelled_file(name, data, work) for name in SOURCES]
    made = [Shard.load(made_shard(name, sources, work)) for name in MADE]
    web = SentenceTable.of(pos_sentences(data / "ud" / "ewt-train.conllu.xz"))
    tables += [weighted(gold + labelled), *(shard.table for shard in made), web]
    return SentenceTable.joined(tables), rule_counts(gold, labelled + made)

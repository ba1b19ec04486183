"""What the model is trained on, and how."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from ccgparse.training.settings import TrainingSettings
from ccgparse.training.table import SentenceTable
from models.en.recipe.labelled import convert_source
from models.en.recipe.shards import Shard
from models.en.recipe.synthetic import SYNTHETIC, synthetic_shard
from models.en.recipe.teacher import SOURCES, labelled_file
from models.en.recipe.treebanks import convert_gold, convert_web
from models.en.recipe.weighting import rule_counts, weighted

TREEBANK_COPIES = {"masc": 5, "gum": 3, "craft": 1}
WEB_COPIES = 3
VECTORS = "en_core_web_lg"  # the first embeddings of new words
_FIRST_RUN = TrainingSettings(
    epochs=4,  # the best one on the development trees is kept
    learning_rate=0.004,
    warm_up=0.02,
    batch_words=2000,
    input_dropout=0.08,
    dropout=0.08,
    entity_weight=0.6,
    vocabulary_size=64_000,
    min_word_count=4,
    min_affix_count=8,
    min_category_count=58,  # each category costs speed
)
# Each run starts from the weights that the one before it kept.
RUNS = (
    _FIRST_RUN,
    replace(_FIRST_RUN, epochs=3, learning_rate=0.0025, batch_words=4000, arc_weight=2.0),
    replace(_FIRST_RUN, epochs=1, learning_rate=0.001, batch_words=4000, arc_weight=2.0),
)
_SHARDS = range(10)  # the most of one source, so that Wikipedia does not outweigh the rest


def training_data(data: Path, work: Path) -> tuple[SentenceTable, Counter[tuple[str, str]]]:
    """The sentences, and the pairs of categories that the grammar allows."""
    gold = [Shard.load(convert_gold(data / "treebanks" / f"{name}.ptb.xz", work)) for name in TREEBANK_COPIES]
    sources = [labelled_file(name, data, work) for name in SOURCES]
    labelled = [Shard.load(shard) for source in sources for shard in convert_source(source, work, _SHARDS)]
    copies = zip(gold, TREEBANK_COPIES.values(), strict=True)
    tables = [shard.table.repeated(count - 1) for shard, count in copies if count > 1]
    synthetic = [Shard.load(synthetic_shard(name, sources, work)) for name in SYNTHETIC]
    web = Shard.load(convert_web(data, work))
    tables += [
        weighted(gold + labelled),
        *(shard.table for shard in synthetic),
        web.table.repeated(WEB_COPIES),
    ]
    return SentenceTable.joined(tables), rule_counts(gold, [*labelled, *synthetic, web])

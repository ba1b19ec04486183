"""How a supertagger is trained."""

import math
from dataclasses import asdict, dataclass

from ccgparse.base.errors import InputError

OPTIMISERS = ("adam", "sgd")
_SHARES = ("warm_up", "momentum", "input_dropout", "dropout", "word_dropout")
_MAY_BE_ZERO = (*_SHARES, "batch_sentences", "weight_decay", "pos_weight", "entity_weight", "seed")


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """docs/training.md describes each setting. Counts take a repeated sentence object once."""

    epochs: int = 10
    optimiser: str = "adam"
    learning_rate: float = 0.005
    warm_up: float = 0.04  # adam: the share of the run over which the rate rises
    momentum: float = 0.9
    weight_decay: float = 0.02
    clip_norm: float = 1.0
    batch_words: int = 1000
    batch_sentences: int = 0  # when set, it takes the place of batch_words
    input_dropout: float = 0.15
    dropout: float = 0.15
    word_dropout: float = 0.05
    pos_weight: float = 0.3  # 0: no POS head
    entity_weight: float = 0.5  # 0: no entity head
    arc_weight: float = 1.0
    vocabulary_size: int = 50_000
    min_word_count: int = 3
    min_affix_count: int = 3
    min_category_count: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        if self.optimiser not in OPTIMISERS:
            raise InputError(f"optimiser must be one of {OPTIMISERS}, not {self.optimiser!r}")
        for name, value in asdict(self).items():
            if name == "optimiser":
                continue
            if not math.isfinite(value) or value < 0 or (value == 0 and name not in _MAY_BE_ZERO):
                least = "at least 0" if name in _MAY_BE_ZERO else "above 0"
                raise InputError(f"{name} must be {least}, not {value}")
            if name in _SHARES and value >= 1:
                raise InputError(f"{name} must be below 1, not {value}")


PAPER_TRAINING = TrainingSettings(
    epochs=30,
    optimiser="sgd",
    learning_rate=0.01,
    momentum=0.7,
    weight_decay=1e-6,
    clip_norm=5.0,
    batch_sentences=1,
    input_dropout=0.5,
    dropout=0.0,
    word_dropout=0.0,
    pos_weight=0.0,
)

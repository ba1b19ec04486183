"""What an experiment's results depend on, besides its treebank."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ccgparse.base.errors import InputError


@dataclass(frozen=True, kw_only=True)
class ExperimentSettings:
    """docs/experiments.md describes each setting. The epochs and the copies are the paper's."""

    epochs: int = 30
    vectors: str | None = None
    parser_sentences: int | None = None
    raw: Sequence[Path] = ()
    raw_words: int | None = None
    gold_copies: int = 15
    device: str = "auto"
    threads: int | None = None

    def __post_init__(self) -> None:
        for name in ("epochs", "parser_sentences", "raw_words", "gold_copies", "threads"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"--{name.replace('_', '-')} must be at least 1, not {value}")
        if self.raw_words and not self.raw:
            raise InputError("--raw-words goes with --raw")

    @property
    def tritraining_epochs(self) -> int:
        """The gold data is seen about as often as without raw text, so any gain is that text's."""
        return max(round(self.epochs / self.gold_copies), 1)

"""How a parse model is trained."""

from dataclasses import dataclass

from ccgparse.base.errors import InputError

DECODERS = ("combined", "cky")
TRAINERS = ("log-linear", "perceptron")


@dataclass(frozen=True, kw_only=True)
class ParseTrainingSettings:
    decoder: str = "combined"
    trainer: str = "log-linear"
    epochs: int = 4
    min_count: int = 2  # of a feature in the gold parses
    learning_rate: float = 0.1  # AdaGrad's; the size of the perceptron's steps
    l2: float = 1e-3  # the log-linear trainer's pull to zero, on each weight that a sentence touches
    margin: float = 6.0  # wider than in parsing, since a tagger is surer of its own training data
    beams: tuple[float, ...] = (0.005, 0.001)  # likewise, for "cky"
    tagger_weight: float = 0.0  # during training
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in (("decoder", DECODERS), ("trainer", TRAINERS)):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        for name in ("epochs", "min_count"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1, not {getattr(self, name)}")

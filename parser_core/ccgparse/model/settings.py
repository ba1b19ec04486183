"""The sizes and variants of the network."""

from dataclasses import dataclass

from ccgparse.base.errors import InputError
from ccgparse.text.features import AFFIX_KINDS

PEEPHOLES = ("full", "diagonal", "none")
ARC_DISTANCES = 48  # that the arc scorer tells apart
# What a large network reads of each word: the transformer's vectors, facts about it in the pipeline's
# tree, and pointers back to the words that this tree suggests as its head.
VECTOR_WIDTH, FACTS, POINTERS = 1536, 12, 5
FACT_ROWS, FACT_SIZE = 4096, 32  # row 0 is no fact, and the few hundred that occur are hashed into the rest


@dataclass(frozen=True, kw_only=True)
class NetworkSettings:
    """The shape of a supertagger. `PAPER_NETWORK` is that of Lewis, Lee and Zettlemoyer (2016)."""

    word_size: int = 96
    affix_size: int = 16
    shape_size: int = 8  # 0: the network does not see case
    state_size: int = 144
    layers: int = 2
    hidden_size: int = 128
    arc_size: int = 64  # 0: the network scores no arcs
    cross_feed: bool = True  # whether upper layers read both directions, or only their own
    peepholes: str = "diagonal"

    def __post_init__(self) -> None:
        for name in ("word_size", "affix_size", "state_size", "layers", "hidden_size"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1, not {getattr(self, name)}")
        for name in ("shape_size", "arc_size"):
            if getattr(self, name) < 0:
                raise InputError(f"{name} must be at least 0, not {getattr(self, name)}")
        if self.peepholes not in PEEPHOLES:
            raise InputError(f"peepholes must be one of {PEEPHOLES}, not {self.peepholes!r}")

    def input_size(self, layer: int = 0) -> int:
        if layer == 0:
            return self.word_size + AFFIX_KINDS * self.affix_size + self.shape_size
        return self.state_size * (2 if self.cross_feed else 1)


PAPER_NETWORK = NetworkSettings(
    word_size=50,
    affix_size=32,
    shape_size=0,
    state_size=128,
    hidden_size=64,
    arc_size=0,
    cross_feed=False,
    peepholes="full",
)

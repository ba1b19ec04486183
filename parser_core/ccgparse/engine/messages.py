"""What the front end and its processes send each other.

Tokens and beams cross the front end as sealed bytes, so it never does any work for a word.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.errors import CcgError, InputError

CHARACTERS_PER_WORD = 6


class EngineError(CcgError):
    """The engine is closed, or its processes cannot be kept running."""


class TooManySentencesError(InputError):
    """A text has more sentences than its `Source` allows."""


class Source(NamedTuple):
    """Input before it is tokenised. Every kind but `text` gives one result an item.

    text: one string of running text. sentences: untokenised strings.
    spaced: strings to split at white space. tokens: lists of words.
    """

    kind: Literal["text", "sentences", "spaced", "tokens"]
    items: Sequence
    offset: int = 0  # code points that came before this text
    max_sentences: int | None = None  # for a text, whose sentences are not counted until it is split

    def estimated_words(self) -> int:
        """About how much work this is. Each item counts one more, so that blank ones are not free."""
        size = sum(map(len, self.items))
        return len(self.items) + (size if self.kind == "tokens" else size // CHARACTERS_PER_WORD)


class Output(NamedTuple):
    """How results are written. With no `fields`, the format's usual ones."""

    format: str = "json"
    fields: tuple[str, ...] | None = None


class Piece(NamedTuple):
    """A few sentences of one request and one length bucket: the unit that is scheduled."""

    content: bytes | Source  # a sealed `TokenBatch`, or a source too small to tokenise beforehand
    output: Output
    bucket: int
    sentences: int
    words: int
    beam: bytes | None = None  # a sealed `Beam`, once the tagger process has seen it


class Divided(NamedTuple):
    """A source's pieces. Sentence i of the input is number `rank[i]` of the pieces laid end to end."""

    pieces: list[Piece]
    rank: NDArray[np.intp]


class Setup(NamedTuple):
    """A process's first message: what its pipeline loads."""

    model: Path
    device: str | None = None  # a PyTorch device, or None for the compiled CPU tagger
    tags: bool = True
    searches: bool = True
    pipeline: type | None = None  # a subclass of `Pipeline` to use in its place


class Task(NamedTuple):
    """A call of one of the pipeline's methods."""

    method: Literal["divide", "tag", "finish", "give_up"]
    arguments: tuple = ()


@dataclass
class Tally:
    """What a process did for one task."""

    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    sentences: dict[str, int] = field(default_factory=dict)  # by status
    words: dict[str, int] = field(default_factory=dict)  # by status
    steps: int = 0
    padding: int = 0  # cells of the GPU's blocks that held no word
    gpu_bytes: int | None = None


class Failure(NamedTuple):
    """The answer to a task that raised, or whose process died."""

    cause: str
    error: CcgError | None = None  # set when the fault is the caller's to mend

"""What the front end and its processes send each other.

Tokens and beams cross the front end as sealed bytes, so it never does any work for a word.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import CcgError
from ccgparse.pipeline.options import Output, Source


class EngineError(CcgError):
    """The engine is closed, or its processes cannot be kept running."""


class Piece(NamedTuple):
    """A few sentences of one request and one length bucket: the unit that is scheduled."""

    content: bytes | Source  # a sealed `TokenBatch`, or a source too small to tokenise beforehand
    output: Output
    bucket: int
    sentences: int
    words: int  # times the output's effort
    beam: bytes | None = None  # a sealed `Scores`, once the tagger process has seen it
    constraints: bytes | None = None  # a sealed list, checked, with an entry for each sentence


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
    ranks: bool = False  # warm the n-best kernel too, which otherwise loads when it is first needed
    decoder: str = "astar"  # and likewise this decoder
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

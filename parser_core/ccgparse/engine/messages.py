"""What the front end, the workers and the tagger process send each other.

Words that a worker has tokenised cross the front end as sealed bytes, and scores never cross it.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ccgparse.base.errors import CcgError
from ccgparse.decoders import DEFAULT_DECODER
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.tally import Tally

# Why a batch left for a tagger: it was full, it had waited the maximum, or there was nothing else to do.
Reason = Literal["full", "waited", "idle"]
# Runs in a worker, on a piece's records and the index of its first sentence. It must be picklable.
Pack = Callable[[list[bytes], int], Any]


class EngineError(CcgError):
    """The engine is closed, or its processes cannot be kept running."""


class Setup(NamedTuple):
    """A process's first message: what it loads. Code is named, so that the front end need not import it."""

    model: Path
    device: str | None = None  # the tagger process's PyTorch device, or None if there is no such process
    ranks: bool = False  # warm the n-best kernel too, which otherwise loads when it is first needed
    decoder: str = DEFAULT_DECODER  # and likewise this decoder
    steps: tuple[str, ...] = ()  # and these steps
    max_wait: float = 0.01  # seconds that a bucket may wait for more sentences
    patience: float = 60.0  # seconds after which a worker takes the tagger process for hung
    threads: int = 1  # that its libraries may start
    tagger_socket: int | None = None  # an inherited descriptor, by which workers reach the tagger process
    has_side_lane: bool = False  # a second socket and thread, for quick work while the first is held up
    worker: str = "ccgparse.engine.worker:Worker"
    device_loader: str = "ccgparse.taggers:load_device_tagger"


class Piece(NamedTuple):
    """Neighbouring sentences of one request."""

    content: Source | bytes  # once a worker has divided it, a sealed `TokenBatch` and its constraints
    output: Output
    pack: Pack
    first: int  # the index of its first sentence in the request
    sentences: int  # 1 for a text that is not yet split
    words: int  # its estimated work: words, times the output's effort


class Progress(NamedTuple):
    """How far a worker got with a piece."""

    packed: list[Any]  # of the sentences that it finished, if there are any
    rest: Piece | None  # what it hands back


class SliceDone(NamedTuple):
    progress: list[Progress]  # for each piece
    seconds: float  # of CPU time
    last: int  # the piece that it worked on last, whose caller pays for any extra time


class Task(NamedTuple):
    """A call of one of a worker's methods."""

    method: Literal["parse", "exchange", "divide", "count", "give_up"]
    arguments: tuple = ()


class DeviceUse(NamedTuple):
    """What the tagger process has done since it last told a worker."""

    batches: list[tuple[Reason, int]]  # with the sentences of each
    seconds: float
    padding: int  # cells that held no word
    reserved_bytes: int


class Report(NamedTuple):
    """Goes with each of a worker's answers."""

    tally: Tally
    device_uses: list[DeviceUse]
    tagger_hung: bool


class Failure(NamedTuple):
    """The answer to a task that raised, or whose process died."""

    cause: str
    error: CcgError | None = None  # set when the fault is the caller's to mend

    @classmethod
    def of(cls, error: CcgError) -> "Failure":
        return cls(str(error), error)

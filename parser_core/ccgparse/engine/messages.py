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
from ccgparse.search.options import SearchOptions

CHARACTERS_PER_WORD = 6


class EngineError(CcgError):
    """The engine is closed, or its processes cannot be kept running."""


class TooManySentencesError(InputError):
    """A text has more sentences than its `Source` allows."""


class ConstraintError(InputError):
    """Made from the index of the sentence at fault, or None, and the cause."""

    @property
    def field(self) -> str:
        return "constraints" if self.args[0] is None else f"constraints[{self.args[0]}]"

    def __str__(self) -> str:
        return f"{self.field}: {self.args[1]}"


class Source(NamedTuple):
    """Input before it is tokenised. Every kind but `text` gives one result an item.

    text: one string of running text. sentences: untokenised strings.
    spaced: strings to split at white space. tokens: lists of words.
    """

    kind: Literal["text", "sentences", "spaced", "tokens"]
    items: Sequence
    offset: int | NDArray[np.integer] = 0  # code points before this text; or a column, with one for each word
    max_sentences: int | None = None  # for a text, whose sentences are not counted until it is split
    # One a sentence, as the caller gave them: None, `Constraints` or a mapping of its fields.
    constraints: Sequence | None = None
    first_sentence: int = 0  # the caller's number for it, to name a constraint at fault

    def part(self, start: int, stop: int) -> "Source":
        return self._replace(
            items=self.items[start:stop],
            constraints=self.constraints and self.constraints[start:stop],
            first_sentence=self.first_sentence + start,
        )

    def estimated_words(self) -> int:
        """About how much work this is. Each item counts one more, so that blank ones are not free."""
        size = sum(map(len, self.items))
        return len(self.items) + (size if self.kind == "tokens" else size // CHARACTERS_PER_WORD)


class Output(NamedTuple):
    """How results are found and written. None gives the format's usual fields, or the usual search."""

    format: str = "json"
    fields: tuple[str, ...] | None = None
    search: SearchOptions | None = None

    @property
    def nbest(self) -> int:
        return self.search.nbest if self.search else 1

    @property
    def decoder(self) -> str:
        return self.search.decoder if self.search else "astar"

    @property
    def effort(self) -> int:
        """How many words of the usual search one word counts for, in queues and against their limits."""
        return self.search.effort if self.search else 1


class Piece(NamedTuple):
    """A few sentences of one request and one length bucket: the unit that is scheduled."""

    content: bytes | Source  # a sealed `TokenBatch`, or a source too small to tokenise beforehand
    output: Output
    bucket: int
    sentences: int
    words: int  # times the output's effort
    beam: bytes | None = None  # a sealed `Beam`, once the tagger process has seen it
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

"""What the pipeline is given: a source of sentences, and the output that is wanted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.decoders import DEFAULT_DECODER
from ccgparse.decoders.options import OptionError, SearchOptions
from ccgparse.pipeline.sealed_list import SealedList
from ccgparse.text.options import USUAL_SPLITTING, Splitting

CHARACTERS_PER_WORD = 6


class TooManySentencesError(OptionError):
    """Running text has more sentences than its `Source` allows."""


class ConstraintError(OptionError):
    """Made from the index of the sentence at fault, or None, and the cause."""

    @property
    def field(self) -> str:
        return "constraints" if self.args[0] is None else f"constraints[{self.args[0]}]"

    def __str__(self) -> str:
        return f"{self.field}: {self.args[1]}"


class Source(NamedTuple):
    """Input before it is tokenised.

    text: one string of running text. documents: many such strings. The others give one result an item.
    sentences: untokenised strings. spaced: strings to split at white space. tokens: lists of words.
    """

    kind: Literal["text", "documents", "sentences", "spaced", "tokens"]
    items: Sequence
    offset: int | NDArray[np.integer] = 0  # code points before this text; or a column, with one for each word
    max_sentences: int | None = None  # for running text, whose sentences are not counted until it is split
    # One a sentence, as the caller gave them: None, `Constraints` or a mapping of its fields.
    constraints: Sequence | None = None
    first_sentence: int = 0  # the caller's number for it, to name a constraint at fault
    splitting: Splitting = USUAL_SPLITTING
    known_sizes: NDArray[np.int64] | None = None  # of `sizes`, so that sealed items need not be read

    @property
    def is_running_text(self) -> bool:
        return self.kind in ("text", "documents")

    def sizes(self) -> NDArray[np.int64]:
        """Of each item: in words for `tokens`, and otherwise in characters."""
        if self.known_sizes is not None:
            return self.known_sizes
        return np.fromiter(map(len, self.items), np.int64, len(self.items))

    def sealed(self) -> "Source":
        """The same, but cheap to pickle and to cut into parts."""
        constraints = self.constraints and SealedList.of(self.constraints)
        return self._replace(
            items=SealedList.of(self.items), constraints=constraints, known_sizes=self.sizes()
        )

    def part(self, start: int, stop: int) -> "Source":
        return self._replace(
            items=self.items[start:stop],
            constraints=self.constraints and self.constraints[start:stop],
            first_sentence=self.first_sentence + start,
            known_sizes=None if self.known_sizes is None else self.known_sizes[start:stop],
        )

    def estimated_words(self) -> int:
        """About how much work this is. Each item counts one more, so that blank ones are not free."""
        size = sum(map(len, self.items)) if self.known_sizes is None else int(self.known_sizes.sum())
        return len(self.items) + (size if self.kind == "tokens" else size // CHARACTERS_PER_WORD)


class Output(NamedTuple):
    """How results are found and written. None gives the format's usual fields, or the usual search."""

    format: str = "json"
    fields: tuple[str, ...] | None = None
    search: SearchOptions | None = None
    rank: int = 0  # of the one parse to write, from 1; 0 for all of the n best
    tagging_effort: int = 0  # what a slow tagger adds to `effort`; the engine sets it

    @property
    def nbest(self) -> int:
        return self.search.nbest if self.search else 1

    @property
    def decoder(self) -> str:
        return self.search.decoder if self.search else DEFAULT_DECODER

    @property
    def effort(self) -> int:
        """How many words of the usual search one word counts for, in queues and against their limits."""
        return self.tagging_effort + (self.search.effort if self.search else 1)

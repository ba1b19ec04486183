"""What users may change about finding words and sentences. Needs no Numba."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from ccgparse.base.errors import InputError

MAX_ABBREVIATIONS, LONGEST_ABBREVIATION = 5000, 64


class Splitting(NamedTuple):
    # In lower case and without their stop, which ends no sentence.
    abbreviations: frozenset[str] = frozenset()
    line_breaks: bool = False  # whether each one ends a sentence
    as_ud: bool = False  # whether words are cut as in Universal Dependencies, and not as in CCGbank

    @classmethod
    def of(cls, abbreviations: Iterable[str] | None, line_breaks: bool, *, as_ud: bool = False) -> Self:
        if isinstance(abbreviations, str):
            raise InputError("abbreviations must be a list, not one string")
        words = [*(abbreviations or ())]
        if len(words) > MAX_ABBREVIATIONS:
            raise InputError(
                f"there are {len(words):,} abbreviations, and the limit is {MAX_ABBREVIATIONS:,}"
            )
        for word in words:
            if not isinstance(word, str) or len(word.split()) != 1 or len(word) > LONGEST_ABBREVIATION:
                rule = f"an abbreviation is one word of at most {LONGEST_ABBREVIATION} characters"
                raise InputError(f"{rule}, not {word!r:.80}")
        own = frozenset(word.strip().lower().removesuffix(".") for word in words)
        return cls(own, bool(line_breaks), as_ud)


USUAL_SPLITTING = Splitting()

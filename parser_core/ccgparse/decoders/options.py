"""What a caller can ask of the search: options for a whole request, and constraints on one sentence."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from ccgparse.base.errors import InputError
from ccgparse.decoders import DECODERS, DEFAULT_DECODER, NBEST_DECODERS
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.tables import Tables

MAX_NBEST = 50
_COSTLY_BEAM = 1e-6
_LOWEST_SCORE = -1e6  # so that a sentence's sum is finite in 32 bits
_ROUNDING = 1e-3  # by which a log probability may exceed 0

# One word's natural log probabilities, by category.
WordScores = Mapping[str, float] | Sequence[tuple[str, float]]


class OptionError(InputError):
    """Made from the name of the option at fault, and the message."""

    @property
    def field(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return str(self.args[1])


@dataclass(frozen=True)
class SearchOptions:
    """Holds for every sentence of a request. None leaves the model's roots, or the usual beam."""

    nbest: int = 1
    roots: Sequence[str] | None = None
    beam: float | None = None
    decoder: str = DEFAULT_DECODER

    def __post_init__(self) -> None:
        if not (_is_number(self.nbest, Integral) and 1 <= self.nbest <= MAX_NBEST):
            raise _refusal("nbest", f"a whole number from 1 to {MAX_NBEST}", self.nbest)
        if not (isinstance(self.decoder, str) and self.decoder in DECODERS):
            raise _refusal("decoder", f"one of {', '.join(DECODERS)}", self.decoder)
        if self.nbest > 1 and self.decoder not in NBEST_DECODERS:
            able = " or ".join(NBEST_DECODERS)
            message = f"nbest above 1 needs the decoder {able}: {self.decoder} finds one parse"
            raise OptionError("nbest", message)
        if self.beam is not None and not (_is_number(self.beam, Real) and 0 < self.beam <= 1):
            raise _refusal("beam", "above 0 and at most 1", self.beam)
        if self.roots is not None:
            if not (_is_list(self.roots) and self.roots):
                raise _refusal("roots", "a list of one or more categories", self.roots)
            object.__setattr__(self, "roots", tuple(sorted({_category("roots", r) for r in self.roots})))

    @property
    def effort(self) -> int:
        """Roughly how many usual searches this costs. With fewer roots, more of them fail and widen."""
        is_wide = self.roots is not None or (self.beam is not None and self.beam < _COSTLY_BEAM)
        searches = (2 + self.nbest // 5 if self.nbest > 1 else 1) + (4 if is_wide else 0)
        return searches * DECODERS[self.decoder].effort

    def unless_usual(self) -> "SearchOptions | None":
        return None if self == USUAL_SEARCH else self

    def check(self, tables: Tables) -> None:
        """Refuse roots that the model does not have."""
        known = [parse_category(root).text for root in tables.roots]
        for root in self.roots or ():
            if root not in known:
                raise _fault("roots", f"{root} is not one of this model's roots, which are {' '.join(known)}")


@dataclass(frozen=True)
class Constraints:
    """Holds for one sentence. Words count from 0, and a span's end is the word after its last.

    `categories` forces a category on each word that it names. `spans` must be constituents.
    `tag_scores` has an entry for each word, which replaces the tagger's scores unless it is None.
    All three are kept as tuples, so constraints can be hashed.
    """

    categories: Mapping[int, str] | Sequence[tuple[int, str]] = ()
    spans: Sequence[tuple[int, int]] = ()
    tag_scores: Sequence[WordScores | None] | None = None

    def __post_init__(self) -> None:
        forced: dict[int, str] = {}
        for word, name in _pairs("categories", self.categories, "a mapping from word index to category"):
            if not (_is_number(word, Integral) and word >= 0):
                raise _refusal("categories", "a whole number from 0", word, "a word index")
            if word in forced:
                raise _fault("categories", f"word {word} is given twice")
            forced[int(word)] = _category("categories", name)
        object.__setattr__(self, "categories", tuple(sorted(forced.items())))

        spans = set()
        for start, end in _pairs("spans", self.spans, "a list of [start, end] pairs"):
            if not (_is_number(start, Integral) and _is_number(end, Integral) and 0 <= start < end):
                raise _refusal("spans", "two whole numbers with 0 <= start < end", [start, end], "a span")
            spans.add((int(start), int(end)))
        object.__setattr__(self, "spans", tuple(sorted(spans)))

        if self.tag_scores is not None:
            if not _is_list(self.tag_scores):
                raise _refusal("tag_scores", "a list with an entry for each word", self.tag_scores)
            words = (
                None if scores is None else _word_scores(f"tag_scores[{word}]", scores)
                for word, scores in enumerate(self.tag_scores)
            )
            object.__setattr__(self, "tag_scores", tuple(words))

    def check(self, tables: Tables, n_words: int | None = None) -> None:
        """Refuse categories that the model lacks and, given `n_words`, words that the sentence lacks."""
        forced, known = dict(self.categories), tag_ids(tables)
        named = [("categories", name) for name in forced.values()]
        for word, scores in enumerate(self.tag_scores or ()):
            named += ((f"tag_scores[{word}]", name) for name in dict(scores or ()))
        for field, name in named:
            if name not in known:
                raise _fault(field, f"{name} is not one of this model's lexical categories")
        if n_words is None:
            return
        if forced and max(forced) >= n_words:
            raise _fault("categories", f"there is no word {max(forced)} among {n_words}, counted from 0")
        for start, end in self.spans:
            if end > n_words:
                raise _fault("spans", f"[{start}, {end}] goes beyond the sentence's {n_words} words")
        if self.tag_scores is not None and len(self.tag_scores) != n_words:
            raise OptionError(
                "tag_scores", f"tag_scores has {len(self.tag_scores)} entries for {n_words} words"
            )


@lru_cache(4)
def tag_ids(tables: Tables) -> dict[str, int]:
    """The lexical categories' numbers, by their standard spelling."""
    return {
        parse_category(name).text: tag for tag, name in enumerate(tables.category_names[: len(tables.tags)])
    }


def _word_scores(field: str, given: Any) -> tuple[tuple[str, float], ...]:
    """Best first. Minus infinity rules a category out."""
    scores: dict[str, float] = {}
    for name, score in _pairs(field, given, "a mapping from category to log probability"):
        category = _category(field, name)
        if not (_is_number(score, Real) and score <= _ROUNDING):
            raise _refusal(field, "a log probability, at most 0", score, f"the score of {category}")
        if category in scores:
            raise _fault(field, f"{category} is given twice")
        scores[category] = score
    possible = [(name, float(max(s, _LOWEST_SCORE))) for name, s in scores.items() if s > -math.inf]
    if not possible:
        raise OptionError(field, f"{field} needs at least one category with a finite score")
    return tuple(sorted(possible, key=lambda pair: (-pair[1], pair[0])))


def _pairs(field: str, given: Any, expected: str) -> Sequence[tuple[Any, Any]]:
    pairs = list(given.items()) if isinstance(given, Mapping) else given
    if not (_is_list(pairs) and all(_is_list(pair) and len(pair) == 2 for pair in pairs)):
        raise _refusal(field, expected, given)
    return pairs


def _category(field: str, name: object) -> str:
    if not isinstance(name, str):
        raise _refusal(field, "a string", name, "a category")
    try:
        return parse_category(name.strip()).text
    except InputError as error:
        raise _fault(field, str(error)) from None


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _is_number(value: object, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _fault(field: str, cause: str) -> OptionError:
    return OptionError(field, f"{field}: {cause}")


def _refusal(field: str, expected: str, value: object, part: str = "") -> OptionError:
    cause = f"must be {expected}, not {reprlib.repr(value)}"
    return _fault(field, f"{part} {cause}") if part else OptionError(field, f"{field} {cause}")


USUAL_SEARCH = SearchOptions()

"""One sentence as the search sees it: the costs of its tags and arcs, and cues for attachment."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.common.rule_index import Grammar
from ccgparse.derivations.results import MAX_WORDS, NONE

# Costs are whole millionths of a natural log, so that equal sums tie exactly in any order.
UNITS_PER_NAT = 1_000_000
UNREACHABLE = 1000 * UNITS_PER_NAT
_LAST_RANK = 255  # a choice of this rank is taken to fit every context

_WORD = np.dtype(
    [
        ("first_choice", np.uint32),
        ("end_choice", np.uint32),  # this one is no tag, and costs UNREACHABLE
        ("next_choice", np.uint32),  # the first that is not yet on the agenda
        ("enclosure", np.int16),  # the word after the innermost quote or bracket that is open here, or 0
        ("partner", np.int16),  # the other of a pair of quotes or brackets, which may be an edge, or NONE
        ("is_clitic", np.bool_),
        ("is_punctuation", np.bool_),
    ],
    align=True,
)
_CHOICE = np.dtype([("tag", np.uint32), ("cost", np.int32)])
_SPAN = np.dtype(
    [
        ("next_arc", np.int32),  # the cost of attaching the word after the span to its first word
        ("arcs_as_left", np.int32),  # see `arc_costs.arc_bounds`
        ("arcs_as_right", np.int32),
    ]
)


class Lattice(NamedTuple):
    """Words count from 1 here. Before and after them stands an edge, with one tag of its own."""

    words: NDArray[np.void]
    choices: NDArray[np.void]
    fits: NDArray[np.uint8]  # [word, context]: the rank of the best choice that fits
    spans: NDArray[np.void]  # see `span_index`


def new_lattice(grammar: Grammar) -> Lattice:
    return Lattice(
        np.zeros(MAX_WORDS + 2, _WORD),
        np.zeros(MAX_WORDS * (len(grammar.tags) + 1) + 2, _CHOICE),
        aligned_empty((MAX_WORDS + 2, grammar.contexts.shape[1]), np.uint8),
        np.zeros((MAX_WORDS + 2) ** 2 // 2, _SPAN),
    )


@inlined
def span_index(start: int, end: int) -> np.uint32:
    """The spans make a triangle, with a row for each end. Each row begins with an unused start of 0."""
    return np.uint32((end * (end - 1) >> 1) + start)


@routine
def load_choices(
    lattice: Lattice,
    grammar: Grammar,
    tags: NDArray[np.int16],
    scores: NDArray[np.float32],
    bounds: NDArray[np.int32],
    width: float,
) -> bool:
    """Take the tags within `width` nats of each word's best, and say whether any was left out.

    A tag costs what it scores below the best. The paper's inside score plus outside bound is then
    a constant less an item's cost, so the agenda can be ordered by cost alone.
    """
    words, choices = lattice.words, lattice.choices
    choices[0]["tag"], choices[0]["cost"], choices[1]["cost"] = len(grammar.tags), 0, UNREACHABLE
    for edge in (0, len(bounds)):
        words[edge]["first_choice"], words[edge]["end_choice"] = 0, 1
        _rank_choice(lattice.fits[edge], grammar, np.uint32(len(grammar.tags)), 0)
    count, left_out = 2, False
    for position in range(1, len(bounds)):
        first = np.uint32(bounds[position - 1])
        word, best = words[position], np.float64(scores[first])
        word["first_choice"] = count
        for entry in range(first, bounds[position]):
            shortfall = best - scores[entry]
            if not shortfall <= width:
                left_out = True
                break
            choice = choices[np.uint32(count)]
            choice["tag"], choice["cost"] = tags[entry], int(max(shortfall, 0.0) * UNITS_PER_NAT + 0.5)
            count += 1
            if entry - first < _LAST_RANK:
                _rank_choice(lattice.fits[position], grammar, choice["tag"], entry - first)
        word["end_choice"], choices[count]["cost"] = count, UNREACHABLE
        count += 1
    return left_out


@inlined
def _rank_choice(fits: NDArray[np.uint8], grammar: Grammar, tag: int, rank: int) -> None:
    """Each context that is still waiting for a fit moves on, unless this tag fits it. It runs in vectors."""
    sets, bit, own = grammar.contexts[tag >> 3], np.uint8(1 << (tag & 7)), np.uint8(rank)
    kept = np.uint8(0xFF * (rank > 0))  # the first choice finds the last sentence's ranks
    for context in range(len(fits)):
        known = np.uint8(fits[context] & kept)
        fits[context] = known + ((known == own) & (sets[context] & bit == 0))


@routine
def load_limits(lattice: Lattice, limits: NDArray[np.uint8]) -> None:
    """Keep items from crossing the spans that must be constituents. With no spans `limits` is empty."""
    for first in range(len(limits)):
        for last in range(first, len(limits)):
            if last >= limits[first, 0] or first < limits[last, 1]:
                span = lattice.spans[span_index(first + 1, last + 2)]
                span["arcs_as_left"] = span["arcs_as_right"] = UNREACHABLE


@routine
def drop_bounds(lattice: Lattice, n_words: int) -> None:
    """Make every outside bound 0, so that a search keeps the items that no complete parse could use."""
    for position in range(n_words + 2):
        for context in range(lattice.fits.shape[1]):
            lattice.fits[position, context] = 0
    for index in range(span_index(0, n_words + 2)):
        lattice.spans[index]["arcs_as_left"] = -lattice.spans[index]["next_arc"]
        lattice.spans[index]["arcs_as_right"] = 0


@routine
def load_cues(lattice: Lattice, grammar: Grammar, text: NDArray[np.uint8], bounds: NDArray[np.int32]) -> None:
    """Find the clitics, the punctuation, and what each pair of quotes or brackets encloses."""
    words, choices = lattice.words, lattice.choices
    enclosure = 0
    for position in range(1, len(bounds)):
        word, spelling = words[position], text[bounds[position - 1] : bounds[position]]
        best = grammar.tags[choices[word["first_choice"]]["tag"]]
        word["is_punctuation"], word["enclosure"] = best["is_punctuation"], enclosure
        word["is_clitic"], word["partner"], nesting = False, NONE, np.int64(best["nesting"])
        if len(spelling) and not _is_letter(spelling[0]) & _is_letter(spelling[int(len(spelling) > 1)]):
            word["is_clitic"] = _is_clitic(spelling) and not best["is_punctuation"]
            nesting = _bracket_nesting(spelling) or nesting  # an opening bracket is often a functor
        if nesting > 0:
            enclosure, word["partner"] = position + 1, len(bounds)
        elif nesting < 0 and enclosure:
            opener = words[enclosure - 1]
            word["partner"], opener["partner"], enclosure = enclosure - 1, position, opener["enclosure"]
        elif nesting < 0:  # it opened in an earlier sentence
            word["partner"] = 0
            for earlier in range(1, position + 1):
                words[earlier]["enclosure"] = max(words[earlier]["enclosure"], 1)
    words[len(bounds)]["enclosure"] = enclosure


@inlined
def _is_letter(byte: int) -> np.bool_:
    return np.uint8((byte | 0x20) - ord("a")) < 26


@inlined
def _is_clitic(word: NDArray[np.uint8]) -> bool:
    """Whether an apostrophe, straight or curly, starts the word or follows the "n" of "n't"."""
    at = 1 if len(word) > 2 and word[0] | 0x20 == ord("n") else 0
    if len(word) >= at + 3 and word[at] == 0xE2 and word[at + 1] == 0x80 and word[at + 2] == 0x99:
        return len(word) <= 5
    return 0 < len(word) <= 3 and word[at] == ord("'")


@inlined
def _bracket_nesting(word: NDArray[np.uint8]) -> int:
    """1 for an opening bracket and -1 for a closing one, as typed or as -LRB- and its kin."""
    if len(word) == 1:
        opens = word[0] == ord("(") or word[0] == ord("[") or word[0] == ord("{")
        closes = word[0] == ord(")") or word[0] == ord("]") or word[0] == ord("}")
        return int(opens) - int(closes)
    if len(word) == 5 and word[0] == ord("-") and word[3] == ord("B") and word[4] == ord("-"):
        return int(word[1] == ord("L")) - int(word[1] == ord("R"))
    return 0


@inlined
def cheapest_fit(lattice: Lattice, position: int, context: int) -> int:
    """The least that a word pays for a tag from one of the grammar's context sets."""
    word = np.uint8(position)
    rank = lattice.fits[word, np.uint32(context)]
    return lattice.choices[lattice.words[word]["first_choice"] + rank]["cost"]

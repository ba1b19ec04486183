"""One sentence as the search sees it: the costs of its tags and arcs, and cues for attachment."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, routine
from ccgparse.decoders.common.rule_index import Grammar
from ccgparse.derivations.results import MAX_WORDS, NONE

# Costs are whole millionths of a natural log, so that equal sums tie exactly in any order.
UNITS_PER_NAT = 1_000_000
UNREACHABLE = 1000 * UNITS_PER_NAT

_WORD = np.dtype(
    [
        ("first_choice", np.uint32),
        ("end_choice", np.int32),
        ("next_choice", np.int32),  # the first that is not yet on the agenda
        ("first_head", np.uint32),
        ("enclosure", np.int16),  # the word after the innermost quote or bracket that is open here, or 0
        ("partner", np.int16),  # the other of a pair of quotes or brackets, which may be an edge, or NONE
        ("latest_end", np.uint8),  # of an item that starts with this word
        ("earliest_start", np.uint8),  # of an item that ends with it
        ("is_clitic", np.bool_),
        ("is_punctuation", np.bool_),
    ]
)
_CHOICE = np.dtype([("tag", np.uint32), ("cost", np.int32)])
_HEAD = np.dtype([("word", np.int32), ("cost", np.int32)])
_SPAN = np.dtype(
    [
        ("next_arc", np.int32),  # the cost of attaching the word after the span to its first word
        ("arcs_as_left", np.int32),  # see `arc_costs.arc_bounds`; NONE until known
        ("arcs_as_right", np.int32),
    ]
)


class Lattice(NamedTuple):
    """Words count from 1 here. Before and after them stands an edge, with one tag of its own."""

    words: NDArray[np.void]
    choices: NDArray[np.void]
    fits: NDArray[np.uint16]  # [word, context]: the rank of the best choice that fits, or 0 until known
    heads: NDArray[np.void]  # a list for each word, cheapest first
    spans: NDArray[np.void]  # [end, start]


def new_lattice(n_tags: int, n_contexts: int) -> Lattice:
    return Lattice(
        np.zeros(MAX_WORDS + 2, _WORD),
        np.zeros(MAX_WORDS * n_tags + 1, _CHOICE),
        np.zeros((MAX_WORDS + 2, n_contexts), np.uint16),
        np.zeros(MAX_WORDS * (MAX_WORDS + 1), _HEAD),
        np.zeros((MAX_WORDS + 2, MAX_WORDS + 2), _SPAN),
    )


@routine
def load_choices(
    lattice: Lattice,
    n_tags: int,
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
    choices[0]["tag"], choices[0]["cost"] = n_tags, 0
    for edge in (0, len(bounds)):
        words[edge]["first_choice"], words[edge]["end_choice"] = 0, 1
    for position in range(len(bounds) + 1):
        for context in range(lattice.fits.shape[1]):
            lattice.fits[position, context] = 0
    count, left_out = 1, False
    for index in range(len(bounds) - 1):
        word, best = words[index + 1], np.float64(scores[bounds[index]])
        word["first_choice"] = count
        for entry in range(bounds[index], bounds[index + 1]):
            shortfall = best - scores[entry]
            if not shortfall <= width:
                left_out = True
                break
            choices[count]["tag"] = tags[entry]
            choices[count]["cost"] = int(max(shortfall, 0.0) * UNITS_PER_NAT + 0.5)
            count += 1
        word["end_choice"] = count
    return left_out


@routine
def load_limits(lattice: Lattice, limits: NDArray[np.uint8], n_words: int) -> None:
    """Keep items from crossing the spans that must be constituents. With no spans `limits` is empty."""
    for index in range(n_words):
        word = lattice.words[index + 1]
        word["latest_end"], word["earliest_start"] = n_words + 1, 1
        if len(limits):
            word["latest_end"], word["earliest_start"] = limits[index, 0] + 1, limits[index, 1] + 1


@routine
def load_cues(lattice: Lattice, grammar: Grammar, text: NDArray[np.uint8], bounds: NDArray[np.int32]) -> None:
    """Find the clitics, the punctuation, and what each pair of quotes or brackets encloses."""
    words, choices = lattice.words, lattice.choices
    enclosure = 0
    for position in range(1, len(bounds)):
        word, spelling = words[position], text[bounds[position - 1] : bounds[position]]
        best = grammar.tags[choices[word["first_choice"]]["tag"]]
        word["is_clitic"] = _is_clitic(spelling) and not best["is_punctuation"]
        word["is_punctuation"] = best["is_punctuation"]
        word["enclosure"] = enclosure
        word["partner"] = NONE
        nesting = _bracket_nesting(spelling) or best["nesting"]  # an opening bracket is often a functor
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
def cheapest_fit(lattice: Lattice, position: int, grammar: Grammar, context: int) -> int:
    """The least that a word pays for a tag from one of the grammar's context sets."""
    word = lattice.words[position]
    first, end = np.int64(word["first_choice"]), word["end_choice"]
    rank = lattice.fits[position, context]
    if rank == 0:
        index = first
        while index < end:
            tag = lattice.choices[index]["tag"]
            if grammar.contexts[context, tag >> 3] >> (tag & 7) & 1:
                break
            index += 1
        rank = lattice.fits[position, context] = index - first + 1
    return lattice.choices[first + rank - 1]["cost"] if first + rank <= end else UNREACHABLE

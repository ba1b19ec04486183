"""Each word's tag probabilities under a second-order Markov model, by the forward-backward algorithm.

A sequence of tags weighs the product of its local probabilities, times `outside_dictionary` for each tag
that the dictionary does not list. Local probabilities sum to one, so it is only through the dictionary
that later words tell on earlier tags.

A state is a word's tag and the one before. A state with too little of the forward mass is not extended.
It still counts towards its own tag, as if the later words thought it average, so no tag is ever ruled out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import inlined, kernel, routine, unordered
from ccgparse.taggers.maxent.model import MarkovModel
from ccgparse.taggers.maxent.table import FactorTable, entries, make_table
from ccgparse.taggers.maxent.templates import ABSENT, Attributes, compile_templates, feature_keys
from ccgparse.text.features import UNKNOWN_WORD, WORD_COLUMN

LEAST_SHARE = 1e-3  # of the forward mass, for a state to be extended

_STATE = np.dtype(
    [("before", np.int32), ("tag", np.int32), ("forward", np.float64), ("backward", np.float64)]
)

Floats = NDArray[np.float64]


class _Words(NamedTuple):
    keys: NDArray[np.int64]  # [word, template], without the history
    history: NDArray[np.int64]  # [template, 2]
    local: Floats  # [word, tag]: the product of the factors that need no history
    allowed: Floats  # [word, tag]: 1, or `outside_dictionary`
    marginals: Floats  # [word, tag]


class _Lattice(NamedTuple):
    """Column i of a sentence holds the states before word i, sorted by tag."""

    states: NDArray[np.void]
    bounds: NDArray[np.int64]  # [column]
    masses: Floats  # [row, tag]: the forward mass of each state after a word
    befores: NDArray[np.int32]  # [row]: the tag before, which the states of a row share
    step: Floats  # [tag]


class MarkovTagger:
    def __init__(self, model: MarkovModel, least_share: float = LEAST_SHARE) -> None:
        self._templates = compile_templates(model.templates)
        self._table = make_table(model)
        self._n_tags = model.n_tags
        self._dictionary_words = model.dictionary_words
        self._outside = float(model.outside_dictionary)
        self._least_share = least_share
        self._most_states = int(min(1 / least_share, model.n_tags**2))

    def marginals(self, attributes: Attributes, bounds: NDArray[np.int32]) -> Floats:
        """[word, tag], for the sentences that `bounds` marks."""
        keys = feature_keys(self._templates, attributes, bounds)
        rows = attributes[:, WORD_COLUMN]
        listed = np.where((rows != UNKNOWN_WORD) & (rows <= self._dictionary_words), keys[:, 0], keys[:, 1])
        n_tags, longest = self._n_tags, int(np.diff(bounds).max(initial=0))
        words = _Words(keys, self._templates.history, *np.empty((3, len(keys), n_tags)))
        lattice = _Lattice(
            np.empty(1 + longest * self._most_states, _STATE),
            np.empty(longest + 2, np.int64),
            np.empty((min(n_tags, self._most_states), n_tags)),
            np.empty(n_tags, np.int32),
            np.empty(n_tags),
        )
        _run(self._table, words, listed, self._outside, bounds, lattice, self._least_share, self._most_states)
        return words.marginals


@kernel
def _run(
    table: FactorTable,
    words: _Words,
    listed: NDArray,
    outside: float,
    bounds: NDArray,
    lattice: _Lattice,
    least_share: float,
    most_states: int,
) -> None:
    first = lattice.states[0]
    first.before, first.tag, first.forward = ABSENT, ABSENT, 1.0
    lattice.bounds[0], lattice.bounds[1] = 0, 1
    for sentence in range(len(bounds) - 1):
        start, end = np.int64(bounds[sentence]), np.int64(bounds[sentence + 1])
        for word in range(start, end):
            _prepare(table, words, word, listed[word], outside)
            n_befores = _forward(table, words, word, lattice, word - start)
            _prune(words.marginals[word], lattice, word - start + 1, n_befores, least_share, most_states)
        for word in range(end - 1, start - 1, -1):
            _add_states(words.marginals[word], lattice, word - start + 1)
            if word > start:
                _backward(table, words, word, lattice, word - start)


@routine
def _prepare(table: FactorTable, words: _Words, word: int, listed: int, outside: float) -> None:
    local, allowed = words.local[word], words.allowed[word]
    start, stop = entries(table, listed)
    for tag in range(len(local)):
        local[tag], allowed[tag], words.marginals[word, tag] = 1.0, outside, 0.0
    for entry in range(start, stop):
        allowed[table.tags[entry]] = 1.0
    for template in range(len(words.history)):
        if not (words.history[template, 0] or words.history[template, 1]):
            _multiply(table, words.keys[word, template], local)


@inlined
def _multiply(table: FactorTable, key: int, scores: Floats) -> None:
    start, stop = entries(table, key)
    for entry in range(start, stop):
        scores[table.tags[entry]] *= table.factors[entry]


@routine
def _step(table: FactorTable, words: _Words, word: int, before: int, last: int, step: Floats) -> None:
    """The weight of each tag of this word, after the tags `before` and `last`."""
    local, allowed, history = words.local[word], words.allowed[word], words.history
    for tag in range(len(step)):
        step[tag] = local[tag]
    for template in range(len(history)):
        if history[template, 0] or history[template, 1]:
            key = history[template, 0] * (last + 1) + history[template, 1] * (before + 1)
            _multiply(table, words.keys[word, template] + key, step)
    scale = 1 / _sum(step)
    for tag in range(len(step)):
        step[tag] *= scale * allowed[tag]


@routine
def _forward(table: FactorTable, words: _Words, word: int, lattice: _Lattice, column: int) -> int:
    """Extend a column's states into `masses`, one row for each of their tags. Returns the number of rows."""
    rows, step = 0, lattice.step
    for index in range(lattice.bounds[column], lattice.bounds[column + 1]):
        state = lattice.states[index]
        if not rows or lattice.befores[rows - 1] != state.tag:
            lattice.befores[rows] = state.tag
            for tag in range(len(step)):
                lattice.masses[rows, tag] = 0.0
            rows += 1
        _step(table, words, word, state.before, state.tag, step)
        masses, forward = lattice.masses[rows - 1], state.forward
        for tag in range(len(step)):
            masses[tag] += forward * step[tag]
    return rows


@routine
def _prune(
    dropped: Floats, lattice: _Lattice, column: int, rows: int, least_share: float, most_states: int
) -> None:
    """Make a column of the likely states in `masses`, and leave the others' mass in `dropped`."""
    masses, total, best = lattice.masses, 0.0, 0.0
    for row in range(rows):
        total += _sum(masses[row])
        for tag in range(len(dropped)):
            best = max(best, masses[row, tag])
    least, scale = min(least_share * total, best), 1 / total
    size = lattice.bounds[column]
    for tag in range(len(dropped)):
        for row in range(rows):
            if masses[row, tag] >= least and size < lattice.bounds[column] + most_states:
                state = lattice.states[size]
                state.before, state.tag = lattice.befores[row], tag
                state.forward, state.backward = masses[row, tag] * scale, 1.0
                size += 1
            else:
                dropped[tag] += masses[row, tag] * scale
    lattice.bounds[column + 1] = size


@routine
def _backward(table: FactorTable, words: _Words, word: int, lattice: _Lattice, column: int) -> None:
    """Give a column its backward weights, scaled so that their mean under the forward mass is 1."""
    states, bounds, step = lattice.states, lattice.bounds, lattice.step
    mass = weighted = 0.0
    for index in range(bounds[column], bounds[column + 1]):
        state = states[index]
        _step(table, words, word, state.before, state.tag, step)
        for later in range(bounds[column + 1], bounds[column + 2]):
            if states[later].before == state.tag:
                step[states[later].tag] *= states[later].backward
        state.backward = _sum(step)
        mass += state.forward
        weighted += state.forward * state.backward
    for index in range(bounds[column], bounds[column + 1]):
        states[index].backward *= mass / weighted


@routine
def _add_states(marginals: Floats, lattice: _Lattice, column: int) -> None:
    for index in range(lattice.bounds[column], lattice.bounds[column + 1]):
        state = lattice.states[index]
        marginals[state.tag] += state.forward * state.backward


@unordered
def _sum(values: Floats) -> float:
    total = 0.0
    for index in range(len(values)):
        total += values[index]
    return total

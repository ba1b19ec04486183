"""The two ways of learning weights from one sentence's chart. Both change a scorer's table in place."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel
from ccgparse.decoders.forests.feature_keys import find_entry
from ccgparse.decoders.forests.scoring import Problem
from ccgparse.training.parse_model.expectations import FeatureCounter
from ccgparse.training.parse_model.settings import ParseTrainingSettings

_FIRST_SQUARES = 0.1  # keeps a feature's first small gradient from taking a full step


class UpdateRule(Protocol):
    def learn(self, problem: Problem, is_gold: NDArray[np.bool_]) -> float:
        """Update the weights, and return the sentence's loss before that."""

    def weights(self) -> NDArray[np.floating]:
        """The final weight of each entry of the table."""


class Perceptron:
    """Moves from the best parse to the best gold one, and averages the weights over all sentences."""

    def __init__(self, table: NDArray[np.void], counter: FeatureCounter, settings: ParseTrainingSettings):
        self._table, self._counter, self._rate = table, counter, settings.learning_rate
        self._seen = 0
        self._delays = np.zeros(len(table))  # each update times the number of sentences before it

    def learn(self, problem: Problem, is_gold: NDArray[np.bool_]) -> float:
        counter = self._counter
        loss = counter.add_best(counter.every_way, -1.0) - counter.add_best(is_gold, 1.0)
        _step(self._table, counter.take(problem), self._rate, self._seen, self._delays)
        self._seen += 1
        return loss

    def weights(self) -> NDArray[np.floating]:
        return self._table["weight"] - self._delays / max(self._seen, 1)


class LogLinear:
    """Climbs the log of the gold parses' total probability, by AdaGrad."""

    def __init__(self, table: NDArray[np.void], counter: FeatureCounter, settings: ParseTrainingSettings):
        self._table, self._counter, self._settings = table, counter, settings
        self._gradient = np.zeros(len(table))
        self._squares = np.full(len(table), _FIRST_SQUARES)

    def learn(self, problem: Problem, is_gold: NDArray[np.bool_]) -> float:
        counter, settings = self._counter, self._settings
        loss = counter.add_expectation(counter.every_way, -1.0) - counter.add_expectation(is_gold, 1.0)
        counts = counter.take(problem)
        _adagrad(self._table, counts, settings.learning_rate, settings.l2, self._gradient, self._squares)
        return loss

    def weights(self) -> NDArray[np.floating]:
        return self._table["weight"]


@kernel
def _step(
    table: NDArray[np.void], counts: NDArray[np.void], rate: float, seen: int, delays: NDArray[np.float64]
) -> None:
    for count in counts:
        index = find_entry(table, count["key"])
        if table[index]["key"]:
            table[index]["weight"] += rate * count["value"]
            delays[index] += seen * rate * count["value"]


@kernel
def _adagrad(
    table: NDArray[np.void],
    counts: NDArray[np.void],
    rate: float,
    l2: float,
    gradient: NDArray[np.float64],
    squares: NDArray[np.float64],
) -> None:
    for count in counts:
        gradient[find_entry(table, count["key"])] += count["value"]
    for count in counts:
        index = find_entry(table, count["key"])
        if gradient[index] and table[index]["key"]:
            slope = gradient[index] - l2 * table[index]["weight"]
            squares[index] += slope * slope
            table[index]["weight"] += rate * slope / np.sqrt(squares[index])
        gradient[index] = 0

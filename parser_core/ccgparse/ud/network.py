"""The scorer's layers for one sentence, with integer products. `training/ud/network.py` defines them."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.alignment import aligned_empty
from ccgparse.base.kernels import inlined_math, routine
from ccgparse.derivations.results import NONE
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.products import Integers, Levels, Matrix, multiply, padded, quantise
from ccgparse.taggers.lstm.simd import WIDTH, Vector, load, spread, store, total
from ccgparse.ud.evidence import FEATURES, Evidence
from ccgparse.ud.scorer import CEILING, NEIGHBOURS, UdScorer
from ccgparse.ud.search import NEVER


class Network(NamedTuple):
    features: NDArray[np.int16]  # half of float32's size, since its rows come from far in the cache
    feature_step: np.float32
    layers: Matrix  # each array has one more axis, for the layer
    arc_roles: Matrix
    arc_pairs: Floats
    arc_weights: Floats  # the additive and the multiplicative
    label: Matrix
    label_pairs: Floats
    relations: Matrix
    tags: Matrix
    factor: np.float32  # an output is stored as output * factor + offset
    offset: np.float32

    @classmethod
    def of(cls, scorer: UdScorer, levels: Levels) -> Self:
        weights = scorer.weights

        def matrix(name: str) -> Matrix:  # outputs from 0 to CEILING are stored as those from -1 to 1
            weight = weights[f"{name}.weight"].T * (CEILING / 2)
            return quantise(weight, weights[f"{name}.bias"] + weight.sum(axis=0), levels)

        step = np.abs(weights["features.weight"]).max(initial=1e-6) / np.iinfo(np.int16).max
        layers = [matrix(f"layers.{layer}") for layer in range(scorer.sizes.layers)]
        return cls(
            _aligned(np.rint(weights["features.weight"] / step).astype(np.int16)),
            np.float32(step),
            Matrix._make(_aligned(np.stack(arrays)) for arrays in zip(*layers, strict=True)),
            matrix("arc_roles"),
            _aligned(weights["arc_pairs"]),
            _aligned(np.stack([weights["additive"], weights["multiplicative"]])),
            matrix("label"),
            _aligned(weights["label_pairs"]),
            matrix("relations"),
            matrix("tags"),
            np.float32(2 * levels.unit / CEILING),
            np.float32(levels.zero - levels.unit),
        )


def _aligned(array: NDArray) -> NDArray:
    copy = aligned_empty(array.shape, array.dtype)
    copy[:] = array
    return copy


class Activations(NamedTuple):
    """Room for one sentence, with a row a word."""

    words: Floats
    children: Floats  # the sums of those before, and of those after
    inputs: Integers
    outputs: Floats
    scores: Floats  # [word, head]

    @classmethod
    def new(cls, longest: int, scorer: UdScorer, levels: Levels) -> Self:
        word, _, arc, label = scorer.sizes
        return cls(
            aligned_empty((longest, word), np.float32),
            aligned_empty((longest, 2 * word), np.float32),
            aligned_empty((longest, max(NEIGHBOURS * word, label)), levels.dtype),
            aligned_empty((longest, max(word, 2 * arc, label)), np.float32),
            aligned_empty((longest, padded(longest)), np.float32),
        )


@routine
def encode(
    network: Network, vectors: Floats, evidence: Evidence, first: int, length: int, room: Activations
) -> None:
    """Fill `room.words`."""
    words, children, inputs, outputs, _ = room
    size, features = words.shape[1], evidence.features
    for word in range(length):
        for k in range(0, size, WIDTH):
            embedded = spread(0)
            for kind in range(FEATURES):
                embedded = embedded + load(network.features, np.uint32(features[kind, first + word]), k)
            store(words, word, k, _clipped(load(vectors, first + word, k) + embedded * network.feature_step))
    panels, scales, bias = network.layers
    for layer in range(len(panels)):
        for word in range(length):
            for k in range(0, 2 * size, WIDTH):
                store(children, word, k, spread(0))
        for word in range(length):
            governor = evidence.governors[first + word]
            if governor != NONE:
                row, side = governor - first, size * (first + word > governor)
                for k in range(0, size, WIDTH):
                    store(children, row, side + k, load(children, row, side + k) + load(words, word, k))
        for word in range(length):
            governor = evidence.governors[first + word]
            _store_pair(network, room, word, word if governor == NONE else governor - first)
            for k in range(0, 2 * size, WIDTH):
                store(inputs, word, 2 * size + k, _stored(network, min(load(children, word, k), CEILING)))
        multiply(inputs[:length], Matrix(panels[layer], scales[layer], bias[layer]), outputs)
        for word in range(length):
            for k in range(0, size, WIDTH):
                store(words, word, k, _clipped(load(words, word, k) + load(outputs, word, k)))


@routine
def score_heads(
    network: Network, evidence: Evidence, first: int, length: int, room: Activations, heads: NDArray
) -> None:
    """Fill `room.scores`, and give each word its best head."""
    words, _, inputs, roles, scores = room
    pairs, bounds = evidence.candidates
    for word in range(length):
        for k in range(0, words.shape[1], WIDTH):
            store(inputs, word, k, _stored(network, load(words, word, k)))
    multiply(inputs[:length], network.arc_roles, roles)
    for word in range(length):
        for k in range(0, length, WIDTH):
            store(scores, word, k, spread(NEVER))
        best_head, best = np.int64(word), NEVER
        for pair in range(bounds[first + word], bounds[first + word + 1]):
            head = np.int64(pairs[pair, 0])
            score = arc_logit(roles, word, head, network.arc_pairs, pairs, pair, network.arc_weights)
            scores[word, head] = score
            best_head, best = head if score > best else best_head, max(score, best)
        heads[word] = best_head


@inlined_math
def arc_logit(
    roles: Floats, word: int, head: int, table: Floats, pairs: NDArray, pair: int, weights: Floats
) -> np.float32:
    size, terms = weights.shape[1], spread(0)
    for k in range(0, size, WIDTH):
        own, other = load(roles, word, k), load(roles, head, size + k)
        hidden = max(own + other + pair_vector(table, pairs, pair, k), 0)
        terms = terms + (hidden * load(weights, 0, k) + own * other * load(weights, 1, k))
    return total(terms)


@inlined_math
def pair_vector(table: Floats, pairs: NDArray, pair: int, k: int) -> Vector:
    return load(table, pairs[pair, 1], k) + load(table, pairs[pair, 2], k) + load(table, pairs[pair, 3], k)


@routine
def score_labels(
    network: Network,
    evidence: Evidence,
    first: int,
    heads: NDArray,
    room: Activations,
    relations: Floats,
    tags: Floats,
) -> None:
    inputs, outputs, (pairs, bounds) = room.inputs[: len(heads)], room.outputs, evidence.candidates
    for word in range(len(heads)):
        _store_pair(network, room, word, heads[word])
    multiply(inputs, network.label, outputs)
    for word in range(len(heads)):
        pair = bounds[first + word]
        for other in range(pair, bounds[first + word + 1] - 1):
            pair += pairs[other, 0] < heads[word]
        for k in range(0, network.label_pairs.shape[1], WIDTH):
            hidden = _clipped(load(outputs, word, k) + pair_vector(network.label_pairs, pairs, pair, k))
            store(inputs, word, k, _stored(network, hidden))
    multiply(inputs, network.relations, relations)
    multiply(inputs, network.tags, tags)


@inlined_math
def _store_pair(network: Network, room: Activations, word: int, other: int) -> None:
    size = room.words.shape[1]
    for k in range(0, size, WIDTH):
        store(room.inputs, word, k, _stored(network, load(room.words, word, k)))
        store(room.inputs, word, size + k, _stored(network, load(room.words, other, k)))


@inlined_math
def _clipped(values: Vector) -> Vector:
    return min(max(values, 0), CEILING)


@inlined_math
def _stored(network: Network, values: Vector) -> Vector:
    return values * network.factor + network.offset

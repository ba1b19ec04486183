"""The sections that hold the fast tagger against the plain network and against the machine."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from benchmarks.bench import Bench
from ccgparse.base.alignment import aligned_empty
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import WIDE_BEAM, ShortLists
from ccgparse.taggers.lstm.product_code import Shape
from ccgparse.taggers.lstm.products import (
    LEVELS,
    fastest_levels,
    multiply,
    product_of_shape,
    quantise,
    usable_shapes,
)
from ccgparse.taggers.packing import pack
from ccgparse.text.batch import TokenBatch, bounds_of

_PLAIN_BATCH = 256
_SQUARE = 768  # the side of the matrices that measure the machine
_USUAL_PRODUCT = 768, 288, 432  # rows, inputs and outputs, of about an LSTM layer's size


def tagger(bench: Bench) -> dict:
    """The fast path's agreement with the plain float32 network, and its share of the product rate."""
    batch = bench.batch
    fast = bench.tag(batch)
    plain = fast.with_categories(_plain_beam(bench.folder, batch))  # both are searched with the same arcs
    fast_best, plain_best = fast.categories.bounds[:-1], plain.categories.bounds[:-1]
    fast_parses, plain_parses = (bench.searcher.decode(batch, beam).parses for beam in (fast, plain))
    words_per_second = bench.rate(lambda: bench.tag(batch), batch.n_words, 3)
    # The plain network's arithmetic: products that the fast path looks up count as done.
    gflops = words_per_second * _flop_per_word(bench.folder) / 1e9
    machine = _cpu_gflops(bench) if bench.device == "cpu" else _gpu_gflops(bench)
    return {
        "same_best_tag": float(np.mean(fast.categories.best == plain.categories.best)),
        "same_category_in_parse": float(np.mean(fast_parses.categories == plain_parses.categories)),
        "largest_best_score_difference": float(
            np.abs(fast.categories.scores[fast_best] - plain.categories.scores[plain_best]).max()
        ),
        "words_per_second": words_per_second,
        "network_gflops": gflops,
        "machine_gflops": machine,
        "share_of_machine": {kind: gflops / rate for kind, rate in machine.items()},
    }


def kernels(bench: Bench) -> dict:
    """Billions of operations a second in each product kernel that this processor runs, on one core."""
    return {shape.needs or "portable": _kernel_rate(bench, shape) / 1e9 for shape in usable_shapes()}


def _kernel_rate(bench: Bench, shape: Shape) -> float:
    (rows, inputs, outputs), levels = _USUAL_PRODUCT, LEVELS[shape.inputs]
    chance, intrinsic = np.random.default_rng(0), product_of_shape(shape)
    given, out = aligned_empty((rows, inputs), levels.dtype), aligned_empty((rows, outputs), np.float32)
    given[:] = chance.uniform(-1, 1, given.shape) * levels.unit + levels.zero
    matrix = quantise(chance.uniform(-1, 1, (inputs, outputs)), None, levels)
    run = njit(lambda given, panels, scales, bias, out: intrinsic(given, panels, scales, bias, out))
    return bench.rate(lambda: run(given, *matrix, out), 2 * math.prod(_USUAL_PRODUCT), 3)


def _plain_beam(folder: ModelFolder, batch: TokenBatch) -> ShortLists:
    import torch

    from ccgparse.taggers.lstm.network import Supertagger

    network = Supertagger.load(folder).eval()
    features = folder.read_vocabulary().features(batch)
    scores: NDArray[np.float32] = np.empty((batch.n_words, len(folder.categories)), np.float32)
    for start in range(0, batch.n_sentences, _PLAIN_BATCH):
        own = slice(start, start + _PLAIN_BATCH)
        words, step_sizes = pack(batch.sentence_bounds[:-1][own], batch.lengths[own])
        with torch.no_grad():
            states = network.encode(
                network.embed(torch.from_numpy(features[words]).long()), step_sizes.tolist()
            )
            scores[words] = network.score(states).log_softmax(dim=1).numpy()
    words, tags = np.nonzero(scores >= scores.max(axis=1, keepdims=True) + np.log(WIDE_BEAM))
    kept = scores[words, tags]
    order = np.lexsort((-kept, words))
    return ShortLists(tags[order].astype(np.int16), kept[order], bounds_of(np.bincount(words)))


def _flop_per_word(folder: ModelFolder) -> int:
    settings = folder.settings
    state = settings.state_size
    gates = sum(3 * state * (settings.input_size(layer) + state) for layer in range(settings.layers))
    peepholes = 2 * state * state * settings.layers if settings.peepholes == "full" else 0
    return 2 * (2 * (gates + peepholes) + settings.hidden_size * (2 * state + len(folder.categories)))


def _cpu_gflops(bench: Bench) -> dict[str, float]:
    floats = np.random.default_rng(0).uniform(-1, 1, (_SQUARE, _SQUARE)).astype(np.float32)
    levels, out = fastest_levels(), aligned_empty(floats.shape, np.float32)
    integers, matrix = (
        (floats * levels.unit + levels.zero).astype(levels.dtype),
        quantise(floats, None, levels),
    )
    return {
        "float32_blas": bench.rate(lambda: np.matmul(floats, floats, out=out), 2 * _SQUARE**3, 1) / 1e9,
        f"{levels.dtype}_kernel": bench.rate(lambda: multiply(integers, matrix, out), 2 * _SQUARE**3, 1)
        / 1e9,
    }


def _gpu_gflops(bench: Bench) -> dict[str, float]:
    import torch

    side = 8 * _SQUARE
    halves = torch.rand(side, side, dtype=torch.float16, device=bench.device)
    return {"float16": bench.rate(lambda: (halves @ halves)[0, 0].item(), 2 * side**3, 1) / 1e9}

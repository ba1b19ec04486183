"""Training a UD scorer on a finished tagger's states and parses."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from numba.core.codegen import get_host_cpu_features
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ccgparse.base.errors import CcgError, InputError
from ccgparse.derivations.results import NONE
from ccgparse.model.folder import ModelFolder
from ccgparse.model.stored_weights import Weights
from ccgparse.taggers import Tagger, load_tagger
from ccgparse.text.batch import bounds_of
from ccgparse.training.ud.examples import STATE_UNIT, Examples, parsed_examples
from ccgparse.training.ud.head_loss import head_loss
from ccgparse.training.ud.labels import allowed_combinations, choose_labels
from ccgparse.training.ud.network import Dropout, UdNetwork, Words
from ccgparse.treebank.conllu import ConlluSentence
from ccgparse.ud.evidence import HAS_UNKNOWN
from ccgparse.ud.scorer import Labels, Sizes, UdScorer

_WARM_UP = 0.03
_MASK_POOL = 1 << 20
_ROW_STEP = 32


@dataclass(frozen=True, kw_only=True)
class UdSettings:
    sizes: Sizes = Sizes()  # a base's take their place  # noqa: RUF009
    epochs: int = 12
    gold_epochs: int = 2  # the last, which have no silver sentences
    silver_ratio: float = 3  # of silver sentences to gold ones, in the others
    batch_words: int = 1000
    learning_rate: float = 0.003
    weight_decay: float = 0.05
    dropout: float = 0.15
    feature_dropout: float = 0.15
    seed: int = 0


def train_ud(
    sentences: Sequence[ConlluSentence],
    folder: ModelFolder,
    *,
    silver: Iterable[ConlluSentence] = (),
    base: UdScorer | None = None,
    tagger: Tagger | None = None,
    settings: UdSettings | None = None,
    report: Callable[[str], None] = print,
) -> None:
    """Write the folder's scorer. `silver` sentences are model-labelled: they teach, but add no labels."""
    labels, tagger = (
        choose_labels(sentences, folder, base.labels if base else None),
        tagger or load_tagger(folder),
    )
    gold = list(parsed_examples(sentences, folder, tagger, labels))
    if not any((part.relations != NONE).any() for part in gold):
        raise InputError("no sentence that the model can parse has UD heads and relations to learn from")
    examples = Examples.joined(chain(gold, parsed_examples(silver, folder, tagger, labels)))
    n_gold = sum(len(part.lengths) for part in gold)
    scorer = fit(examples, n_gold, labels, settings or UdSettings(), base, report)
    scorer.weights.update(allowed_combinations(sentences, labels, base.weights if base else None))
    scorer.write(folder)


def fit(
    examples: Examples,
    n_gold: int,
    labels: Labels,
    settings: UdSettings,
    base: UdScorer | None = None,
    report: Callable[[str], None] = print,
) -> UdScorer:
    """The first `n_gold` sentences are gold. The result still lacks its allowed combinations."""
    sizes, threads, chance = (
        base.sizes if base else settings.sizes,
        torch.get_num_threads(),
        np.random.default_rng(settings.seed),
    )
    with torch.random.fork_rng([]):
        torch.manual_seed(settings.seed)
        network = UdNetwork(labels=labels, sizes=sizes, state_size=examples.states.shape[1])
    if base:
        _start_from(base.weights, network)
    torch.set_num_threads(1)  # the operations are too small to share
    try:
        _run_epochs(
            network, examples, _epochs(examples.lengths, n_gold, settings, chance), settings, chance, report
        )
    finally:
        torch.set_num_threads(threads)
    return UdScorer(labels, sizes, {name: tensor.numpy() for name, tensor in network.state_dict().items()})


def _start_from(weights: Weights, network: UdNetwork) -> None:
    for name, tensor in network.state_dict().items():
        tensor[: len(weights[name])] = torch.from_numpy(weights[name])


def _epochs(
    lengths: NDArray, n_gold: int, settings: UdSettings, chance: np.random.Generator
) -> list[list[NDArray]]:
    """Each one's batches. All the silver sentences are used before any is used again."""
    silver, epochs = chance.permutation(np.arange(n_gold, len(lengths))), []
    share = round(settings.silver_ratio * n_gold)
    for epoch in range(settings.epochs):
        is_mixed = epoch < settings.epochs - settings.gold_epochs
        order = chance.permutation(np.r_[:n_gold, silver[: share * is_mixed]])
        silver, batch_numbers = np.roll(silver, -share), np.cumsum(lengths[order]) // settings.batch_words
        epochs.append(np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1))
    return epochs


def _run_epochs(
    network: UdNetwork,
    examples: Examples,
    epochs: list[list[NDArray]],
    settings: UdSettings,
    chance: np.random.Generator,
    report: Callable[[str], None],
) -> None:
    is_half = "+avx512bf16" in get_host_cpu_features()
    kind = torch.bfloat16 if is_half else torch.float32
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True
    )
    take, drop = examples.taker(), _dropout(settings.dropout, kind, chance)
    hidden_shares = settings.feature_dropout * np.array(HAS_UNKNOWN)
    progress = iter(np.linspace(0, 1, sum(map(len, epochs)) + 2)[1:].tolist())
    for number, batches in enumerate(epochs, 1):
        total, words = 0.0, 0
        for batch, done in zip(map(take, batches), progress, strict=False):
            is_hidden = chance.random(batch.features.shape) < hidden_shares
            np.copyto(batch.features, network.unknown_rows, where=is_hidden)
            with torch.autocast("cpu", enabled=is_half):
                loss = batch_loss(network, batch, kind, drop)
            optimiser.zero_grad()
            (loss / settings.batch_words).backward()
            optimiser.param_groups[0]["lr"] = settings.learning_rate * min(done / _WARM_UP, 1 - done)
            optimiser.step()
            total, words = total + loss.item(), words + len(batch.right)
        if not np.isfinite(total):
            raise CcgError("training the UD scorer diverged: lower the learning rate")
        report(f"UD epoch {number} of {len(epochs)}: {words:,} words, loss {total / words:.3f}")


def _dropout(share: float, kind: torch.dtype, chance: np.random.Generator) -> Dropout:
    """Its masks are cut from one long one, since drawing them would take longer than the layers do."""
    pool = torch.from_numpy((chance.random(_MASK_POOL) >= share) / (1 - share)).to(kind)

    def drop(values: Tensor) -> Tensor:
        size = values.numel()
        masks = pool if size < len(pool) else pool.repeat(size // len(pool) + 1)
        return values * masks[chance.integers(len(masks) - size) :][:size].view(values.shape)

    return drop


def _rows(column: NDArray, filler: int = 0) -> Tensor:
    """Filled up to one of a few lengths, since PyTorch compiles its bfloat16 products for each shape."""
    spare = np.full((-len(column) % _ROW_STEP, *column.shape[1:]), filler, column.dtype)
    return torch.from_numpy(np.concatenate([column, spare]))


def words_of(batch: Examples, kind: torch.dtype = torch.float32) -> Words:
    states, features, distances = _rows(batch.states), _rows(batch.features), _rows(batch.governors)
    return Words(states.to(kind).mul_(1 / STATE_UNIT), features, torch.arange(len(states)) + distances)


def batch_loss(network: UdNetwork, batch: Examples, kind: torch.dtype, drop: Dropout) -> Tensor:
    """Summed over the words. A word whose head is no candidate learns its tag beside its first candidate."""
    vectors, candidates = network.encode(words_of(batch, kind), drop), batch.candidates
    firsts = np.repeat(bounds_of(batch.lengths)[:-1], batch.lengths)
    chosen = _rows(batch.pairs[candidates.bounds[:-1] + batch.right.clip(0)]).long()
    all_logits = network.label_logits(vectors, _rows(firsts) + chosen[:, 0], chosen[:, 1:])
    loss = head_loss(network, vectors, candidates, firsts, batch.right)
    for logits, right in zip(all_logits, (batch.relations, batch.tags), strict=True):
        loss += functional.cross_entropy(
            logits, _rows(right, NONE).long(), ignore_index=NONE, reduction="sum"
        )
    return loss

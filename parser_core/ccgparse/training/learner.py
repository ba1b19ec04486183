"""The loss of a batch, its gradients, and accuracy on held-out examples."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial, reduce

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ccgparse.model.heads import HEADS
from ccgparse.model.scores import ARCS, CATEGORIES
from ccgparse.taggers.lstm.network import Supertagger, plain_recurrence
from ccgparse.taggers.packing import pack, split_by_words
from ccgparse.text.features import SHAPE_COLUMN, UNKNOWN_WORD, WORD_COLUMN
from ccgparse.training.arc_loss import fused_arc_loss, plain_arc_loss
from ccgparse.training.examples import Examples
from ccgparse.training.recurrence import fused_recurrence
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.table import UNLABELLED

_SCORING_BATCH_WORDS = 2000
# Labels that were made from the pipeline's tree would teach a large network only to copy it.
_BATCHES_WITHOUT_THE_TREE = 0.3

_SCORED = (CATEGORIES, *HEADS)

# For the categories and each head, the share of the labelled words that are right, or None if there are none.
Accuracy = dict[str, float | None]


class Learner:
    """Runs a network on examples.

    On the CPU each thread takes its own share of a batch through the whole network, which scales
    better than spreading the many small products of the time loop over threads.
    """

    def __init__(
        self, network: Supertagger, settings: TrainingSettings, pool: Executor, threads: int
    ) -> None:
        self._network = network
        self._settings = settings
        self._threads = threads
        self._map = pool.map if threads > 1 else map
        self._device = network.shapes.device
        self._recurrence = fused_recurrence if self._device.type == "cpu" else plain_recurrence
        self._arc_loss = fused_arc_loss if self._device.type == "cpu" else plain_arc_loss

    def gradients(
        self,
        examples: Examples,
        batch: NDArray[np.int64],
        parameters: Sequence[Tensor],
        random: np.random.Generator,
    ) -> tuple[float, list[Tensor]]:
        """The batch's loss a word, and its gradients: a word, or a sentence if batches count those."""
        words = int(examples.lengths[batch].sum())
        divisor = len(batch) if self._settings.batch_sentences else words

        def run(share: NDArray[np.int64], random: np.random.Generator) -> tuple[float, Sequence[Tensor]]:
            loss = self._loss(examples, share, random)
            return loss.item(), torch.autograd.grad(loss / divisor, parameters, materialize_grads=True)

        shares = split_by_words(batch, examples.lengths, -(-words // self._threads))
        losses, gradients = zip(*self._map(run, shares, random.spawn(len(shares))), strict=True)
        return sum(losses) / words, [reduce(torch.add, parts) for parts in zip(*gradients, strict=True)]

    def accuracy(self, examples: Examples) -> Accuracy:
        counts = np.zeros((len(_SCORED), 2), np.int64)
        if len(examples.lengths):
            batches = split_by_words(np.argsort(examples.lengths), examples.lengths, _SCORING_BATCH_WORDS)
            counts += sum(self._map(partial(self._count_right, examples), batches))
        pairs = zip(_SCORED, counts.tolist(), strict=True)
        return {name: right / labelled if labelled else None for name, (right, labelled) in pairs}

    def _loss(self, examples: Examples, sentences: NDArray[np.int64], random: np.random.Generator) -> Tensor:
        network, settings = self._network, self._settings
        words, step_sizes = pack(examples.starts[sentences], examples.lengths[sentences])
        features = examples.features[words]
        features[random.random(len(words)) < settings.word_dropout, WORD_COLUMN] = UNKNOWN_WORD
        if features.shape[1] > SHAPE_COLUMN + 1 and random.random() < _BATCHES_WITHOUT_THE_TREE:
            features[:, SHAPE_COLUMN + 1 :] = 0
        indices = self._indices(features)
        vectors = _dropout(self._vectors(examples, words), settings.input_dropout, random)
        inputs = _dropout(network.embed(indices, vectors), settings.input_dropout, random)
        dropout = partial(_dropout, rate=settings.dropout, random=random)
        states = network.encode(inputs, step_sizes.tolist(), self._recurrence, dropout)
        scores = network.score(states).log_softmax(dim=1).gather(1, self._indices(examples.targets[words]))
        loss = -(scores * torch.from_numpy(examples.target_weights[words]).to(scores)).sum()
        for name in network.heads:
            answers = getattr(examples, name)[words]
            if name == ARCS:
                own = self._arc_loss(network, indices, states, step_sizes, answers)
            elif answers.max() >= 0 or not loss.requires_grad:  # this head may be all that learns
                logits, tags = network.label_logits(name, states), np.maximum(answers, UNLABELLED)
                own = functional.cross_entropy(
                    logits, self._indices(tags), ignore_index=UNLABELLED, reduction="sum"
                )
            else:
                continue
            loss = loss + getattr(settings, HEADS[name].loss_weight) * own
        return loss

    @torch.no_grad()
    def _count_right(self, examples: Examples, sentences: NDArray[np.int64]) -> NDArray[np.int64]:
        network = self._network
        words, step_sizes = pack(examples.starts[sentences], examples.lengths[sentences])
        features = self._indices(examples.features[words])
        inputs = network.embed(features, self._vectors(examples, words))
        states = network.encode(inputs, step_sizes.tolist(), self._recurrence)
        counts = np.zeros((len(_SCORED), 2), np.int64)
        for name in (CATEGORIES, *network.heads):
            answers = getattr(examples, name)[words]
            if name == ARCS:
                logits, steps = network.arc_logits(features, states, step_sizes)
                best, labelled = steps - logits.argmax(dim=1), answers > 0
            else:
                logits = network.score(states) if name == CATEGORIES else network.label_logits(name, states)
                best, labelled = logits.argmax(dim=1), answers != UNLABELLED
            counts[_SCORED.index(name)] = (best.cpu().numpy() == answers)[labelled].sum(), labelled.sum()
        return counts

    def _vectors(self, examples: Examples, words: NDArray[np.int64]) -> Tensor:
        return torch.from_numpy(examples.vectors[words]).to(self._device, torch.float32)

    def _indices(self, array: NDArray[np.integer]) -> Tensor:
        return torch.from_numpy(array).to(self._device, torch.int64)


def _dropout(values: Tensor, rate: float, random: np.random.Generator) -> Tensor:
    """Dropout from random bytes: quicker than PyTorch's on the CPU, and repeatable across threads."""
    threshold = min(round(rate * 256), 255)
    if threshold == 0 or not values.numel():
        return values
    noise = random.bit_generator.random_raw(values.numel() // 8 + 1).view(np.uint8)[: values.numel()]
    mask = torch.from_numpy((noise >= threshold).view(np.uint8)).to(values.device).to(values.dtype)
    return values * mask.mul_(256 / (256 - threshold)).view(values.shape)

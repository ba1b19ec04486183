"""The teacher: a small supertagger over a frozen transformer's word vectors."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save
from torch import Tensor, nn

from ccgparse.base.writing import write_whole
from ccgparse.taggers.packing import split_by_words
from ccgparse.training.teacher.analyser import Analysis
from ccgparse.training.teacher.store import AnalysisStore
from ccgparse.treebank.tagged import TaggedSentence

_WORD_BUCKETS, _WORD_SIZE, _STATE_SIZE = 1 << 14, 32, 256
_BATCH_WORDS = 800
_LEARNING_RATE = 0.003
_IGNORED = -100


class Teacher(nn.Module):
    """softmax(W relu(V [x, BiLSTM(x)])), where x is a word's projected vector and its own embedding."""

    def __init__(self, width: int, n_categories: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, _STATE_SIZE + 64), nn.GELU())
        self.words = nn.Embedding(_WORD_BUCKETS, _WORD_SIZE)
        nn.init.normal_(self.words.weight, std=0.1)
        size = _STATE_SIZE + 64 + _WORD_SIZE
        self.context = nn.LSTM(size, _STATE_SIZE, bidirectional=True)
        self.output = nn.Sequential(
            nn.Dropout(0.15),
            nn.Linear(size + 2 * _STATE_SIZE, _STATE_SIZE),
            nn.ReLU(),
            nn.Linear(_STATE_SIZE, n_categories),
        )

    def forward(self, analyses: Sequence[Analysis]) -> Tensor:
        """Scores [word, category] for sentences of one length, end to end."""
        vectors = torch.from_numpy(np.stack([a.vectors for a in analyses], axis=1)).float()
        ids = [[zlib.crc32(word.lower().encode()) % _WORD_BUCKETS for word in a.words] for a in analyses]
        inputs = torch.cat([self.project(vectors), self.words(torch.tensor(ids).T)], dim=-1)
        scores = self.output(torch.cat([inputs, self.context(inputs)[0]], dim=-1))
        return scores.transpose(0, 1).flatten(0, 1)

    def log_probabilities(self, analyses: Sequence[Analysis]) -> list[NDArray[np.float32]]:
        results: dict[int, NDArray[np.float32]] = {}
        with torch.inference_mode():
            for batch in _batches([len(a.words) for a in analyses], np.arange(len(analyses))):
                scores = self([analyses[index] for index in batch]).log_softmax(-1).numpy()
                results.update(zip(batch, np.split(scores, len(batch)), strict=True))
        return [results[index] for index in range(len(analyses))]

    @classmethod
    def load(cls, path: Path) -> Teacher:
        weights = load_file(path)
        teacher = cls(weights["project.1.weight"].shape[1], len(weights["output.3.bias"]))
        teacher.load_state_dict(weights)
        return teacher.eval()

    def save(self, path: Path) -> None:
        write_whole(path, save(self.state_dict()))


def _batches(lengths: Sequence[int], order: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    sizes = np.asarray(lengths)
    alike = (order[sizes[order] == length] for length in np.unique(sizes))
    return [batch for group in alike for batch in split_by_words(group, sizes, _BATCH_WORDS)]


def train_teacher(
    gold: Sequence[TaggedSentence],
    categories: Sequence[str],
    store: AnalysisStore,
    *,
    epochs: int,
    report: Callable[[str], None],
) -> Teacher:
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    ids: dict[str | None, int] = {category: index for index, category in enumerate(categories)}
    lengths = [len(sentence.words) for sentence in gold]
    teacher = Teacher(store[gold[0].words].vectors.shape[1], len(categories))
    optimiser = torch.optim.AdamW(teacher.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    seen, total = 0, epochs * sum(lengths)
    for epoch in range(epochs):
        batches, losses = _batches(lengths, random.permutation(len(gold))), 0.0
        for number in random.permutation(len(batches)):
            sentences = [gold[index] for index in batches[number]]
            targets = torch.tensor([ids.get(c, _IGNORED) for s in sentences for c in s.categories])
            seen += len(targets)
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(30 * seen / total, 1 - seen / total)
            scores = teacher([store[sentence.words] for sentence in sentences])
            loss = nn.functional.cross_entropy(scores, targets, ignore_index=_IGNORED, reduction="sum")
            optimiser.zero_grad()
            (loss / _BATCH_WORDS).backward()
            nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
            optimiser.step()
            losses += loss.item()
        report(f"teacher, epoch {epoch + 1}/{epochs}: loss {losses / sum(lengths):.3f}")
    return teacher.eval()

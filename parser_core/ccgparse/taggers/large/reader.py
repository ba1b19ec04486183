"""What spaCy's transformer pipeline makes of sentences: word vectors, POS tags, a tree and entities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ccgparse.english.samples import CALIBRATION
from ccgparse.taggers.large.installation import pipeline_path
from ccgparse.taggers.large.linear_layers import has_quick_integers
from ccgparse.taggers.packing import split_by_words
from ccgparse.text.batch import bounds_of

# A CPU is quickest when a pass fits its caches. The size also bounds the memory of a pass.
_PASS_PIECES = {"cpu": 768, "cuda": 32_768}

Sentences = Sequence[Sequence[str]]


class Reading(NamedTuple):
    pos: tuple[str, ...]
    heads: tuple[int, ...]  # the root is its own head
    relations: tuple[str, ...]  # in the ClearNLP scheme of spaCy's English pipelines
    vectors: NDArray[np.float16]  # [word, width]
    entities: tuple[str, ...] | None = None  # O, B-TYPE or I-TYPE


class Reads(Protocol):
    def read(self, sentences: Sentences) -> list[Reading]:
        """One for each sentence, none of which may be empty."""


class Reader:
    """Runs the transformer itself, and hands the vectors to the pipeline's own tagger and parser.

    With no `dtype` it takes half precision on a GPU, and 8-bit products on a CPU that gains by them.
    With AVX-512, bfloat16 is closer to float32, but about a tenth slower than 8 bits.
    """

    def __init__(
        self, device: torch.device | None = None, dtype: torch.dtype | None = None, *, entities: bool = False
    ) -> None:
        path, device = pipeline_path(), device or torch.device("cpu")
        # Imported only now that they are known to be installed.
        from ccgparse.taggers.large.spacy_heads import SpacyHeads
        from ccgparse.taggers.large.subwords import pieced
        from ccgparse.taggers.large.transformer import Transformer, read_transformer

        splitter, weights = read_transformer(path)
        self._pieced = lambda sentences: pieced(sentences, splitter)
        self._pass_pieces = _PASS_PIECES[device.type]
        usual = torch.float16 if device.type == "cuda" else torch.float32
        self.transformer = Transformer(weights, device, dtype or usual)
        if device.type == "cpu" and dtype is None and has_quick_integers():
            self.transformer.quantise([one.pieces for one in self._pieced(map(str.split, CALIBRATION))])
        self._heads = SpacyHeads(path, entities=entities)

    def read(self, sentences: Sentences) -> list[Reading]:
        by_index = dict(self._vectors(sentences))
        vectors = [by_index[index] for index in range(len(sentences))]
        return [
            Reading(pos, heads, relations, rows, entities)
            for (pos, heads, relations, entities), rows in zip(self._heads(vectors), vectors, strict=True)
        ]

    def _vectors(self, sentences: Sentences) -> Iterator[tuple[int, NDArray[np.float16]]]:
        pieced = self._pieced(sentences)
        sizes = np.array([len(one.pieces) for one in pieced], np.int64)
        for part in (
            split_by_words(np.argsort(sizes, kind="stable"), sizes, self._pass_pieces) if pieced else []
        ):
            own = [pieced[index] for index in part]
            rows = self.transformer([one.pieces[window] for one in own for window in one.windows()])
            bounds = bounds_of([len(one.sizes) for one in own])
            words, shares = zip(*(one.shares() for one in own), strict=True)
            owners = np.concatenate(words) + np.repeat(bounds[:-1], [*map(len, words)])
            vectors = _pooled(rows, owners, np.concatenate(shares)).cpu().numpy()
            yield from zip(part.tolist(), np.split(vectors, bounds[1:-1]), strict=True)


def _pooled(rows: Tensor, owners: NDArray[np.int64], shares: NDArray[np.float64]) -> Tensor:
    """Each word's weighted sum of rows. A GPU takes it, since its host has only one thread."""
    weights = torch.from_numpy(shares).float().to(rows.device)
    sums = weights.new_zeros(owners[-1] + 1, rows.shape[1])
    return sums.index_add_(0, torch.from_numpy(owners).to(rows.device), rows * weights[:, None]).half()

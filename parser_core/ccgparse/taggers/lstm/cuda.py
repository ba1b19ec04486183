"""The tagger on a GPU. It is tested on CPU tensors, and has not yet been run on a GPU."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, POS, Scores, ShortLists
from ccgparse.taggers.assembly import Part, assemble, beam_width, require_labels
from ccgparse.taggers.lstm.cuda_runtime import CudaRuntime, Runtime
from ccgparse.taggers.lstm.devices import torch_device
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.lstm.padded import PaddedEncoder
from ccgparse.taggers.packing import pack
from ccgparse.text.batch import TokenBatch, bounds_of
from ccgparse.text.features import SHAPE_COLUMN

TOKEN_BUDGET = 1 << 17
# Blocks take only these numbers of steps, and a power of two of sentences, so that graphs are few.
_STEPS = (10, 20, 30, 40, 50, 60, 80, 120, 180, 260)
_FEWEST_ROWS = 16


class Block(NamedTuple):
    """Sentences, longest first, padded to `steps` words and `rows` sentences."""

    sentences: NDArray[np.int64]
    steps: int
    rows: int


def next_block(order: NDArray[np.int64], lengths: NDArray[np.int32], budget: int) -> Block:
    """Take sentences from `order`, longest first: at most `budget` padded tokens, or one sentence."""
    longest = int(lengths[order[0]])
    steps = min((size for size in _STEPS if size >= longest), default=longest)
    shorter = max((size for size in _STEPS if size < steps), default=0)
    most = 1 << max((budget // steps).bit_length() - 1, 0)
    wanted = int(np.count_nonzero(lengths[order[:most]] > shorter))
    rows = min(max(1 << (wanted - 1).bit_length(), _FEWEST_ROWS), most)
    return Block(order[:rows], steps, rows)  # shorter sentences ride free in the spare rows


class CudaTagger:
    """Runs the LSTMs in half precision and the softmax in float32, and prunes on the device.

    A block that runs out of memory is split and tried again, and later blocks keep the smaller
    budget. One thread at a time may call `tag`.
    """

    def __init__(
        self,
        folder: ModelFolder,
        device: str = "cuda",
        *,
        dtype: torch.dtype = torch.float16,
        token_budget: int = TOKEN_BUDGET,
    ) -> None:
        target = torch_device(str(device))
        self._folder = folder
        self._budget = token_budget
        self._vocabulary = folder.read_vocabulary()
        self._runtime = CudaRuntime(target) if target.type == "cuda" else Runtime(target)
        self._network = Supertagger.load(folder).requires_grad_(False).to(target)
        self._encoder = PaddedEncoder(self._network, dtype)
        # Graphs record addresses, so every shape works in the same lasting buffers.
        self._features = torch.zeros(token_budget, SHAPE_COLUMN + 1, dtype=torch.int64, device=target)
        self._lengths = torch.zeros(token_budget, dtype=torch.int64, device=target)
        self._states = torch.empty(token_budget, 2 * folder.settings.state_size, dtype=dtype, device=target)

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        width = beam_width(beam)
        require_labels(self._folder, labels)
        features, lengths = self._vocabulary.features(batch), batch.lengths
        order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
        results = []
        while len(order):
            block = next_block(order, lengths, self._budget)
            try:
                results.append(self._tag_block(batch, features, block, width, POS in labels))
                order = order[len(block.sentences) :]
                continue
            except torch.OutOfMemoryError:
                if block.rows == 1:
                    raise
            # Only out here has the exception let go of the failed block's tensors.
            self._budget = block.steps * block.rows // 2
            self._runtime.free_memory()
        self._runtime.finish()
        parts = []
        for words, columns in results:
            counts, tags, values, pos = (column.numpy() for column in columns)
            found = {POS: pos} if POS in labels else {}
            parts.append(Part(words, Scores.of(ShortLists(tags, values, bounds_of(counts)), **found)))
        return assemble(parts, labels)

    def _tag_block(
        self, batch: TokenBatch, features: NDArray[np.int32], block: Block, width: float, with_pos: bool
    ) -> tuple[NDArray[np.int64], list[Tensor]]:
        lengths = np.zeros(block.rows, np.int64)
        lengths[: len(block.sentences)] = batch.lengths[block.sentences]
        words = pack(batch.sentence_bounds[block.sentences], lengths[: len(block.sentences)]).words
        upload = self._runtime.upload
        cells = upload(np.flatnonzero(np.arange(block.steps)[:, None] < lengths))
        states = self._encode(block, cells, upload(features.take(words, axis=0)), upload(lengths))
        states = states.index_select(0, cells).float()
        pos = states.new_empty(0, dtype=torch.uint8)
        if with_pos and self._network.pos is not None:
            pos = self._network.pos(states).argmax(dim=1).to(torch.uint8)
        return words, self._runtime.download([*_prune(self._network.score(states), width), pos])

    def _encode(self, block: Block, cells: Tensor, features: Tensor, lengths: Tensor) -> Tensor:
        """The states of a whole block, whose `cells` hold the given words. The rest is padding."""
        tokens = block.steps * block.rows
        fits = tokens <= len(self._features) and block.steps in _STEPS
        # Padding holds whatever words were there before: any valid rows will do.
        padded = self._features[:tokens] if fits else self._features.new_zeros(tokens, SHAPE_COLUMN + 1)
        padded.index_copy_(0, cells, features.long())
        padded = padded.unflatten(0, (block.steps, block.rows))
        if not fits:
            return self._encoder(padded, lengths)
        lengths, states = self._lengths[: block.rows].copy_(lengths), self._states[:tokens]

        def work() -> None:
            states.copy_(self._encoder(padded, lengths))

        self._runtime.replay((block.steps, block.rows), work)
        return states


def _prune(logits: Tensor, width: float) -> tuple[Tensor, Tensor, Tensor]:
    """Each word's number of entries, then their tags and scores, best first within a word."""
    scores = logits.log_softmax(dim=1)
    kept = scores >= scores.amax(dim=1, keepdim=True) - width
    words, tags = kept.nonzero(as_tuple=True)  # the one wait for the device in a block
    values, by_score = scores[words, tags].sort(descending=True, stable=True)
    by_word = words[by_score].argsort(stable=True)
    return kept.sum(dim=1, dtype=torch.int32), tags[by_score[by_word]].to(torch.int16), values[by_word]

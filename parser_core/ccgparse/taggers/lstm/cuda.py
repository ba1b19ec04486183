"""The tagger on a GPU: the host's side, which starts blocks and collects their scores."""

from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, Scores, ShortLists
from ccgparse.taggers.assembly import require_labels
from ccgparse.taggers.lstm.block_scores import BlockScorer, BlockScores, DeviceLists, input_size, write_input
from ccgparse.taggers.lstm.blocks import Block, Shape, all_shapes, take_block
from ccgparse.taggers.lstm.cuda_runtime import CudaRuntime, Runtime, Work
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.runs import Run, Runs
from ccgparse.taggers.torch_device import torch_device
from ccgparse.text.batch import TokenBatch

TOKEN_BUDGET = 1 << 17
# After running out of memory, the budget doubles again each time this many blocks have fitted.
RECOVERY_BLOCKS = 64
# A graph has room for this many entries a word in each list, and a few to spare for a small block.
_MOST_ENTRIES, _SPARE_ENTRIES = 32, 1024
# The host copies only a margin more than recent blocks have needed, and slowly forgets a greater need.
_MARGIN, _MEMORY = 1.25, 0.99


class _Started(NamedTuple):
    block: Block
    scores: Scores  # still being copied
    wait: Work


class CudaTagger:
    """Replays a graph for each shape of block, all recorded when it loads. For one thread at a time.

    A block that runs out of memory is split. One whose lists overflow runs again with enough room.
    """

    def __init__(
        self,
        folder: ModelFolder,
        device: str = "cuda",
        *,
        dtype: torch.dtype | None = None,
        token_budget: int = TOKEN_BUDGET,
    ) -> None:
        target = torch_device(device)
        # Most processors only emulate half precision, far too slowly to serve.
        dtype = dtype or (torch.float16 if target.type == "cuda" else torch.float32)
        self._folder = folder
        self._vocabulary = folder.read_vocabulary()
        self._budget = self._full_budget = token_budget
        self._fitted = 0
        self._graphs: dict[Shape, Work] = {}
        self._runtime = CudaRuntime(target) if target.type == "cuda" else Runtime(target)
        self.padding = 0  # cells so far that held no word
        with self._runtime.selected():
            self._scorer = BlockScorer(Supertagger.load(folder).requires_grad_(False).to(target), dtype)
            self._record_graphs()
        self._usual = dict.fromkeys(self._output.lists, float(_MOST_ENTRIES))  # entries a word

    @property
    def reserved_bytes(self) -> int:
        return self._runtime.reserved_bytes()

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        require_labels(self._folder, labels)
        runs = Runs.of(batch, self._vocabulary, beam, labels)
        return runs.in_word_order(self.finish(self.start(runs.runs)))

    def start(self, runs: Sequence[Run]) -> list[_Started]:
        waiting, started = deque(runs), []
        labels = {name for run in runs for name in run.labels}
        with self._runtime.selected():
            while waiting:
                block = take_block(waiting, self._budget)
                entries = {name: _room(block.words, usual) for name, usual in self._usual.items()}
                try:
                    started.append(self._start_block(block, labels, entries))
                except torch.OutOfMemoryError:
                    if block.shape.rows == 1:
                        raise
                    self._budget, self._fitted = block.shape.cells // 2, 0
                    waiting.extendleft(reversed(block.runs))
                else:
                    self._count(block)
        return started

    def wait(self, started: list[_Started]) -> None:
        with self._runtime.selected():
            for one in started[-1:]:  # blocks end in order
                one.wait()

    def finish(self, started: list[_Started]) -> list[Scores]:
        with self._runtime.selected():
            return [self._finish_block(one) for one in started]

    def _record_graphs(self) -> None:
        """Graphs record addresses, so all of them work in the same lasting buffers."""
        self._input = self._new_input(Shape(1, self._full_budget))
        sample = self._scorer(self._input, Shape(1, 1), 1)
        entries = _room(self._full_budget, _MOST_ENTRIES)
        sizes = entries, entries, self._full_budget + 1
        self._output = BlockScores(
            {name: DeviceLists(*map(Tensor.new_empty, own, sizes)) for name, own in sample.lists.items()},
            sample.states.new_empty(self._full_budget, sample.states.shape[1]),
        )
        for shape in all_shapes(self._full_budget):
            with suppress(torch.OutOfMemoryError):  # then this shape runs without a graph, if it ever fits
                self._graphs[shape] = self._runtime.record(partial(self._score_in_place, shape))

    def _score_in_place(self, shape: Shape) -> None:
        found = self._scorer(self._input, shape, _room(shape.cells, _MOST_ENTRIES))
        for lasting, tensor in zip(self._output.tensors(), found.tensors(), strict=True):
            lasting[: len(tensor)].copy_(tensor)

    def _start_block(self, block: Block, labels: Collection[str], entries: dict[str, int]) -> _Started:
        """`entries` says how much of each list to copy to the host."""
        runtime, capacity = self._runtime, max(entries.values())
        graph = self._graphs.get(block.shape) if capacity <= _room(block.shape.cells, _MOST_ENTRIES) else None
        staged = runtime.host_buffer(size := input_size(block.shape.rows, block.words), torch.int32)
        write_input(block, staged.numpy())
        given = self._input if graph else self._new_input(block.shape)
        given[:size].copy_(staged, non_blocking=True)
        if graph:
            graph()
        found = self._output if graph else self._scorer(given, block.shape, capacity)
        lists = {
            name: ShortLists._make(map(runtime.download, found.lists[name], (size, size, block.words + 1)))
            for name, size in entries.items()
        }
        best = {name: self._scorer.labels(name, found.states[: block.words]) for name in labels}
        scores = Scores(lists, {name: runtime.download(tags, block.words) for name, tags in best.items()})
        return _Started(block, scores, runtime.mark())

    def _finish_block(self, started: _Started) -> Scores:
        block, scores, wait = started
        wait()
        needed = {name: int(own.bounds[-1]) for name, own in scores.lists.items()}
        for name, size in needed.items():
            wanted = max(_MARGIN * (size - _SPARE_ENTRIES // 2) / block.words, _MEMORY * self._usual[name])
            self._usual[name] = min(wanted, _MOST_ENTRIES)
        if any(needed[name] > len(own.numbers) for name, own in scores.lists.items()):
            return self._finish_block(self._start_block(block, scores.labels, needed))
        lists = {
            name: ShortLists(own.numbers[: needed[name]], own.scores[: needed[name]], own.bounds)
            for name, own in scores.lists.items()
        }
        return Scores(lists, scores.labels)

    def _count(self, block: Block) -> None:
        self.padding += block.shape.cells - block.words
        self._fitted += 1
        if self._fitted % RECOVERY_BLOCKS == 0:
            self._budget = min(2 * self._budget, self._full_budget)

    def _new_input(self, shape: Shape) -> Tensor:
        return torch.zeros(
            input_size(shape.rows, shape.cells), dtype=torch.int32, device=self._runtime.device
        )


def _room(words: int, entries_a_word: float) -> int:
    return int(words * entries_a_word) + _SPARE_ENTRIES

"""The tagger on a GPU: the host's side, which starts blocks and collects their scores."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, Scores, ShortLists
from ccgparse.taggers.device_labels import DeviceLabeller
from ccgparse.taggers.device_lists import DeviceLists
from ccgparse.taggers.lstm.block_scores import BlockScorer, BlockScores, input_size, write_input
from ccgparse.taggers.lstm.blocks import Block, Shape, all_shapes, take_block
from ccgparse.taggers.lstm.cuda_runtime import CudaRuntime, Runtime, Work
from ccgparse.taggers.lstm.list_room import WIDE_ROOM, Needs, capacities, entries, rooms_of
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.runs import Run, Runs
from ccgparse.taggers.torch_device import torch_device
from ccgparse.text.batch import TokenBatch

TOKEN_BUDGET = 1 << 17
# After running out of memory, the budget doubles again each time this many blocks have fitted.
RECOVERY_BLOCKS = 64
# A list that overflows does not say by how much, so its block runs again with this many times the room.
_GROWTH = 4


class _Started(NamedTuple):
    block: Block
    scores: Scores  # still being copied
    wait: Work


class CudaTagger:
    """Replays a graph for each shape of block, all recorded when it loads. For one thread at a time.

    A block that runs out of memory is split. One whose lists overflow runs again with more room.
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
        self._graphs: dict[tuple[Shape, int], Work] = {}  # by shape and room
        self.needs = Needs()
        self._runtime = CudaRuntime(target) if target.type == "cuda" else Runtime(target)
        self.padding = 0  # cells so far that held no word
        with self._runtime.selected():
            network = Supertagger.load(folder).requires_grad_(False).to(target)
            self._scorer, self._labeller = BlockScorer(network, dtype), DeviceLabeller(folder, network)
            self._record_graphs()

    @property
    def reserved_bytes(self) -> int:
        return self._runtime.reserved_bytes()

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        runs = Runs.of(batch, self._folder, self._vocabulary, beam, labels)
        return runs.in_word_order(self.finish(self.start(runs.runs)))

    def start(self, runs: Sequence[Run]) -> list[_Started]:
        with self._runtime.selected():
            return self._start(runs, {})

    def wait(self, started: list[_Started]) -> None:
        with self._runtime.selected():
            for one in started[-1:]:  # blocks end in order
                one.wait()

    def finish(self, started: list[_Started]) -> list[Scores]:
        with self._runtime.selected():
            return [scores for one in started for scores in self._finish_block(one)]

    def _record_graphs(self) -> None:
        """Graphs record addresses, so all of them work in the same lasting buffers."""
        names, largest = self._scorer.list_names, Shape(1, self._full_budget)
        self._input = self._new_input(largest)
        sample = self._scorer(self._input, Shape(1, 1), dict.fromkeys(names, 1))
        self._output = BlockScores(
            {
                name: DeviceLists(*map(Tensor.new_empty, sample.lists[name], (size, size, largest.cells + 1)))
                for name, size in capacities(names, largest, WIDE_ROOM).items()
            },
            sample.states.new_empty(largest.cells, sample.states.shape[1]),
        )
        for shape in all_shapes(self._full_budget):
            for room in reversed(rooms_of(shape)):
                with suppress(torch.OutOfMemoryError):  # then it runs without a graph, if it ever fits
                    self._graphs[shape, room] = self._runtime.record(
                        partial(self._score_in_place, shape, room)
                    )

    def _score_in_place(self, shape: Shape, room: int) -> None:
        found = self._scorer(self._input, shape, capacities(self._scorer.list_names, shape, room))
        for lasting, tensor in zip(self._output.tensors(), found.tensors(), strict=True):
            lasting[: len(tensor)].copy_(tensor)

    def _start(self, runs: Sequence[Run], least: Mapping[str, float]) -> list[_Started]:
        """`least` gives each list's entries a word, for runs that have overflowed."""
        waiting, started = deque(runs), []
        while waiting:
            block = take_block(waiting, self._budget)
            sizes = {
                name: entries(block.words, max(self.needs.expected(name, block), least.get(name, 0)))
                for name in self._scorer.list_names
            }
            try:
                started.append(self._start_block(block, sizes))
            except torch.OutOfMemoryError:
                if block.shape.rows == 1:
                    raise
                self._budget, self._fitted = block.shape.cells // 2, 0
                waiting.extendleft(reversed(block.runs))
            else:
                self._count(block)
        return started

    def _start_block(self, block: Block, sizes: dict[str, int]) -> _Started:
        """`sizes` says how much of each list to copy to the host."""
        runtime, graph = self._runtime, self._graph_for(block.shape, sizes)
        staged = runtime.host_buffer(size := input_size(block.shape.rows, block.words))
        write_input(block, staged.numpy())
        given = self._input if graph else self._new_input(block.shape)
        given[:size].copy_(staged, non_blocking=True)
        if graph:
            graph()
        found = self._output if graph else self._scorer(given, block.shape, sizes)
        lists = {
            name: ShortLists._make(map(runtime.download, found.lists[name], (size, size, block.words + 1)))
            for name, size in sizes.items()
        }
        labels = {name for run in block.runs for name in run.labels}
        best = {name: self._labeller(name, found.states[: block.words]) for name in labels}
        scores = Scores(lists, {name: runtime.download(tags, block.words) for name, tags in best.items()})
        return _Started(block, scores, runtime.mark())

    def _graph_for(self, shape: Shape, sizes: dict[str, int]) -> Work | None:
        for room in rooms_of(shape):
            if all(sizes[name] <= most for name, most in capacities(sizes, shape, room).items()):
                return self._graphs.get((shape, room))
        return None

    def _finish_block(self, started: _Started) -> list[Scores]:
        block, scores, wait = started
        wait()
        lists, least, is_whole = {}, {}, True
        for name, (numbers, values, bounds) in scores.lists.items():
            needed = int(bounds[-1])
            lists[name] = ShortLists(numbers[:needed], values[:needed], bounds)
            least[name] = needed / block.words
            if needed < len(numbers):
                self.needs.note(name, block, needed)
            else:
                least[name], is_whole = _GROWTH * least[name], False
        if not is_whole:
            return self.finish(self._start(block.runs, least))
        return [Scores(lists, scores.labels)]

    def _count(self, block: Block) -> None:
        self.padding += block.shape.cells - block.words
        self._fitted += 1
        if self._fitted % RECOVERY_BLOCKS == 0:
            self._budget = min(2 * self._budget, self._full_budget)

    def _new_input(self, shape: Shape) -> Tensor:
        return torch.zeros(
            input_size(shape.rows, shape.cells), dtype=torch.int32, device=self._runtime.device
        )

"""CUDA graphs, pinned memory and events.

`Runtime` does the same jobs plainly on CPU tensors, so that the tagger above it runs without a GPU.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import torch
from numpy.typing import NDArray
from torch import Tensor

Work = Callable[[], None]


class Runtime:
    _pins = False

    def __init__(self, device: torch.device) -> None:
        self.device = device

    def selected(self) -> AbstractContextManager[object]:
        """Goes round all other calls."""
        return nullcontext()

    def host_buffer(self, size: int) -> Tensor:
        # PyTorch caches pinned buffers, and reuses one only when its copies are done.
        return torch.empty(size, dtype=torch.int32, pin_memory=self._pins)

    def download(self, tensor: Tensor, size: int) -> NDArray:
        """Start copying the first `size` items. They may be read once a later `mark` has been waited for."""
        return tensor[:size].to("cpu", non_blocking=True, copy=True).numpy()  # PyTorch pins such a copy

    def mark(self) -> Work:
        """A function that waits for all that has been started so far."""
        return lambda: None

    def record(self, work: Work) -> Work:
        """A cheaper way to start `work`, which reads and writes only lasting buffers."""
        return work

    def reserved_bytes(self) -> int:
        return 0


class CudaRuntime(Runtime):
    """Copies and graphs share one stream, so each block is done with the buffers before the next has them.

    The graphs share a memory pool. That is safe in any order, since they keep no result in it.
    """

    _pins = True

    def __init__(self, device: torch.device) -> None:
        super().__init__(device)
        # Deleting a graph frees the cuBLAS workspace of its stream, which the other graphs use too.
        # So even one whose capture failed is kept.
        self._graphs: list[torch.cuda.CUDAGraph] = []
        with self.selected():
            self._recording = torch.cuda.Stream(device)
            self._pool = torch.cuda.graph_pool_handle()

    def selected(self) -> AbstractContextManager[object]:
        # Pinned memory, events and graphs use the current device, and would otherwise open GPU 0.
        return torch.cuda.device(self.device)

    def mark(self) -> Work:
        event = torch.cuda.Event(blocking=True)  # sleeps, where the default would spin a core
        event.record()
        return event.synchronize

    def record(self, work: Work) -> Work:
        self._recording.wait_stream(torch.cuda.current_stream())
        try:
            with torch.cuda.stream(self._recording):
                work()  # libraries set themselves up on first use, which a graph may not record
        finally:
            torch.cuda.current_stream().wait_stream(self._recording)
        self._graphs.append(graph := torch.cuda.CUDAGraph())
        with torch.cuda.graph(graph, self._pool, self._recording, capture_error_mode="thread_local"):
            work()
        graph.replay()  # the first launch also uploads it
        return graph.replay

    def reserved_bytes(self) -> int:
        return torch.cuda.memory_reserved(self.device)

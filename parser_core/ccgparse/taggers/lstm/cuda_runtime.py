"""CUDA graphs, pinned memory and the copy stream. Not yet run on a GPU.

`Runtime` does the same jobs plainly on any device, so that the tagger above it runs without one.
"""

from collections.abc import Callable, Hashable, Sequence

import torch
from numpy.typing import NDArray
from torch import Tensor


class Runtime:
    def __init__(self, device: torch.device) -> None:
        self.device = device

    def upload(self, array: NDArray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def download(self, tensors: Sequence[Tensor]) -> list[Tensor]:
        """Start copies to the host, which may be read after `finish`."""
        return [tensor.cpu() for tensor in tensors]

    def finish(self) -> None:
        """Wait for all downloads."""

    def replay(self, shape: Hashable, work: Callable[[], None]) -> None:
        """Do `work`, which reads and writes only lasting buffers, and is the same for each `shape`."""
        work()

    def free_memory(self) -> None:
        """Give back what can be made again."""


class CudaRuntime(Runtime):
    """Replays the time loop's hundreds of small kernels as one graph a shape.

    All graphs share a memory pool. That is safe in any order, since they run one at a time and
    keep no result in it.
    """

    def __init__(self, device: torch.device) -> None:
        super().__init__(device)
        self._copies = torch.cuda.Stream(device)
        self._recording = torch.cuda.Stream(device)
        self._graphs: dict[Hashable, torch.cuda.CUDAGraph] = {}
        self._pool = torch.cuda.graph_pool_handle()

    def upload(self, array: NDArray) -> Tensor:
        # PyTorch caches pinned buffers, and reuses one only when its copy is done.
        return torch.from_numpy(array).pin_memory().to(self.device, non_blocking=True)

    def download(self, tensors: Sequence[Tensor]) -> list[Tensor]:
        self._copies.wait_stream(torch.cuda.current_stream(self.device))
        copies = [torch.empty(tensor.shape, dtype=tensor.dtype, pin_memory=True) for tensor in tensors]
        with torch.cuda.stream(self._copies):
            for copy, tensor in zip(copies, tensors, strict=True):
                copy.copy_(tensor, non_blocking=True)
                tensor.record_stream(self._copies)
        return copies

    def finish(self) -> None:
        self._copies.synchronize()

    def replay(self, shape: Hashable, work: Callable[[], None]) -> None:
        with torch.cuda.device(self.device):
            if shape not in self._graphs:
                self._graphs[shape] = self._record(work)
            self._graphs[shape].replay()

    def free_memory(self) -> None:
        torch.cuda.synchronize(self.device)
        self._graphs.clear()
        self._pool = torch.cuda.graph_pool_handle()
        torch.cuda.empty_cache()

    def _record(self, work: Callable[[], None]) -> torch.cuda.CUDAGraph:
        self._recording.wait_stream(torch.cuda.current_stream())
        try:
            with torch.cuda.stream(self._recording):
                work()  # libraries set themselves up on first use, which a graph may not record
        finally:
            torch.cuda.current_stream().wait_stream(self._recording)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, self._pool, self._recording, capture_error_mode="thread_local"):
            work()
        return graph

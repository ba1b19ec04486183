"""The operations and bytes that the GPU tagger gives a device, traced on meta tensors."""

import math
from collections import deque
from typing import Any
from unittest import mock

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from ccgparse.model.folder import ModelFolder
from ccgparse.taggers import load_tagger
from ccgparse.taggers.lstm import cuda
from ccgparse.taggers.lstm.blocks import take_block
from ccgparse.taggers.runs import BUCKET_SIZE, Runs, bucket_of
from ccgparse.text.batch import TokenBatch

_BEAMS = (1e-3, 1e-4, 1e-6)
_LOOK_UPS = {"index", "index_select", "gather", "take", "embedding"}
_ALLOCATIONS = {"empty", "new_empty", "empty_like", "_unsafe_view"}


class Trace(TorchDispatchMode):
    """An operation reads each input and writes each output once, and a look-up reads only what it returns."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = dict.fromkeys(["operations", "bytes", "sorted_slots", "bytes_to_host"], 0)

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = operation.overloadpacket.__name__, kwargs or {}
        if name == "_to_copy" and args[0].is_meta and kwargs.get("device") == torch.device("cpu"):
            self.counts["bytes_to_host"] += args[0].nbytes
            return torch.empty_like(args[0], device="cpu")
        result = operation(*args, **kwargs)
        if not operation.is_view and name not in _ALLOCATIONS and _bytes(result):
            read = (result, args[1:]) if name in _LOOK_UPS else args[1:] if name == "copy_" else args
            self.counts["operations"] += 1
            self.counts["bytes"] += _bytes(read) + _bytes(result)
            self.counts["sorted_slots"] += args[0].numel() if name == "sort" else 0
        return result


def full_batches(folder: ModelFolder, corpus: TokenBatch) -> dict:
    """By beam, for a full bucket of sentences as long as the corpus's median."""
    buckets = bucket_of(corpus.lengths[corpus.lengths > 0])
    alike = np.flatnonzero(bucket_of(corpus.lengths) == np.sort(buckets)[len(buckets) // 2])
    batch, found = corpus.take(np.resize(alike, BUCKET_SIZE)), {}
    with mock.patch.object(cuda, "torch_device", return_value=torch.device("meta")):
        tagger = cuda.CudaTagger(folder, dtype=torch.float16)
    on_cpu, vocabulary = load_tagger(folder), folder.read_vocabulary()
    for beam in _BEAMS:
        runs = Runs.of(batch, folder, vocabulary, beam, ()).runs
        # Meta tensors hold no values, so the CPU tagger says what the lists need.
        for name, lists in on_cpu.tag(batch, beam).lists.items():
            tagger.needs.note(name, take_block(deque(runs), cuda.TOKEN_BUDGET), len(lists.numbers))
        with Trace() as trace:
            tagger.start(runs)
        found[f"{beam:g}"] = trace.counts
    return found


def _bytes(values: object) -> int:
    """Of the device's tensors among them. A broadcast dimension counts once."""
    return sum(
        tensor.element_size()
        * math.prod(n for n, step in zip(tensor.shape, tensor.stride(), strict=True) if step)
        for tensor in tree_leaves(values)
        if isinstance(tensor, torch.Tensor) and tensor.is_meta
    )

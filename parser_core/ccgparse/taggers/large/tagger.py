"""The large tagger, on a CPU or a GPU."""

from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import ARC_BEAM, ARCS, CATEGORIES, DEFAULT_BEAM, Scores, ShortLists
from ccgparse.taggers.assembly import Part, assemble, beam_width
from ccgparse.taggers.device_labels import DeviceLabeller
from ccgparse.taggers.device_lists import Beam, by_distance
from ccgparse.taggers.large.evidence import tree_columns
from ccgparse.taggers.large.network import LargeNetwork
from ccgparse.taggers.large.reader import Reader, Reads
from ccgparse.taggers.large.spelling import SpellingVocabulary, features_and_words
from ccgparse.taggers.packing import pack, split_by_words
from ccgparse.taggers.runs import Run, Runs
from ccgparse.taggers.torch_device import torch_device
from ccgparse.text.batch import TokenBatch, bounds_of, ranges

# The words that are held at once. The arcs need room for each pair, so long sentences count for more.
_PART_WORDS = {"cpu": 2048, "cuda": 32_768}
_USUAL_LENGTH = 32


class LargeTagger:
    """`reader` takes the place of the transformer, as one that remembers its readings does."""

    def __init__(self, folder: ModelFolder, device: str = "cpu", reader: Reads | None = None) -> None:
        self._folder = folder
        self._device = torch_device(device)
        self._vocabulary = SpellingVocabulary(folder)
        # A thread's OpenMP team lasts as long as it does. With a second team beside the tagging thread's,
        # all sleep between operations, which costs up to a third of the speed.
        with ThreadPoolExecutor(1) as loader:
            self._reader = reader or loader.submit(Reader, self._device).result()
            self._network = loader.submit(self._load_network).result()
        self._labeller = DeviceLabeller(folder, self._network)
        self._thread = ThreadPoolExecutor(1)

    @property
    def padding(self) -> int:
        return self._reader.transformer.padding if isinstance(self._reader, Reader) else 0

    @property
    def reserved_bytes(self) -> int:
        return torch.cuda.memory_reserved(self._device) if self._device.type == "cuda" else 0

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        runs = Runs.of(batch, self._folder, self._vocabulary, beam, labels)
        return runs.in_word_order(self._tag_runs(runs.runs))

    def start(self, runs: Sequence[Run]) -> Future[list[Scores]]:
        return self._thread.submit(self._tag_runs, runs)

    def wait(self, started: Future[list[Scores]]) -> None:
        started.result()

    def finish(self, started: Future[list[Scores]]) -> list[Scores]:
        return started.result()

    def _load_network(self) -> LargeNetwork:
        return LargeNetwork.load(self._folder).requires_grad_(False).to(self._device)

    def _tag_runs(self, runs: Sequence[Run]) -> list[Scores]:
        if not runs:
            return []
        features = np.concatenate([run.features for run in runs])
        lengths = np.concatenate([run.lengths for run in runs])
        widths = np.repeat([run.width for run in runs], [len(run.features) for run in runs]).astype(
            np.float32
        )
        labels, bounds, parts = {name for run in runs for name in run.labels}, bounds_of(lengths), []
        costs = np.maximum(lengths, lengths**2 // _USUAL_LENGTH)
        for part in split_by_words(np.argsort(lengths), costs, _PART_WORDS[self._device.type]):
            words = ranges(bounds[part], bounds[part + 1])
            rows, scores = self._tag_part(features[words], lengths[part], widths[words], labels)
            parts.append(Part(words[rows], scores))
        return [assemble(parts, labels)]

    @torch.inference_mode()
    def _tag_part(
        self, spelled: NDArray[np.int32], lengths: NDArray[np.int32], widths: NDArray, labels: Collection[str]
    ) -> Part:
        network, bounds = self._network, bounds_of(lengths)
        usual, words = features_and_words(spelled)
        readings = self._reader.read([words[start:stop] for start, stop in pairwise(bounds.tolist())])
        rows, step_sizes = pack(bounds[:-1], lengths)
        features = self._tensor(np.hstack([usual, tree_columns(readings)])[rows]).long()
        vectors = self._tensor(np.concatenate([one.vectors for one in readings]))[self._tensor(rows)].float()
        states = network.encode(network.embed(features, vectors), step_sizes.tolist())
        lists = {CATEGORIES: _pruned(network.score(states), self._tensor(widths[rows, None]))}
        if network.arcs:
            arcs = by_distance(*network.arc_logits(features, states, step_sizes))
            lists[ARCS] = _pruned(arcs, beam_width(ARC_BEAM))
        tags = {name: self._labeller(name, states).cpu().numpy() for name in labels}
        return Part(rows, Scores(lists, tags))

    def _tensor(self, array: NDArray) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def _pruned(logits: Tensor, width: Tensor | float) -> ShortLists:
    beam = Beam.of(logits, width)
    return ShortLists._make(column.cpu().numpy() for column in beam.lists(int(beam.kept.count_nonzero())))

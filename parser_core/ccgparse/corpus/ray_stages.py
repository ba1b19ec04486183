"""The actors of a Ray job. A row is one pickled shard, so a shard is what Ray schedules and retries."""

import pickle
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ccgparse.base.errors import CcgError, ModelError
from ccgparse.corpus.blocks import Traced, trace
from ccgparse.corpus.job import CorpusJob, Shard
from ccgparse.corpus.local import parse_shards
from ccgparse.corpus.manifest import model_digest
from ccgparse.corpus.writing import Receipt, write_shard
from ccgparse.decoders import DEFAULT_DECODER
from ccgparse.engine.blocking import open_engine
from ccgparse.engine.buckets import BUCKET_SIZE
from ccgparse.engine.messages import Divided, Setup
from ccgparse.engine.pieces import in_input_order, seal
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.pipeline import Pipeline

Batch = dict[str, Any]
COLUMN = "content"


class ModelReference(NamedTuple):
    path: Path | None  # None: each node's own copy of the shipped model
    digest: str
    decoder: str = DEFAULT_DECODER

    def open(self) -> ModelFolder:
        folder = ModelFolder.open(self.path)
        if model_digest(folder.path, self.decoder) != self.digest:
            raise ModelError(f"a node has another model at {folder.path} than the job was started with")
        return folder


@dataclass(frozen=True)
class Tagged:
    shard: Shard
    blocks: list[tuple[Traced, Divided]]


def row(value: object) -> Batch:
    # In a list, since a NumPy array of bytes would drop trailing zeros.
    return {COLUMN: [seal(value)]}


class _Actor:
    """A failure that the user can mend travels on as a row, to be shown as one line and not retried."""

    def __init__(self, job: CorpusJob, model: ModelReference, device: str | None = None) -> None:
        self._job = job
        self._failure: Exception | None = None
        try:
            self._load(model.open(), device)
        except (CcgError, OSError) as error:
            self._failure = error

    def __call__(self, batch: Batch) -> Batch:
        (content,) = batch[COLUMN]
        given = self._failure or pickle.loads(content)
        try:
            return row(given if isinstance(given, Exception) else self._process(given))
        except (CcgError, OSError) as error:
            return row(error)

    def _load(self, folder: ModelFolder, device: str | None) -> None:
        raise NotImplementedError

    def _process(self, given: Any) -> object:
        raise NotImplementedError


class TaggingParser(_Actor):
    """All stages on one core, for a cluster with no GPU."""

    def _load(self, folder: ModelFolder, device: str | None) -> None:
        self._engine = open_engine(folder, "cpu", workers=0)

    def _process(self, shard: Shard) -> Receipt:
        (receipt,) = parse_shards(self._engine, self._job, [shard])
        return receipt


class Tagger(_Actor):
    """Tokenises a shard, and tags it in batches of one length bucket."""

    def _load(self, folder: ModelFolder, device: str | None) -> None:
        self._pipeline = Pipeline(Setup(folder.path, device, searches=False))

    def _process(self, shard: Shard) -> Tagged:
        traced = [trace(block, self._job.reading.input) for block in shard.blocks]
        blocks = [(each, self._pipeline.divide(each.source, self._job.output, 1)) for each in traced]
        batches: dict[tuple[int, int], list[tuple[Divided, int]]] = defaultdict(list)
        filled: dict[int, int] = defaultdict(int)
        for _, divided in blocks:
            for i, piece in enumerate(divided.pieces):
                batches[piece.bucket, filled[piece.bucket] // BUCKET_SIZE].append((divided, i))
                filled[piece.bucket] += piece.sentences
        for places in batches.values():
            beams = self._pipeline.tag([divided.pieces[i] for divided, i in places])
            for (divided, i), beam in zip(places, beams, strict=True):
                divided.pieces[i] = divided.pieces[i]._replace(beam=beam)
        return Tagged(shard, blocks)


class Parser(_Actor):
    """Searches and writes what a `Tagger` has tagged."""

    def _load(self, folder: ModelFolder, device: str | None) -> None:
        self._pipeline = Pipeline(Setup(folder.path, tags=False))

    def _process(self, tagged: Tagged) -> Receipt:
        parsed = (
            (traced, in_input_order(self._pipeline.finish(divided.pieces), divided.rank))
            for traced, divided in tagged.blocks
        )
        return write_shard(self._job, tagged.shard, parsed)

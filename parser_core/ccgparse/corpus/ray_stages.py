"""The actors of a Ray job. A row is one pickled shard, so a shard is what Ray schedules and retries."""

import pickle
from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap
from pathlib import Path
from typing import Any, NamedTuple

from ccgparse.base.errors import CcgError, ModelError
from ccgparse.base.hardware import DeviceError
from ccgparse.corpus.arithmetic import keeping_to
from ccgparse.corpus.job import CorpusJob, Shard
from ccgparse.corpus.local import parse_shards
from ccgparse.corpus.manifest import model_digest
from ccgparse.corpus.writing import Receipt, write_shard
from ccgparse.decoders import DEFAULT_DECODER
from ccgparse.engine.blocking import open_engine
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import Scores
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.reading.blocks import Traced, trace
from ccgparse.taggers import load_device_tagger, load_tagger
from ccgparse.text.batch import TokenBatch, concatenate

Rows = dict[str, Any]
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
    blocks: list[tuple[Traced, TokenBatch, Scores]]


def row(value: object) -> Rows:
    # In a list, since a NumPy array of bytes would drop trailing zeros.
    return {COLUMN: [pickle.dumps(value, pickle.HIGHEST_PROTOCOL)]}


def try_gpu(model: Path | None) -> DeviceError | None:
    """Why the model cannot run on this task's GPU. A fault in the model is left for the actors to report."""
    try:
        load_device_tagger(ModelFolder.open(model), "cuda")
    except (CcgError, OSError) as error:
        return error if isinstance(error, DeviceError) else None
    return None


class _Actor:
    """A failure that the user can mend travels on as a row, to be shown as one line and not retried."""

    def __init__(self, job: CorpusJob, model: ModelReference, device: str | None = None) -> None:
        self._job = job
        self._failure: Exception | None = None
        try:
            folder = model.open()
            with keeping_to(job.arithmetic, folder.tagger):  # a node may have joined since the job began
                self._load(folder, device)
        except (CcgError, OSError) as error:
            self._failure = error

    def __call__(self, batch: Rows) -> Rows:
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


class ShardTagger(_Actor):
    """Tokenises a shard, and tags all of it at once."""

    def _load(self, folder: ModelFolder, device: str | None) -> None:
        assert device
        self._pipeline = Pipeline(folder, load_device_tagger(folder, device))

    def _process(self, shard: Shard) -> Tagged:
        pipeline = self._pipeline
        traced = [trace(block, self._job.reading) for block in shard.blocks]
        batches = [pipeline.read(each.source)[0] for each in traced]
        scores = pipeline.plan(concatenate(batches), self._job.output).tag(pipeline.tagger)
        words = pairwise(accumulate((batch.n_words for batch in batches), initial=0))
        return Tagged(shard, [*zip(traced, batches, starmap(scores.slice, words), strict=True)])


class ShardParser(_Actor):
    """Searches and writes what a `ShardTagger` has tagged."""

    def _load(self, folder: ModelFolder, device: str | None) -> None:
        self._pipeline = Pipeline(folder, load_tagger(folder))

    def _process(self, tagged: Tagged) -> Receipt:
        pipeline, output = self._pipeline, self._job.output
        parsed = (
            (traced, pipeline.parse(pipeline.plan(batch, output), output, scores))
            for traced, batch, scores in tagged.blocks
        )
        return write_shard(self._job, tagged.shard, parsed)

"""Runs a job's shards on Ray Data, which does all the scheduling and retrying."""

import logging
import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import ray
import ray.data
from ray.data.exceptions import ExecutionTimeoutError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from ccgparse.base.errors import CcgError, InputError
from ccgparse.base.hardware import DeviceError
from ccgparse.corpus.arithmetic import UNIVERSAL, arithmetic_of, is_universal_asked
from ccgparse.corpus.inputs import InputFile
from ccgparse.corpus.job import CorpusJob, read_shards
from ccgparse.corpus.manifest import model_digest
from ccgparse.corpus.ray_stages import (
    COLUMN,
    ModelReference,
    ShardParser,
    ShardTagger,
    TaggingParser,
    row,
    try_gpu,
)
from ccgparse.corpus.writing import Receipt
from ccgparse.model.folder import ModelFolder
from ccgparse.taggers import log_fallback

# One reader outruns this many parsers, even on xz. Readers reserve no core, or they could starve parsers.
_PARSERS_A_READER = 16


@dataclass(frozen=True, kw_only=True)
class RayRunner:
    model: ModelFolder
    model_path: Path | None
    parsers: int
    taggers: int = 0  # with none, each parser tags for itself
    tagger_device: str = "cuda"  # a PyTorch device

    @classmethod
    def for_cluster(cls, model: str | None, device: str, workers: int | None) -> Self:
        """A parser for each of the connected cluster's cores, and a tagger for each GPU."""
        if device not in ("auto", "cpu", "cuda"):
            raise InputError(f"with --ray the device is auto, cpu or cuda, and not {device}")
        if workers is not None and workers < 1:
            raise InputError(f"with --ray the number of workers must be at least 1, and not {workers}")
        resources = ray.cluster_resources()
        taggers = 0 if device == "cpu" else int(resources.get("GPU", 0))
        if device == "cuda" and not taggers:
            raise DeviceError("cuda", "the Ray cluster has no GPU")
        folder, path = ModelFolder.open(model), None if model is None else Path(model).absolute()
        # Settled now, since the manifest names the one device that tags the whole job.
        if device == "auto" and taggers and (error := _gpu_fault(path, taggers)):
            log_fallback(error)
            taggers = 0
        return cls(
            model=folder,
            model_path=path,
            parsers=workers or max(1, int(resources.get("CPU", 0)) - taggers),
            taggers=taggers,
        )

    @property
    def tagger(self) -> str:
        return self.tagger_device if self.taggers else "cpu"

    def arithmetics(self) -> set[str]:
        if is_universal_asked(self.model.tagger):
            return {UNIVERSAL}
        ask = ray.remote(num_cpus=0)(arithmetic_of)
        nodes = [node["NodeID"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
        # Softly, so that another node answers for one that has gone.
        places = (NodeAffinitySchedulingStrategy(node, soft=True) for node in nodes)
        asked = [ask.options(scheduling_strategy=place).remote(self.model.tagger) for place in places]
        return set(ray.get(asked)) or {arithmetic_of(self.model.tagger)}

    def run(
        self, job: CorpusJob, groups: Mapping[int, Sequence[InputFile]], skip: set[str]
    ) -> Iterator[Receipt]:
        _configure()
        readers = min(len(groups), 1 + self.parsers // _PARSERS_A_READER)
        rows = ray.data.read_datasource(_Shards(job, groups, skip), num_cpus=0, override_num_blocks=readers)
        decoder = job.output.decoder
        model = ModelReference(self.model_path, model_digest(self.model.path, decoder), decoder)
        if self.taggers:
            gpus = int(self.tagger_device == "cuda")
            rows = _through(rows, ShardTagger, (job, model, self.tagger_device), self.taggers, 0, gpus)
        rows = _through(
            rows, ShardParser if self.taggers else TaggingParser, (job, model), self.parsers, 1, 0
        )
        try:
            for batch in rows.iter_batches(batch_size=None, prefetch_batches=0):
                for result in map(pickle.loads, batch[COLUMN]):
                    if isinstance(result, Exception):
                        raise result
                    yield result
        except ray.exceptions.RayTaskError:
            raise  # a bug, whose traceback is wanted
        except (ray.exceptions.RayError, ExecutionTimeoutError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise CcgError(f"the Ray job failed, and can be resumed: {cause}") from error


def _gpu_fault(model: Path | None, gpus: int) -> DeviceError | None:
    trial = ray.remote(num_cpus=0, num_gpus=1, max_retries=0)(try_gpu)
    try:
        return next(filter(None, ray.get([trial.remote(model) for _ in range(gpus)])), None)
    except ray.exceptions.WorkerCrashedError:
        return DeviceError("cuda", "the process that opened it died")


def _configure() -> None:
    context = ray.data.DataContext.get_current()
    context.target_max_block_size = 1  # pass each shard on at once, and alone
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)


def _through(rows: Any, actor: type, arguments: tuple, size: int, cpus: int, gpus: int) -> Any:
    return rows.map_batches(
        actor,
        fn_constructor_args=arguments,
        batch_size=1,
        compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=size, max_size=size),
        num_cpus=cpus,
        num_gpus=gpus,
    )


class _Shards(ray.data.Datasource):  # type: ignore[misc]
    """Each task streams some groups of files, and Ray holds it back while the parsers are busy."""

    def __init__(self, job: CorpusJob, groups: Mapping[int, Sequence[InputFile]], skip: set[str]) -> None:
        super().__init__()
        self._job, self._groups, self._skip = job, list(groups.items()), skip

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, parallelism: int, *args: Any, **kwargs: Any) -> list[Any]:
        unknown = ray.data.block.BlockMetadata(None, None, None, None)
        shares = filter(None, (self._groups[i::parallelism] for i in range(parallelism)))
        return [ray.data.ReadTask(partial(_read, self._job, share, self._skip), unknown) for share in shares]


def _read(
    job: CorpusJob, groups: list[tuple[int, Sequence[InputFile]]], skip: set[str]
) -> Iterator[pa.Table]:
    try:
        for group, files in groups:
            for shard in read_shards(job, group, files, skip):
                yield pa.table(row(shard))
    except OSError as error:
        yield pa.table(row(error))

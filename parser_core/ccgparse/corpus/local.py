"""Runs a job's shards on one machine's engine."""

import asyncio
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from ccgparse.base.hardware import cuda_device
from ccgparse.corpus.arithmetic import arithmetic_of, keeping_to
from ccgparse.corpus.inputs import InputFile
from ccgparse.corpus.job import CorpusJob, Shard, read_shards
from ccgparse.corpus.writing import Receipt, write_shard
from ccgparse.engine.blocking import BlockingEngine, open_engine
from ccgparse.engine.core import Engine, EngineSettings
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.options import Source
from ccgparse.reading.blocks import Traced, trace


@dataclass(frozen=True)
class LocalRunner:
    model: ModelFolder
    device: str  # cpu, cuda or cuda:N
    workers: int | None

    @classmethod
    def for_machine(cls, model: ModelFolder, device: str, workers: int | None) -> Self:
        """Settles `auto` now, since the manifest names the one device that tags the whole job."""
        if device == "auto":
            device = asyncio.run(_device_that_starts(model)) if cuda_device(device) else "cpu"
        return cls(model, device, workers)

    @property
    def tagger(self) -> str:
        return "cuda" if cuda_device(self.device) else "cpu"

    def arithmetics(self) -> set[str]:
        return {arithmetic_of(self.model.tagger)}

    def run(
        self, job: CorpusJob, groups: Mapping[int, Sequence[InputFile]], skip: set[str]
    ) -> Iterator[Receipt]:
        shards = (shard for group, files in groups.items() for shard in read_shards(job, group, files, skip))
        with (
            keeping_to(job.arithmetic, self.model.tagger),
            closing(open_engine(self.model, self.device, self.workers, job.output)) as engine,
        ):
            yield from parse_shards(engine, job, shards)


async def _device_that_starts(model: ModelFolder) -> str:
    engine = Engine(model, EngineSettings(device="auto", workers=1))
    try:
        await engine.start()
        return engine.device
    finally:
        await engine.close()


def parse_shards(engine: BlockingEngine, job: CorpusJob, shards: Iterable[Shard]) -> Iterator[Receipt]:
    """All shards go through the engine as one stream, so its workers do not wait between them."""
    sent: deque[tuple[Shard, Traced]] = deque()

    def sources() -> Iterator[Source]:
        for shard in shards:
            for block in shard.blocks:
                traced = trace(block, job.reading)
                sent.append((shard, traced))
                yield traced.source

    answered = ((*sent.popleft(), results) for results in engine.stream(sources(), job.output))
    for shard, blocks in groupby(answered, key=lambda block: block[0]):
        yield write_shard(job, shard, ((traced, results) for _, traced, results in blocks))

"""The engine: sources in, one finished record a sentence out, whatever happens to its processes."""

import asyncio
import logging
from dataclasses import dataclass

from ccgparse.base.hardware import DeviceError, cuda_device, usable_cores
from ccgparse.engine.buckets import Flow
from ccgparse.engine.job import Job
from ccgparse.engine.messages import EngineError, Failure, Setup
from ccgparse.engine.observer import Observer
from ccgparse.engine.pool import Pool
from ccgparse.engine.preparing import Preparer
from ccgparse.engine.scheduler import Scheduler
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.options import Output, Source

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class EngineSettings:
    device: str = "auto"
    workers: int | None = None  # None: one for each usable core
    max_wait: float = 0.01  # seconds that a bucket waits for a busy GPU
    task_timeout: float = 120.0  # seconds after which a silent process counts as hung
    warm_nbest: bool = False
    warm_decoder: str = "astar"


class Engine:
    """Lives on one event loop: `await start()`, any number of `parse` calls at once, `await close()`."""

    def __init__(self, folder: ModelFolder, settings: EngineSettings, observer: Observer | None = None):
        self.folder = folder
        self._settings = settings
        self._observer = observer or Observer()
        self._cuda_device = cuda_device(settings.device)
        # On a GPU host one core is left to the front end and the tagger process.
        workers = settings.workers or max(1, usable_cores() - bool(self._cuda_device))
        self._workers = Pool("worker", workers, self._observer)
        self._pools = [self._workers]
        self._scheduler: Scheduler | None = None
        self._preparer: Preparer | None = None
        self._stopped = asyncio.Event()
        self._error = EngineError("the parser is closed")

    @property
    def device(self) -> str:
        return self._cuda_device or "cpu"

    @property
    def workers(self) -> int:
        return self._workers.size

    @property
    def ready_workers(self) -> int:
        return len(self._workers.ready)

    @property
    def pids(self) -> dict[str, list[int]]:
        """The child processes that are at work, by role."""
        return {pool.role: [child.pid for child in pool.ready] for pool in self._pools}

    @property
    def ready(self) -> bool:
        """Whether work would be started now, and not wait for a process to be replaced."""
        return self.running and all(pool.ready for pool in self._pools)

    @property
    def running(self) -> bool:
        return self._scheduler is not None and not self._stopped.is_set()

    def queue_depths(self) -> dict[int, int]:
        """Sentences that wait for the tagger, by bucket."""
        return self._scheduler.buckets.depths() if self._scheduler else {}

    async def start(self, setup: Setup | None = None) -> None:
        """Return once every process is warm. `close` is needed even if this raises."""
        ranks, decoder = self._settings.warm_nbest, self._settings.warm_decoder
        setup = setup or Setup(self.folder.path, self._cuda_device, ranks=ranks, decoder=decoder)
        self._preparer = Preparer(setup)
        await self._workers.spawn()
        tagger = await self._start_tagger(setup) if setup.device else None
        await self._workers.warm_up(setup._replace(device=None, tags=tagger is None))
        self._scheduler = Scheduler(
            self._workers,
            tagger,
            self._observer,
            max_wait=self._settings.max_wait,
            task_timeout=self._settings.task_timeout,
        )
        for pool in self._pools:
            pool.on_ready, pool.on_broken = self._scheduler.dispatch, self._stop

    async def close(self) -> None:
        self._stop(self._error)
        if self._preparer:
            await self._preparer.close()
        for pool in self._pools:
            await pool.close()

    async def wait_stopped(self) -> EngineError:
        await self._stopped.wait()
        return self._error

    async def parse(self, source: Source, output: Output, flow: Flow | None = None) -> list[bytes]:
        """One record a sentence, in input order. Cancelling the call drops the work that still waits."""
        if self._scheduler is None or self._preparer is None:
            raise EngineError("the parser has not started")
        if not source.items and not source.constraints:
            return []
        if output.decoder not in self._preparer.ready and self.running:
            await self._preparer.prepare(output.decoder)
        job = Job(self._scheduler, output, flow or Flow(), self.workers)
        try:
            return await job.run(source)
        except asyncio.CancelledError:
            self._scheduler.sweep_soon()
            raise

    async def _start_tagger(self, setup: Setup) -> Pool | None:
        tagger = Pool("tagger", 1, self._observer)
        self._pools.append(tagger)
        await tagger.spawn()
        try:
            await tagger.warm_up(setup._replace(searches=False))
        except DeviceError as error:
            if self._settings.device != "auto":
                raise
            logger.warning("%s; tagging on the CPU", error)
            await self._pools.pop().close()
            self._cuda_device = None
            return None
        return tagger

    def _stop(self, error: EngineError) -> None:
        self._error = error
        self._stopped.set()
        if self._scheduler:
            self._scheduler.stop(Failure(str(error), error))

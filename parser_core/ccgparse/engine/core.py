"""The engine: sources in, one finished record a sentence out, whatever happens to its processes."""

import asyncio
from dataclasses import dataclass

from ccgparse.base.hardware import DeviceError, cuda_device, usable_cores
from ccgparse.decoders import DEFAULT_DECODER
from ccgparse.engine.caller import Caller, Collector, Receiver
from ccgparse.engine.late_compiler import LateCompiler
from ccgparse.engine.messages import EngineError, Failure, Pack, Report, Setup, Task
from ccgparse.engine.observer import Observer
from ccgparse.engine.pieces import as_records, piece_of
from ccgparse.engine.pool import Pool
from ccgparse.engine.scheduler import Scheduler
from ccgparse.engine.submission import Submission, ask
from ccgparse.engine.tagger_socket import TaggerSocket
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.options import Output, Source
from ccgparse.taggers import TAGGERS, log_fallback, tagging_effort


@dataclass(frozen=True, kw_only=True)
class EngineSettings:
    device: str = "auto"
    workers: int | None = None  # None: one for each usable core
    max_wait: float = 0.01  # seconds that a bucket waits for more sentences
    task_timeout: float = 120.0  # seconds after which a silent process counts as hung
    is_shared: bool = False  # by callers who must not hold each other up, so slices are bounded in time
    warm_nbest: bool = False
    warm_decoder: str = DEFAULT_DECODER
    warm_steps: tuple[str, ...] = ()


class Engine:
    """Lives on one event loop: `await start()`, any number of `parse` calls at once, `await close()`."""

    def __init__(self, folder: ModelFolder, settings: EngineSettings, observer: Observer | None = None):
        self.folder = folder
        self._settings = settings
        self._observer = observer or Observer()
        self._without_gpu = "cpu" if TAGGERS[folder.tagger].is_heavy else None  # the tagger process's device
        self.setup = Setup(
            folder.path,
            cuda_device(settings.device) or self._without_gpu,
            ranks=settings.warm_nbest,
            decoder=settings.warm_decoder,
            steps=settings.warm_steps,
            max_wait=settings.max_wait,
            patience=settings.task_timeout / 2,  # which leaves a worker the time to tag for itself
        )
        self._workers = Pool("worker", self._observer, self._on_report)
        self._tagger = Pool("tagger", self._observer)
        self._tagger_socket: TaggerSocket | None = None
        self._scheduler: Scheduler | None = None
        self._compiler: LateCompiler | None = None
        self._stopped = asyncio.Event()
        self._error = EngineError("the parser is closed")

    @property
    def device(self) -> str:
        return self.setup.device or "cpu"

    @property
    def workers(self) -> int:
        # One core is left to the front end and the tagger process, if there is one.
        return (
            self._workers.size or self._settings.workers or max(1, usable_cores() - bool(self.setup.device))
        )

    @property
    def ready_workers(self) -> int:
        return len(self._workers.ready)

    @property
    def window_words(self) -> int:
        """How far a stream must read ahead to keep every worker busy, while its answers leave in order."""
        assert self._scheduler
        return 4 * self._scheduler.sizes.largest_slice * self.workers

    @property
    def pids(self) -> dict[str, list[int]]:
        """The child processes that are at work, by role."""
        return {pool.role: [child.pid for child in pool.ready] for pool in self._pools}

    @property
    def ready(self) -> bool:
        """Whether work would be started now at full speed, and not wait for a process to be replaced."""
        return self.running and all(pool.ready for pool in self._pools)

    @property
    def running(self) -> bool:
        return self._scheduler is not None and not self._stopped.is_set()

    def costed(self, output: Output) -> Output:
        """With an `effort` that counts the tagger's work too."""
        effort = tagging_effort(self.folder, self.setup.device)
        return output._replace(tagging_effort=effort) if effort else output

    def queue_depths(self) -> dict[int, int]:
        """Sentences that wait for a worker, by bucket."""
        return self._scheduler.queue.depths() if self._scheduler else {}

    async def start(self) -> None:
        """Return once every process is warm. `close` is needed even if this raises."""
        if self.setup.device:
            self._tagger_socket = TaggerSocket()
            await self._start_tagger()
        for_workers = self._tagger_socket.for_workers if self._tagger_socket and self.setup.device else None
        self._compiler = LateCompiler(self.setup._replace(tagger_socket=for_workers))
        # A side lane tags on the CPU, and a worker has no copy of a heavy tagger.
        has_side_lane = self._settings.is_shared and not TAGGERS[self.folder.tagger].is_heavy
        await self._workers.start(
            self.workers, self.setup._replace(tagger_socket=for_workers, has_side_lane=has_side_lane)
        )
        self._scheduler = Scheduler(
            self._workers,
            self._tagger,
            self._observer,
            max_wait=self._settings.max_wait,
            task_timeout=self._settings.task_timeout,
            is_shared=self._settings.is_shared,
        )
        self._workers.on_ready, self._workers.on_broken = self._scheduler.dispatch, self._stop

    async def close(self) -> None:
        self._stop(self._error)
        if self._compiler:
            await self._compiler.close()
        await self._workers.close()
        await self._tagger.close()
        if self._tagger_socket:
            self._tagger_socket.close()

    async def wait_stopped(self) -> EngineError:
        await self._stopped.wait()
        return self._error

    async def parse(self, source: Source, output: Output, caller: Caller | None = None) -> list[bytes]:
        """One record a sentence, in input order. Cancelling the call drops the work that still waits."""
        records = Collector()
        await self.parse_packed(source, output, as_records, records, caller or Caller())
        return records

    async def parse_packed(
        self, source: Source, output: Output, pack: Pack, receiver: Receiver, caller: Caller
    ) -> None:
        """The same, but the workers `pack` the records, and the receiver gets them as they are done."""
        if self._scheduler is None or self._compiler is None:
            raise EngineError("the parser has not started")
        if not source.items and not source.constraints:
            return
        for name in self._compiler.missing(output) if self.running else ():
            await self._compiler.compile(name)
        try:
            await Submission(self._scheduler, caller, receiver).run(
                piece_of(source, self.costed(output), pack)
            )
        except BaseException:
            self._scheduler.sweep_soon()
            raise

    async def count_sentences(self, documents: Source) -> list[int]:
        """In each of them."""
        assert self._scheduler
        if isinstance(counts := await ask(self._scheduler, Task("count", (documents,))), Failure):
            raise RuntimeError(counts.cause)
        return counts

    def resume(self) -> None:
        """Some callers that were paused may now run."""
        if self._scheduler:
            self._scheduler.resume()

    @property
    def _pools(self) -> list[Pool]:
        return [self._workers, self._tagger] if self.setup.device else [self._workers]

    async def _start_tagger(self) -> None:
        assert self._tagger_socket
        self._tagger.on_broken = self._lose_tagger
        is_on_cpu = self.setup.device == self._without_gpu
        setup = self.setup._replace(
            tagger_socket=self._tagger_socket.for_tagger, threads=usable_cores() if is_on_cpu else 1
        )
        try:
            await self._tagger.start(1, setup)
        except (DeviceError, EngineError) as error:
            if is_on_cpu:
                raise
            # A driver may end the process before Python can say why.
            failure = error if isinstance(error, DeviceError) else DeviceError(self.device, str(error))
            if self._settings.device != "auto":
                raise failure from None
            await self._tagger.close()
            self._use_cpu(failure)
            if self.setup.device:
                self._tagger = Pool("tagger", self._observer)
                await self._start_tagger()

    def _lose_tagger(self, error: EngineError) -> None:
        if self._settings.device == "auto" and not self._without_gpu:
            self._use_cpu(DeviceError(self.device, str(error)))
        else:
            self._stop(error)

    def _use_cpu(self, error: DeviceError) -> None:
        log_fallback(error)
        self.setup = self.setup._replace(device=self._without_gpu)

    def _on_report(self, report: Report) -> None:
        self._observer.task_done(report.tally)
        for use in report.device_uses:
            self._observer.device_used(use)
            for batch in use.batches:
                self._observer.batch_left(*batch)
        if report.tagger_hung:
            for tagger in self._tagger.ready:
                tagger.kill(hung=True)

    def _stop(self, error: EngineError) -> None:
        self._error = error
        self._stopped.set()
        if self._scheduler:
            self._scheduler.stop(Failure.of(error))

"""A fixed number of child processes, each replaced when it dies."""

import asyncio
import logging
from collections.abc import Callable
from itertools import compress

from ccgparse.base.errors import CcgError
from ccgparse.engine.messages import EngineError, Failure, Report, Setup
from ccgparse.engine.observer import Observer
from ccgparse.engine.process import ChildProcess, Role

logger = logging.getLogger(__name__)

# Seconds to wait before each try at replacing a process.
_RESTART_DELAYS = (0.0, 0.1, 0.5, 1.0, 2.0)
# A new process that is silent for so long has hung, even if it had to compile everything again.
_START_SECONDS = 600


class Pool:
    def __init__(
        self, role: Role, observer: Observer, on_report: Callable[[Report], None] = lambda report: None
    ) -> None:
        self.role: Role = role
        self.size = 0
        self._observer = observer
        self._on_report = on_report
        self._children: list[ChildProcess] = []
        self._ready: list[ChildProcess] = []
        self._supervisors: list[asyncio.Task[None]] = []
        self.on_ready: Callable[[], None] = lambda: None
        self.on_broken: Callable[[EngineError], None] = lambda error: None

    @property
    def ready(self) -> list[ChildProcess]:
        return [child for child in self._ready if not child.ended.done()]

    @property
    def has_side_lanes(self) -> bool:
        return any(child.side_lane for child in self._ready)

    def available(self) -> ChildProcess | None:
        """The first that is free, so that a quiet server keeps one core's caches warm."""
        for child in self._ready:
            if not child.is_busy and not child.ended.done():
                return child
        return None

    def free_side_lanes(self, busy_since: float) -> list[ChildProcess]:
        """Of the processes that have been on one task since that time."""
        lanes = (child.side_lane for child in self.ready if child.is_busy and child.task_began <= busy_since)
        return [lane for lane in lanes if lane and not lane.is_busy]

    async def start(self, size: int, setup: Setup) -> None:
        self.size = size
        children = [await self._spawn(setup) for _ in range(size)]
        compiled = await asyncio.gather(*(self._warm_up(child, setup) for child in children))
        # Compiling doubles a process's memory for good, and another can now start from the cache.
        for child in compress(children, compiled):
            child.kill()
            await asyncio.shield(child.ended)
            self._children.remove(child)
            await self._warm_up(await self._spawn(setup), setup)
        self._supervisors = [asyncio.create_task(self._supervise(child, setup)) for child in self._children]

    async def try_out(self, setup: Setup) -> None:
        """In place of `start`: warm one process, which fills the compile cache, and close."""
        try:
            await self._warm_up(await self._spawn(setup), setup, _START_SECONDS)
        finally:
            await self.close()

    async def close(self) -> None:
        for supervisor in self._supervisors:
            supervisor.cancel()
        await asyncio.gather(*self._supervisors, return_exceptions=True)
        for child in self._children:
            child.kill()
        await asyncio.gather(*(child.ended for child in self._children))

    async def _spawn(self, setup: Setup) -> ChildProcess:
        child = await ChildProcess.spawn(self.role, setup, self._on_report)
        self._children.append(child)
        return child

    async def _warm_up(self, child: ChildProcess, setup: Setup, timeout: float | None = None) -> bool:
        """Whether it had to compile, and cached the result."""
        answer = await child.ask(setup, timeout)
        if isinstance(answer, Failure):
            child.kill()
            raise answer.error or EngineError(f"a {self.role} could not start: {answer.cause}")
        self._ready.append(child)
        self.on_ready()
        return bool(answer)

    async def _supervise(self, child: ChildProcess, setup: Setup) -> None:
        while True:
            logger.warning("replacing a %s: %s", self.role, await asyncio.shield(child.ended))
            self._observer.process_died(self.role)
            for delay in _RESTART_DELAYS:
                await asyncio.sleep(delay)
                self._ready = self.ready
                self._children = [other for other in self._children if not other.ended.done()]
                try:
                    child = await self._spawn(setup)
                    await self._warm_up(child, setup, _START_SECONDS)
                    break
                except (CcgError, OSError) as error:
                    cause = error
            else:
                self.on_broken(EngineError(f"a {self.role} died and could not be replaced: {cause}"))
                return

"""The engine for callers with no event loop, with worker processes or with none."""

import asyncio
import os
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from typing import Protocol

from ccgparse.base.errors import InputError
from ccgparse.base.platforms import require_posix
from ccgparse.engine.caller import Caller
from ccgparse.engine.core import Engine, EngineSettings
from ccgparse.engine.messages import EngineError
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.pipeline.steps import compiled_steps
from ccgparse.pipeline.warm_up import starting
from ccgparse.taggers import load_tagger

_USUAL = Output()


class BlockingEngine(Protocol):
    def stream(self, sources: Iterable[Source | None], output: Output) -> Iterator[list[bytes]]:
        """Each source's records in order, reading only a little ahead. None asks for all that is owed."""

    def close(self) -> None: ...


def open_engine(
    folder: ModelFolder, device: str, workers: int | None, output: Output = _USUAL
) -> BlockingEngine:
    """What `output` needs is loaded now, and anything else when it is first needed."""
    if workers is not None and workers < 0:
        raise InputError(f"the number of workers cannot be negative: {workers}")
    if workers == 0:
        return _InProcess(folder, device, output.decoder)
    require_posix("parsing with workers")
    decoder, steps = output.decoder, compiled_steps(output)
    return _Background(
        folder, EngineSettings(device=device, workers=workers, warm_decoder=decoder, warm_steps=steps)
    )


class _InProcess:
    def __init__(self, folder: ModelFolder, device: str, decoder: str) -> None:
        self._lock = threading.Lock()  # the search reuses its memory
        with starting(folder.path, decoder):
            self._pipeline: Pipeline | None = Pipeline(folder, load_tagger(folder, device), decoder=decoder)

    def stream(self, sources: Iterable[Source | None], output: Output) -> Iterator[list[bytes]]:
        for source in filter(None, sources):
            with self._lock:
                if self._pipeline is None:
                    raise EngineError("the parser is closed")
                records = self._pipeline.run(source, output)
            yield records

    def close(self) -> None:
        with self._lock:
            self._pipeline = None


class _Background:
    """Runs the engine's event loop on a thread, until closed, collected, or the interpreter exits."""

    def __init__(self, folder: ModelFolder, settings: EngineSettings) -> None:
        self._engine = Engine(folder, settings)
        self._pid = os.getpid()
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=_run_loop, args=(self._loop, self._engine), daemon=True)
        thread.start()
        self._finalizer = weakref.finalize(self, _stop_loop, self._loop, thread)
        starting = asyncio.run_coroutine_threadsafe(self._engine.start(), self._loop)
        try:
            starting.result()
        except BaseException:
            starting.cancel()
            self.close()
            raise

    def stream(self, sources: Iterable[Source | None], output: Output) -> Iterator[list[bytes]]:
        owed: deque[Future[list[bytes]]] = deque()
        window = 2 * self._engine.workers + 2
        caller = Caller()
        try:
            for source in _until_fault(sources):
                if isinstance(source, Source):
                    owed.append(self._submit(source, output, caller))
                while owed and (not isinstance(source, Source) or len(owed) >= window or owed[0].done()):
                    yield owed.popleft().result()
                if isinstance(source, Exception):
                    raise source
        finally:
            for future in owed if self._finalizer.alive else ():
                future.cancel()

    def close(self) -> None:
        self._finalizer()

    def _submit(self, source: Source, output: Output, caller: Caller) -> Future[list[bytes]]:
        if not self._finalizer.alive:
            raise EngineError("the parser is closed")
        if os.getpid() != self._pid:
            raise EngineError("a parser with workers does not survive a fork: load it in the new process")
        return asyncio.run_coroutine_threadsafe(self._engine.parse(source, output, caller), self._loop)


def _until_fault(sources: Iterable[Source | None]) -> Iterator[Source | Exception | None]:
    """End with None, or with the reader's error: what came before a fault is still answered."""
    try:
        yield from sources
    except Exception as error:
        yield error
    else:
        yield None


def _run_loop(loop: asyncio.AbstractEventLoop, engine: Engine) -> None:
    loop.run_forever()
    loop.run_until_complete(engine.close())
    if calls := asyncio.all_tasks(loop):
        loop.run_until_complete(asyncio.wait(calls))
    loop.close()


def _stop_loop(loop: asyncio.AbstractEventLoop, thread: threading.Thread) -> None:
    loop.call_soon_threadsafe(loop.stop)
    if thread is not threading.current_thread():
        thread.join()

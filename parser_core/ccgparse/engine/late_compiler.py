"""Gets a decoder or a step ready for workers that started without it."""

import asyncio

from ccgparse.base.errors import CcgError, ModelError
from ccgparse.decoders import DEFAULT_DECODER
from ccgparse.engine.messages import EngineError, Setup
from ccgparse.engine.observer import Observer
from ccgparse.engine.pool import Pool
from ccgparse.pipeline.options import Output
from ccgparse.pipeline.steps import STEPS, compiled_steps

# For so long a failure is the answer, so that repeated requests do not start a process each.
_RETRY_SECONDS = 10


class LateCompiler:
    """Tries each once in a process of its own, which fills the compile cache and then ends.

    Were the workers to compile it, all would do so at once, other requests would wait behind them,
    and they might be taken for hung.
    """

    def __init__(self, setup: Setup) -> None:
        self._ready = {DEFAULT_DECODER, setup.decoder, *setup.steps}
        self._setup = setup._replace(ranks=False, steps=())
        self._trials: dict[str, asyncio.Task[str | None]] = {}
        self._one_at_a_time = asyncio.Lock()

    def missing(self, output: Output) -> list[str]:
        return [name for name in (output.decoder, *compiled_steps(output)) if name not in self._ready]

    async def compile(self, name: str) -> None:
        """The work goes on if the caller gives up, so that a later request finds it done."""
        if name not in self._trials:
            self._trials[name] = asyncio.create_task(self._try(name))
        trial = self._trials[name]
        await asyncio.wait([trial])
        if trial.cancelled():
            raise EngineError("the parser is closed")
        if cause := trial.result():
            raise ModelError(cause)

    async def close(self) -> None:
        for trial in self._trials.values():
            trial.cancel()
        await asyncio.gather(*self._trials.values(), return_exceptions=True)

    async def _try(self, name: str) -> str | None:
        """Why it cannot run, or None."""
        setup = self._setup._replace(steps=(name,)) if name in STEPS else self._setup._replace(decoder=name)
        async with self._one_at_a_time:
            try:
                await Pool("worker", Observer()).try_out(setup)
            except (CcgError, OSError) as error:
                asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._trials.pop, name)
                return str(error)
        self._ready.add(name)
        return None

"""Gets a decoder ready for workers that started without it."""

import asyncio

from ccgparse.base.errors import CcgError, ModelError
from ccgparse.decoders import DEFAULT_DECODER
from ccgparse.engine.messages import EngineError, Setup
from ccgparse.engine.observer import Observer
from ccgparse.engine.pool import Pool

# For so long a failure is the answer, so that repeated requests do not start a process each.
_RETRY_SECONDS = 10


class DecoderCompiler:
    """Tries each decoder once in a process of its own, which fills the compile cache and then ends.

    Were the workers to compile it, all would do so at once, other requests would wait behind them,
    and they might be taken for hung.
    """

    def __init__(self, setup: Setup) -> None:
        self.ready = {DEFAULT_DECODER, setup.decoder}
        self._setup = setup._replace(ranks=False)
        self._trials: dict[str, asyncio.Task[str | None]] = {}
        self._one_at_a_time = asyncio.Lock()

    async def compile(self, decoder: str) -> None:
        """The work goes on if the caller gives up, so that a later request finds it done."""
        if decoder not in self._trials:
            self._trials[decoder] = asyncio.create_task(self._try(decoder))
        trial = self._trials[decoder]
        await asyncio.wait([trial])
        if trial.cancelled():
            raise EngineError("the parser is closed")
        if cause := trial.result():
            raise ModelError(cause)

    async def close(self) -> None:
        for trial in self._trials.values():
            trial.cancel()
        await asyncio.gather(*self._trials.values(), return_exceptions=True)

    async def _try(self, decoder: str) -> str | None:
        """Why the decoder cannot run, or None."""
        async with self._one_at_a_time:
            try:
                await Pool("worker", Observer()).try_out(self._setup._replace(decoder=decoder))
            except (CcgError, OSError) as error:
                asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._trials.pop, decoder)
                return str(error)
        self.ready.add(decoder)
        return None

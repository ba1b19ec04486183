"""The real server on its GPU path, with no GPU: python -m benchmarks.stand_in LOADER [SERVER OPTIONS]

LOADER names a function as `module:name`. The tagger process calls it for a tagger on CPU tensors.
"""

import sys
from pathlib import Path
from unittest import mock

from ccgparse.engine.core import Engine
from ccgserve.cli import main

# The product's own loader, which runs the real network.
REAL_NETWORK = "ccgparse.taggers:load_device_tagger"
CORPUS_VARIABLE = "CCGPARSE_REPLAY_CORPUS"
CLOCK_VARIABLE = "CCGPARSE_REPLAY_CLOCK"  # a file of one float64, to which the replay adds its CPU seconds


def replaying(corpus: Path, clock: Path | None = None) -> dict:
    """The options of a `Server` whose device knows only this corpus, and answers at once."""
    env = {CORPUS_VARIABLE: str(corpus), CLOCK_VARIABLE: str(clock or "")}
    return {"stand_in": "benchmarks.replay:Replay", "env": env}


class _StandIn(Engine):
    async def start(self) -> None:
        self.setup = self.setup._replace(device="cpu", device_loader=sys.argv[1])
        await super().start()


if __name__ == "__main__":
    with mock.patch("ccgserve.server.Engine", _StandIn):
        sys.exit(main(sys.argv[2:]))

"""The engine's events, for whoever keeps metrics."""

from ccgparse.engine.buckets import Batch
from ccgparse.engine.messages import Tally


class Observer:
    """Called on the engine's event loop, once a batch or task and never once a sentence."""

    def batch_left(self, batch: Batch) -> None:
        pass

    def task_done(self, tally: Tally) -> None:
        pass

    def process_died(self, role: str) -> None:
        pass

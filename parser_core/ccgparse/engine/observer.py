"""The engine's events, for whoever keeps metrics."""

from ccgparse.engine.messages import DeviceUse, Reason
from ccgparse.pipeline.tally import Tally


class Observer:
    """Called on the engine's event loop, once a batch or task and never once a sentence."""

    def batch_left(self, reason: Reason, sentences: int) -> None:
        pass

    def task_done(self, tally: Tally) -> None:
        pass

    def device_used(self, use: DeviceUse) -> None:
        pass

    def process_died(self, role: str) -> None:
        pass

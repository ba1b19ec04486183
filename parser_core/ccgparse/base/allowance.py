"""A bound on how long one pass over a batch may hold its process."""

import math
import time

UNLIMITED = math.inf


class Allowance:
    """Seconds of this thread's CPU time, from now. The first sentence is always done, so work moves on."""

    def __init__(self, seconds: float) -> None:
        self._until = time.thread_time() + seconds
        self.stop: int | None = None  # the first sentence that was left out

    def admits(self, sentence: int) -> bool:
        if self.stop is None and sentence and time.thread_time() > self._until:
            self.stop = sentence
        return self.stop is None

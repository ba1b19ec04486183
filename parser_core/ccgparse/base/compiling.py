"""Tells the user why a first start is slow."""

import logging
from contextlib import AbstractContextManager

from numba.core import event

logger = logging.getLogger(__name__)


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.announced:
            self.announced = True
            logger.warning("compiling the parser for this machine; later starts use the cached result")

    def on_end(self, compilation: event.Event) -> None:
        pass


def announcing_compilation() -> AbstractContextManager[object]:
    """Log one line if Numba compiles anything in this block. Loading from its cache is silent."""
    return event.install_listener("numba:compile", _Announcer())

"""Makes a first start short, and says why it is slow."""

import logging
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

from ccgparse.base.hardware import usable_cores
from ccgparse.base.interpreters import start_module
from ccgparse.base.platforms import is_posix, try_to_lock

logger = logging.getLogger(__name__)

T = TypeVar("T")
_LONGEST_WAIT_SECONDS, _POLL_SECONDS = 300, 0.05


class Compilation:
    """It begins when a kernel is not cached. Processes that start together take turns, so one compiles."""

    def __init__(self, helper: Sequence[str], stack: ExitStack) -> None:
        self._helper_arguments, self._stack = helper, stack
        self._helper: subprocess.Popen[bytes] | None = None
        self._has_begun = False
        self.has_lost_code = False  # which could not be written to the cache

    @property
    def has_cached(self) -> bool:
        return self._has_begun and not self.has_lost_code

    def on_miss(self, folder: str, load: Callable[[], T | None]) -> T | None:
        if self._has_begun:
            return None
        with ExitStack() as turn:
            _wait_for_turn(folder, turn)
            if (loaded := load()) is not None:
                return loaded
            self._stack.enter_context(turn.pop_all())
        self._has_begun = True
        logger.warning("compiling the parser for this machine; later starts use the cached result")
        if self._helper_arguments and usable_cores() > 1:
            with suppress(OSError):  # its work is then done here
                self._start_helper()
        return None

    def report(self, progress: str) -> None:
        if self._has_begun:
            logger.warning("compiled %s", progress)

    def wait_for_helper(self) -> None:
        self._helper_arguments = ()
        if self._helper:
            self._helper.wait()

    def _start_helper(self) -> None:
        self._helper = start_module(self._helper_arguments, stderr=subprocess.DEVNULL)
        self._stack.callback(self._helper.wait)
        self._stack.callback(self._helper.kill)


current: ContextVar[Compilation | None] = ContextVar("compilation", default=None)


@contextmanager
def compiling(helper: Sequence[str] = ()) -> Iterator[Compilation]:
    """Silent if every kernel is cached. Inside another such block, it is that one.

    `helper` is a module and its arguments, which compile other kernels meanwhile on a second core.
    """
    if outer := current.get():
        yield outer
        return
    with ExitStack() as stack:
        stack.callback(current.reset, current.set(compilation := Compilation(helper, stack)))
        yield compilation


def _wait_for_turn(folder: str, stack: ExitStack) -> None:
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS * is_posix()
    with suppress(OSError):  # not every file system has locks
        stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        while time.monotonic() < deadline and not try_to_lock(descriptor):
            time.sleep(_POLL_SECONDS)

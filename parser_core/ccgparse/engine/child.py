"""The start and end of a child process."""

import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from pkgutil import resolve_name
from typing import Any

from ccgparse.base.errors import CcgError
from ccgparse.base.logs import configure_logging
from ccgparse.engine.channel import receive, send
from ccgparse.engine.messages import Failure, Setup
from ccgparse.engine.tagger import TaggerProcess
from ccgparse.pipeline.warm_up import starting

logger = logging.getLogger(__name__)

_PARENT_CHECK_SECONDS = 0.2


def _exit_with(parent: int) -> None:
    """The closed socket ends an idle worker; this ends any other process."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


def _run(role: str, side_lanes: list[str], channel: socket.socket) -> None:
    setup: Setup = receive(channel)
    try:
        with starting(setup.model, setup.decoder) if role == "worker" else nullcontext() as compilation:
            program: Any = TaggerProcess(setup) if role == "tagger" else resolve_name(setup.worker)(setup)
    except CcgError as error:
        send(channel, (Failure.of(error), None))
    except Exception as error:  # no input has been seen, so the message cannot quote any
        send(channel, (Failure(" ".join(f"{type(error).__name__}: {error}".split())), None))
    else:
        for descriptor in side_lanes:
            threading.Thread(target=_use, args=(role, descriptor, program.twin().serve), daemon=True).start()
        gc.freeze()  # or a full collection would walk all the libraries' objects in mid-task
        send(channel, (compilation and compilation.has_cached, None))
        program.serve(channel)


def _use(role: str, descriptor: str, serve: Callable[[socket.socket], None]) -> None:
    with socket.socket(fileno=int(descriptor)) as channel:
        try:
            with suppress(EOFError, ConnectionError):  # the parent has gone
                serve(channel)
        except Exception:
            logger.exception("the %s process failed", role)
            os._exit(1)  # a tidy exit could wait for ever on a broken device


def main() -> None:
    # A service manager signals every process at once; the parent still needs these to drain.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    configure_logging("ccgparse")
    role, parent, descriptor, *side_lanes = sys.argv[1:]
    threading.Thread(target=_exit_with, args=(int(parent),), daemon=True).start()
    _use(role, descriptor, partial(_run, role, side_lanes))


if __name__ == "__main__":
    main()

"""The loop of a worker or tagger process: read a task, run it, send the answer."""

import contextlib
import gc
import logging
import os
import pickle
import signal
import socket
import sys
import threading
import time
from typing import Any, BinaryIO

from ccgparse.base.errors import CcgError
from ccgparse.base.logs import configure_logging
from ccgparse.engine.messages import Failure, Tally
from ccgparse.engine.process import HEADER
from ccgparse.pipeline.pipeline import Pipeline

logger = logging.getLogger(__name__)

_PARENT_CHECK_SECONDS = 0.2


def _exit_with(parent: int) -> None:
    """The closed socket ends an idle process; this ends one that is compiling or searching."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


def _receive(stream: BinaryIO) -> Any:
    header = stream.read(HEADER.size)
    if len(header) < HEADER.size:
        raise EOFError
    return pickle.loads(stream.read(HEADER.unpack(header)[0]))


def _serve(channel: socket.socket) -> None:
    stream = channel.makefile("rb")
    pipeline: Pipeline | None = None
    while True:
        task = _receive(stream)
        try:
            if pipeline is None:
                pipeline, answer = (task.pipeline or Pipeline)(task), None
                gc.freeze()  # or a full collection would walk all of Numba's objects in mid-task
            else:
                answer = getattr(pipeline, task.method)(*task.arguments)
        except CcgError as error:
            answer = Failure(str(error), error)
        except Exception as error:
            if pipeline is None:  # no input has been seen, so the message cannot quote any
                answer = Failure(" ".join(f"{type(error).__name__}: {error}".split()))
            else:
                logger.exception("a task failed")
                answer = Failure(type(error).__name__)
        data = pickle.dumps((answer, pipeline.take_tally() if pipeline else Tally()), pickle.HIGHEST_PROTOCOL)
        channel.sendall(HEADER.pack(len(data)) + data)


def main() -> None:
    # A service manager signals every process at once; the parent still needs these to drain.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    configure_logging("ccgparse")
    descriptor, parent = map(int, sys.argv[1:])
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    parent_gone = contextlib.suppress(EOFError, ConnectionError, pickle.UnpicklingError)
    with socket.socket(fileno=descriptor) as channel, parent_gone:
        _serve(channel)


if __name__ == "__main__":
    main()

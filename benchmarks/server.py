"""Runs the real server as a child process, for the benchmark and the tests."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from typing import Self

import psutil

# A first start compiles the parser.
_START_SECONDS = 900


class Server:
    """As a context manager it is ready on entry, and stopped on exit. See `stand_in.py` for `stand_in`."""

    def __init__(
        self,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        stand_in: str | None = None,
        prefix: Sequence[str] = (),
    ) -> None:
        """`prefix` is a command that becomes the server, having set a limit."""
        program = ["benchmarks.stand_in", stand_in] if stand_in else ["ccgserve"]
        self.log: list[str] = []
        self._logged = threading.Condition()
        self._log_ended = False
        self.process = subprocess.Popen(
            [*prefix, sys.executable, "-m", *program, "--host", "127.0.0.1", "--port", "0", *arguments],
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, **(env or {})},
        )
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    @property
    def url(self) -> str:
        return self.wait_for(r"starting on (\S+)")[1]

    def children(self, role: str | None = None) -> list[psutil.Process]:
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if role is None or role in child.cmdline()]

    def wait_for(self, pattern: str) -> re.Match[str]:
        """The first match in the server's log, now or to come."""
        with self._logged:
            self._logged.wait_for(
                lambda: self._log_ended or re.search(pattern, "".join(self.log)), _START_SECONDS
            )
            if match := re.search(pattern, "".join(self.log)):
                return match
        raise RuntimeError(f"the server never logged {pattern!r}:\n{''.join(self.log)}")

    def stop(self) -> int:
        self.process.terminate()
        code = self.process.wait()
        self._reader.join()
        return code

    def __enter__(self) -> Self:
        try:
            self.wait_for("ready on")
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def _read_log(self) -> None:
        assert self.process.stderr
        with self.process.stderr as lines:
            for line in lines:
                with self._logged:
                    self.log.append(line)
                    self._logged.notify_all()
        with self._logged:
            self._log_ended = True
            self._logged.notify_all()

"""A pipeline that fails on certain words, for the engine's processes to run."""

import os
import signal
import time
from pathlib import Path

from ccgparse.pipeline.pipeline import Pipeline


def _die():
    os.kill(os.getpid(), signal.SIGKILL)


class FaultyPipeline(Pipeline):
    def __init__(self, setup):
        if Path(os.environ["FAULT_FOLDER"], "cannot start").exists():
            _die()
        while setup.decoder != "astar" and Path(os.environ["FAULT_FOLDER"], "compiling").exists():
            time.sleep(0.01)
        super().__init__(setup)

    def divide(self, source, output, workers):
        if any("UNTOKENISABLE" in item for item in source.items):
            raise RuntimeError
        return super().divide(source, output, workers)

    def tag(self, group):
        if any(b"KILLTAGGER" in piece.content for piece in group) and self._is_first_time():
            _die()
        return super().tag(group)

    def parse(self, batch, beam, output):
        text = batch.text.tobytes()
        if b"KILLALWAYS" in text or (b"KILLONCE" in text and self._is_first_time()):
            _die()
        if b"HANGONCE" in text and self._is_first_time():
            time.sleep(600)
        if b"RAISE" in text:
            raise RuntimeError
        return super().parse(batch, beam, output)

    def _is_first_time(self):
        mark = Path(os.environ["FAULT_FOLDER"], "failed once")
        is_first = not mark.exists()
        mark.touch()
        return is_first

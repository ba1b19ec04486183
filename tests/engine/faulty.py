"""A worker that fails on certain words, and a device that fails as files in $FAULT_FOLDER tell it to."""

import os
import signal
import time
from pathlib import Path

from ccgparse.decoders import DEFAULT_DECODER
from ccgparse.engine.worker import Worker
from ccgparse.pipeline.pipeline import Pipeline


def _die():
    os.kill(os.getpid(), signal.SIGKILL)


def _has(fault):
    return Path(os.environ["FAULT_FOLDER"], fault).exists()


def _is_first_time():
    is_first = not _has("failed once")
    Path(os.environ["FAULT_FOLDER"], "failed once").touch()
    return is_first


class FaultyPipeline(Pipeline):
    def read(self, source):
        if any("UNTOKENISABLE" in item for item in source.items):
            raise RuntimeError
        return super().read(source)

    def parse(self, plan, output, scores=None):
        text = plan.batch.text.tobytes()
        if b"KILLALWAYS" in text or (b"KILLONCE" in text and _is_first_time()):
            _die()
        if b"HANGONCE" in text and _is_first_time():
            time.sleep(600)
        while b"COSTLY" in text and _has("searching"):
            time.sleep(0.01)
        if b"RAISE" in text:
            raise RuntimeError
        return super().parse(plan, output, scores)


class FaultyWorker(Worker):
    def __init__(self, setup):
        if _has("cannot start"):
            _die()
        while setup.decoder != DEFAULT_DECODER and _has("compiling"):
            time.sleep(0.01)
        super().__init__(setup)
        self.pipeline.__class__ = FaultyPipeline


def load_device(folder, device):
    """The product's loader and tagger, with faults put in below them. The CPU is slow in half precision."""
    if _has("crash at start"):
        _die()

    from ccgparse.taggers import load_device_tagger
    from ccgparse.taggers.lstm import cuda

    class FaultyTagger(cuda.CudaTagger):
        is_checked = False

        def __init__(self, folder, device):
            if _has("old driver"):
                raise RuntimeError("The NVIDIA driver on your system is too old.\nPlease update it.")
            super().__init__(folder, device)

        def finish(self, started):
            if self.is_checked and _has("sticky error") and _is_first_time():
                raise RuntimeError("CUDA error: an illegal memory access was encountered")
            found = super().finish(started)
            if _has("wrong scores"):
                for scores in found:
                    scores.categories.numbers[:] = scores.categories.numbers[::-1]
            return found

        def wait(self, started):
            if _has("hang") and _is_first_time():
                time.sleep(600)
            super().wait(started)

    cuda.CudaTagger = FaultyTagger
    tagger = load_device_tagger(folder, device)
    tagger.is_checked = True
    return tagger

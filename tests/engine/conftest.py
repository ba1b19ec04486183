import asyncio
from collections import Counter

import psutil
import pytest

from ccgparse.engine.core import Engine, EngineSettings
from ccgparse.engine.observer import Observer


class Events(Observer):
    def __init__(self):
        self.batches = []
        self.deaths = Counter()
        self.sentences = Counter()
        self.device_uses = []

    def batch_left(self, reason, sentences):
        self.batches.append((reason, sentences))

    def task_done(self, tally):
        self.sentences.update(tally.sentences)

    def device_used(self, use):
        self.device_uses.append(use)

    def process_died(self, role):
        self.deaths[role] += 1


@pytest.fixture
def events():
    return Events()


@pytest.fixture
def run(shipped_model, parser, events, tmp_path, monkeypatch):
    """Run a coroutine function on a started engine. `tagger` is the tagger process's PyTorch device."""
    monkeypatch.setenv("FAULT_FOLDER", str(tmp_path))
    children = psutil.Process().children()

    async def session(scenario, tagger=None, **settings):
        engine = Engine(shipped_model, EngineSettings(**{"device": "cpu", "workers": 1, **settings}), events)
        engine.setup = engine.setup._replace(
            device=tagger,
            worker="tests.engine.faulty:FaultyWorker",
            device_loader="tests.engine.faulty:load_device",
        )
        try:
            await engine.start()
            return await scenario(engine)
        finally:
            await engine.close()

    yield lambda *args, **kwargs: asyncio.run(session(*args, **kwargs))
    assert psutil.Process().children() == children

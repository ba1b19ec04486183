import asyncio
import json
from collections import Counter

import psutil
import pytest
from faulty import FaultyPipeline

from ccgparse.base import hardware
from ccgparse.decoders.options import SearchOptions
from ccgparse.engine.core import Engine, EngineSettings
from ccgparse.engine.messages import EngineError, Setup
from ccgparse.engine.observer import Observer
from ccgparse.pipeline.options import Output, Source

COMBINED = Output(search=SearchOptions(decoder="combined"))


class Events(Observer):
    def __init__(self):
        self.batches = []
        self.deaths = Counter()
        self.sentences = Counter()
        self.padding = 0

    def batch_left(self, batch):
        self.batches.append(batch)

    def task_done(self, tally):
        self.sentences.update(tally.sentences)
        self.padding += tally.padding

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
        try:
            await engine.start(Setup(shipped_model.path, tagger, pipeline=FaultyPipeline))
            return await scenario(engine)
        finally:
            await engine.close()

    yield lambda *args, **kwargs: asyncio.run(session(*args, **kwargs))
    assert psutil.Process().children() == children


async def parse(engine, sentences, fields=None):
    return list(map(json.loads, await engine.parse(Source("sentences", sentences), Output("json", fields))))


def expected(parser, sentences, fields=None):
    return [result.to_dict() for result in parser.parse(sentences=sentences, fields=fields)]


def test_requests_share_batches_and_each_gets_its_own_answers(run, parser, events, varied_sentences):
    requests = [(varied_sentences, None), (varied_sentences[::-3], ("words", "pos")), ([], None)]
    requests += [(["", "word " * 300, "Owls hunt."], ("status", "pos"))]
    requests += [([sentence], None) for sentence in varied_sentences[:20]]
    answers = run(
        lambda engine: asyncio.gather(*(parse(engine, *request) for request in requests)), workers=2
    )
    assert answers == [expected(parser, *request) for request in requests]
    assert any(sum(isinstance(t.piece.content, Source) for t in b.tickets) > 1 for b in events.batches)


def test_a_small_request_is_answered_while_a_huge_one_runs(run, events, varied_sentences):
    async def scenario(engine):
        huge = asyncio.create_task(parse(engine, varied_sentences * 50))
        while not events.batches:
            await asyncio.sleep(0.001)
        await parse(engine, varied_sentences[:20])
        huge.cancel()
        await asyncio.gather(huge, return_exceptions=True)
        await parse(engine, varied_sentences[:20])
        return engine.queue_depths()

    assert run(scenario) == {}
    assert events.sentences.total() < 25 * len(varied_sentences)


@pytest.mark.parametrize(("word", "timeout"), [("KILLONCE", 120), ("HANGONCE", 5)])
def test_a_lost_worker_is_replaced_and_its_work_retried(run, parser, events, varied_sentences, word, timeout):
    sentences = [*varied_sentences[:40], f"Owls hunt {word}."]
    assert run(lambda engine: parse(engine, sentences), task_timeout=timeout) == expected(parser, sentences)
    assert events.deaths == {"worker": 1}


@pytest.mark.parametrize(("word", "deaths"), [("KILLALWAYS", 3), ("RAISE", 0)])
def test_a_fatal_sentence_is_singled_out(run, parser, events, varied_sentences, word, deaths):
    sentences = varied_sentences[:30]
    sentences.insert(7, f"Owls hunt {word} mice")
    results = run(lambda engine: parse(engine, sentences), workers=2)
    fatal = results.pop(7)
    assert results == expected(parser, varied_sentences[:30])
    assert (fatal["status"], fatal["words"]) == ("error", ["Owls", "hunt", word, "mice"])
    assert fatal["reason"] and fatal.keys() == results[0].keys()
    assert events.deaths.total() == deaths


def test_a_fatal_small_request_and_a_sentence_that_breaks_the_tokeniser(run, parser, varied_sentences):
    requests = [["RAISE", "Owls hunt."], ["Owls hunt."], [*varied_sentences[:8], "UNTOKENISABLE " * 60]]
    mixed, clean, broken = run(lambda engine: asyncio.gather(*(parse(engine, r) for r in requests)))
    assert mixed[0]["status"] == broken[-1]["status"] == "error"
    assert mixed[1:] == clean == expected(parser, ["Owls hunt."])
    assert broken[:-1] == expected(parser, varied_sentences[:8])


def test_workers_that_cannot_be_replaced_stop_the_engine(run, tmp_path):
    async def scenario(engine):
        (tmp_path / "cannot start").touch()
        with pytest.raises(EngineError, match="could not be replaced"):
            await parse(engine, ["KILLONCE"])
        return engine.ready

    assert not run(scenario)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_the_tagger_process_feeds_the_workers_and_is_replaced(run, parser, events, varied_sentences, device):
    fields = ("status", "words", "pos", "categories")
    sentences = [*varied_sentences[:60], "", "word " * 300]
    requests = [(sentences, fields), (sentences, None), (["Owls hunt KILLTAGGER. " * 30], ("words",))]

    async def scenario(engine):
        answering = asyncio.gather(*(parse(engine, *r) for r in requests))
        while not events.deaths and not answering.done():
            await asyncio.sleep(0.001)
        assert not engine.ready
        answers = await answering
        assert engine.ready
        return answers

    answers = run(scenario, tagger=device)
    wanted = [expected(parser, *request) for request in requests]
    for found, plain in zip(answers, wanted, strict=True):
        assert [result["words"] for result in found] == [result["words"] for result in plain]
    # Half precision may turn a near tie.
    for found, plain, key in [(answers[0], wanted[0], "pos"), (answers[1], wanted[1], "categories")]:
        same = [
            a == b for x, y in zip(found, plain, strict=True) for a, b in zip(x[key], y[key], strict=True)
        ]
        assert sum(same) >= 0.98 * len(same)
    assert all(len({ticket.piece.bucket for ticket in batch.tickets}) == 1 for batch in events.batches)
    assert events.deaths == {"tagger": 1}
    assert events.padding > 0


def test_a_decoder_that_is_slow_to_compile_holds_up_only_its_own_requests(run, parser, events, tmp_path):
    source = Source("sentences", ["Owls hunt mice."])
    (wanted,) = parser.parse(sentences=source.items, decoder="combined")
    before = len(psutil.Process().children())
    (tmp_path / "compiling").touch()

    async def scenario(engine):
        patient = asyncio.create_task(engine.parse(source, COMBINED))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(engine.parse(source, COMBINED), 0.3)
        assert await parse(engine, source.items) == expected(parser, source.items)
        assert engine.ready and not patient.done()
        assert len(psutil.Process().children()) == before + 2  # the worker, and one trial for both requests
        (tmp_path / "compiling").unlink()
        assert list(map(json.loads, await patient)) == [wanted.to_dict()]
        assert len(psutil.Process().children()) == before + 1

        (tmp_path / "compiling").touch()
        waiting = asyncio.create_task(engine.parse(source, Output(search=SearchOptions(decoder="cky"))))
        await asyncio.sleep(0.1)
        await engine.close()
        with pytest.raises(EngineError, match="closed"):
            await waiting

    run(scenario)
    assert not events.deaths


def test_auto_falls_back_to_the_cpu_when_pytorch_finds_no_gpu(run, parser, monkeypatch):
    monkeypatch.setattr(hardware, "_has_nvidia_driver", lambda: True)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")

    async def scenario(engine):
        return engine.device, await parse(engine, ["Owls hunt."])

    assert run(scenario, tagger="cuda", device="auto") == ("cpu", expected(parser, ["Owls hunt."]))

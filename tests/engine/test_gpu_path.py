"""The engine with a tagger process, on CPU tensors unless a test is marked."""

import asyncio
import json

import pytest

from ccgparse.base import hardware
from ccgparse.base.hardware import DeviceError, usable_cores
from ccgparse.decoders.options import SearchOptions
from ccgparse.engine.messages import EngineError
from ccgparse.formats import FORMATS
from ccgparse.pipeline.options import Output, Source
from ccgparse.text.options import Splitting
from tests.engine.asking import expected, parse

pytestmark = pytest.mark.slow

FIELDS = ("status", "words", "pos", "categories")
FAULTS_AT_START = {
    "old driver": "driver on your system is too old. Check",
    "wrong scores": "disagree with the CPU's",
    "crash at start": "ended by signal 9",
}


def assert_nearly_equal(found, wanted):
    """The device's arithmetic may turn a near tie."""
    assert [(a["status"], a["words"]) for a in found] == [(b["status"], b["words"]) for b in wanted]
    for key in ("pos", "categories"):
        same = [
            a == b for x, y in zip(found, wanted, strict=True) for a, b in zip(x[key], y[key], strict=True)
        ]
        assert sum(same) >= 0.998 * len(same)


def tagged_on_device(events):
    return sum(sentences for use in events.device_uses for _, sentences in use.batches)


async def until_ready(engine):
    async with asyncio.timeout(120):
        while not engine.ready:
            await asyncio.sleep(0.01)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_the_device_tags_for_all_workers_and_options(run, parser, events, varied_sentences, device):
    sentences = [*varied_sentences[:150], "", "word " * 300, "of the the of"]
    searches = [{"nbest": 2, "beam": 1e-12}, {"decoder": "combined"}]
    source = Source("sentences", varied_sentences[:20])

    async def scenario(engine):
        asked = [engine.parse(source, Output("json", FIELDS, SearchOptions(**o))) for o in searches]
        return await asyncio.gather(*(parse(engine, sentences, FIELDS) for _ in range(3)), *asked)

    # No bucket is ever overdue, so each leaves because a worker awaits it.
    *usual, ranked, combined = run(scenario, tagger=device, workers=2, max_wait=600)
    for found in usual:
        assert_nearly_equal(found, expected(parser, sentences, FIELDS))
    for records, options in zip((ranked, combined), searches, strict=True):
        wanted = [one.to_dict() for one in parser.parse(sentences=source.items, fields=FIELDS, **options)]
        assert_nearly_equal([*map(json.loads, records)], wanted)
    assert b"alternatives" in b"".join(ranked)
    assert tagged_on_device(events) == 3 * 151 + 2 * 20 and not events.deaths
    assert sum(use.padding for use in events.device_uses) > 0


@pytest.mark.parametrize("fault", ["sticky error", "hang"])
def test_a_broken_tagger_is_replaced_and_its_batch_retried(
    run, parser, events, varied_sentences, tmp_path, fault
):
    sentences = varied_sentences[:20]
    (tmp_path / fault).touch()

    async def scenario(engine):
        during = await parse(engine, sentences, FIELDS)
        while not events.deaths:
            await asyncio.sleep(0.001)
        assert not engine.ready and not events.device_uses
        await until_ready(engine)
        return during, await parse(engine, sentences, FIELDS)

    during, after = run(scenario, tagger="cpu", task_timeout=12)
    assert during == expected(parser, sentences, FIELDS)
    assert_nearly_equal(after, during)
    assert events.deaths == {"tagger": 1} and tagged_on_device(events) == len(sentences)


def test_a_killed_worker_loses_neither_its_slice_nor_the_one_that_it_holds(
    run, parser, events, varied_sentences
):
    requests = [
        [*varied_sentences[:5], "Owls hunt KILLONCE."] * 2,
        varied_sentences[:30],
        varied_sentences[30:60],
    ]

    async def scenario(engine):
        # The worker is busy with the first as the others arrive, and a heavy beam makes each a slice.
        output = Output("json", FIELDS, SearchOptions(nbest=50, beam=1e-7))
        sources = [["Owls hunt."], *requests]
        return await asyncio.gather(*(engine.parse(Source("sentences", s), output) for s in sources))

    for records, sentences in zip(run(scenario, tagger="cpu")[1:], requests, strict=True):
        assert_nearly_equal([*map(json.loads, records)], expected(parser, sentences, FIELDS))
    assert events.deaths == {"worker": 1}


@pytest.fixture
def with_driver(monkeypatch):
    monkeypatch.setattr(hardware, "_has_nvidia_driver", lambda: True)


@pytest.mark.parametrize("fault", FAULTS_AT_START)
def test_a_device_that_cannot_start(run, parser, tmp_path, with_driver, caplog, fault):
    (tmp_path / fault).touch()

    async def scenario(engine):
        return engine.device, engine.workers, engine.ready, await parse(engine, ["Owls hunt."])

    with pytest.raises(DeviceError, match=f"{FAULTS_AT_START[fault]}.*nvidia-smi.*--device cpu"):
        run(scenario, tagger="cpu", device="cuda")
    found = run(scenario, tagger="cpu", device="auto", workers=None if usable_cores() < 5 else 4)
    assert found == ("cpu", min(usable_cores(), 4), True, expected(parser, ["Owls hunt."]))
    assert FAULTS_AT_START[fault].removesuffix(". Check") in caplog.text


def test_auto_uses_the_cpu_when_pytorch_finds_no_gpu(run, with_driver, monkeypatch, caplog):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")

    async def scenario(engine):
        return engine.device

    assert run(scenario, tagger="cuda", device="auto") == "cpu" and "0 CUDA devices" in caplog.text


@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_a_tagger_that_cannot_be_replaced(run, parser, varied_sentences, tmp_path, with_driver, device):
    sentences = varied_sentences[:20]

    async def scenario(engine):
        for fault in ("sticky error", "crash at start"):
            (tmp_path / fault).touch()
        await parse(engine, sentences)
        while engine.running and engine.setup.device:
            await asyncio.sleep(0.01)
        return engine.ready, await parse(engine, sentences)

    if device == "auto":
        assert run(scenario, tagger="cpu", device=device) == (True, expected(parser, sentences))
    else:
        with pytest.raises(EngineError, match="could not be replaced"):
            run(scenario, tagger="cpu", device=device)


def test_the_device_gives_what_universal_dependencies_need(run, parser, events, varied_sentences):
    sentences = [*varied_sentences[:60], "", "word " * 300, "A well-known owl can't sing."]
    source = Source("sentences", sentences, splitting=Splitting(as_ud=True))

    async def scenario(engine):
        return await engine.parse(source, Output("ud"))

    documents = FORMATS["ud"].document(run(scenario, tagger="cpu", workers=1)).decode()
    found, wanted = (
        text.splitlines() for text in (documents, parser.render(sentences=sentences, format="ud"))
    )
    same = [a == b for a, b in zip(found, wanted, strict=True) if not a.startswith("# score")]
    assert sum(same) >= 0.98 * len(same) and tagged_on_device(events) == 61

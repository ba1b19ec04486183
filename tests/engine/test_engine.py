import asyncio
import json
from types import SimpleNamespace

import psutil
import pytest

from ccgparse.decoders.options import SearchOptions
from ccgparse.engine.caller import Caller
from ccgparse.engine.messages import EngineError
from ccgparse.pipeline.options import Output, Source
from tests.engine.asking import expected, parse

COMBINED = Output(search=SearchOptions(decoder="combined"))


def test_requests_share_batches_and_each_gets_its_own_answers(run, parser, events, varied_sentences):
    requests = [(varied_sentences, None), (varied_sentences[::-3], ("words", "pos")), ([], None)]
    requests += [(["", "word " * 300, "Owls hunt."], ("status", "pos"))]
    requests += [([sentence], None) for sentence in varied_sentences[:20]]
    answers = run(
        lambda engine: asyncio.gather(*(parse(engine, *request) for request in requests)), workers=2
    )
    assert answers == [expected(parser, *request) for request in requests]
    assert len(events.batches) < len(requests)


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


@pytest.mark.slow
@pytest.mark.parametrize(("word", "timeout"), [("KILLONCE", 120), ("HANGONCE", 5)])
def test_a_lost_worker_is_replaced_and_its_work_retried(run, parser, events, varied_sentences, word, timeout):
    sentences = [*varied_sentences[:40], f"Owls hunt {word}."]
    assert run(lambda engine: parse(engine, sentences), task_timeout=timeout) == expected(parser, sentences)
    assert events.deaths == {"worker": 1}


@pytest.mark.slow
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


@pytest.mark.slow
def test_workers_that_cannot_be_replaced_stop_the_engine(run, tmp_path):
    async def scenario(engine):
        (tmp_path / "cannot start").touch()
        with pytest.raises(EngineError, match="could not be replaced"):
            await parse(engine, ["KILLONCE"])
        return engine.ready

    assert not run(scenario)


def test_sentences_that_are_retried_alone_keep_their_constraints_and_numbers(run):
    sentences = ["Owls hunt mice.", "RAISE", "Ada saw the man with the telescope."]
    source = Source("sentences", sentences, constraints=[{"spans": [[0, 2], [1, 3]]}, None, None])
    packed, shares = [], []

    async def take(found, share):
        packed.extend(found), shares.append(share)

    run(
        lambda engine: engine.parse_packed(
            source, Output(), slice, SimpleNamespace(arrived=len, take=take), Caller()
        )
    )
    assert sum(shares) == pytest.approx(1)
    assert [(json.loads(*one.start)["status"], one.stop) for one in packed] == [
        ("fragments", 0),
        ("error", 1),
        ("parsed", 2),
    ]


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


@pytest.mark.slow
def test_what_workers_hand_back_is_finished_in_order(run, parser, events, varied_sentences):
    """Some are costly to search, and the commas are far more words than their length suggests."""
    sentences = [*varied_sentences[:40], *["that " * 40] * 6, *["," * 200] * 12, *varied_sentences[:40]]

    async def scenario(engine):
        return await asyncio.gather(parse(engine, sentences), parse(engine, sentences[::-1]))

    wanted = expected(parser, sentences)
    assert run(scenario, is_shared=True, workers=2) == [wanted, wanted[::-1]]
    assert events.sentences.total() == 2 * len(sentences) < sum(size for _, size in events.batches)

"""A shared worker that is held up inside one sentence still answers small requests."""

import asyncio

import pytest

from tests.engine.asking import expected, parse

pytestmark = pytest.mark.slow

COSTLY = ["This one is COSTLY."]


@pytest.fixture
def searching(tmp_path):
    """The costly sentence holds its thread until this file goes."""
    (path := tmp_path / "searching").touch()
    return path


async def hold_up(engine, sentences=COSTLY):
    held = asyncio.create_task(parse(engine, sentences))
    await asyncio.sleep(0)
    return held


def test_small_requests_overtake_and_large_ones_wait(run, parser, events, varied_sentences, searching):
    small = [[sentence] for sentence in varied_sentences if len(sentence) < 200][:30]

    async def scenario(engine):
        held = await hold_up(engine)
        large = asyncio.create_task(parse(engine, ["word " * 200]))
        answers = await asyncio.wait_for(asyncio.gather(*(parse(engine, one) for one in small)), 60)
        assert not held.done() and not large.done()
        searching.unlink()
        return [*answers, await held, await large]

    wanted = [expected(parser, one) for one in [*small, COSTLY, ["word " * 200]]]
    assert run(scenario, is_shared=True) == wanted
    assert events.sentences.total() == len(wanted) and not events.deaths


def test_both_lanes_search_at_once_and_agree_with_one_thread(run, parser, varied_sentences):
    costly, small = ["that " * 60], [sentence for sentence in varied_sentences if len(sentence) < 200]

    async def scenario(engine):
        held = await hold_up(engine, costly)
        return [(await parse(engine, [sentence]))[0] for sentence in small] + await held

    assert run(scenario, is_shared=True) == expected(parser, small + costly)


def test_a_crash_in_the_side_lane_loses_neither_request(run, parser, events, searching):
    fatal = ["Owls KILLONCE mice."]

    async def scenario(engine):
        held = await hold_up(engine)
        small = asyncio.create_task(parse(engine, fatal))
        async with asyncio.timeout(60):
            while not events.deaths:
                await asyncio.sleep(0.01)
        searching.unlink()
        return await held + await small

    assert run(scenario, is_shared=True) == expected(parser, COSTLY + fatal)
    assert events.deaths == {"worker": 1}


def test_a_sentence_that_is_suspected_of_a_crash_is_not_overtaken(run, parser, events, searching):
    suspect, small = ["This one is COSTLY and KILLONCE."], ["Owls hunt."]

    async def scenario(engine):
        held = await hold_up(engine, suspect)
        async with asyncio.timeout(60):
            while len(events.batches) < 2:  # its first try, and the one alone
                await asyncio.sleep(0.01)
        waiting = asyncio.create_task(parse(engine, small))
        assert not (await asyncio.wait([waiting], timeout=0.5))[0]
        searching.unlink()
        return await held + await waiting

    assert run(scenario, is_shared=True) == expected(parser, suspect + small)

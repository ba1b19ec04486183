import asyncio

import pytest

from ccgparse.engine.messages import Piece
from ccgparse.engine.queue import FairQueue, Flow
from ccgparse.pipeline.options import Output
from ccgparse.taggers.runs import BUCKET_SIZE


@pytest.fixture
def queue():
    return FairQueue(max_wait=1.0)


@pytest.fixture
def add(queue):
    loop = asyncio.new_event_loop()

    def add(name, *, sentences=1, words=10, flow=None, alone=False):
        piece, answer = Piece(name, Output(), None, 0, sentences, words), loop.create_future()
        queue.add(piece, flow or Flow(), answer, 0.0, alone=alone)
        return answer

    yield add
    loop.close()


def names(work):
    return sorted(ticket.piece.content for ticket in work.tickets)


def test_a_small_request_passes_a_huge_one(queue, add):
    huge = Flow()
    for _ in range(100):
        add("huge", words=1000, flow=huge)
    for _ in range(10):
        queue.take(0.0, 2000)
    add("small")
    assert "small" in names(queue.take(0.0, 2000))


def test_a_stream_of_small_requests_does_not_starve_a_huge_one(queue, add):
    huge = Flow()
    for _ in range(5):
        add("huge", words=100, flow=huge)
    served = []
    for _ in range(50):
        add("small", words=100)
        served += names(queue.take(0.0, 100))
    assert served.count("huge") == 5


def test_requests_share_a_slice_but_a_quick_one_does_not_wait_for_a_large_one(queue, add):
    flow = Flow()
    add("a", flow=flow), add("b", flow=flow), add("large", words=1000, flow=flow), add("c", flow=flow)
    assert [names(queue.take(0.0, 4096)) for _ in range(2)] == [["a", "b"], ["c", "large"]]


def test_reasons_and_depths(queue, add):
    flow = Flow()
    add("many", sentences=BUCKET_SIZE, words=BUCKET_SIZE * 16, flow=flow)
    add("a", words=200, flow=flow), add("b", words=2000, flow=flow)
    assert queue.depths() == {1: BUCKET_SIZE, 19: 1, 25: 1}
    assert [queue.take(now, 1).reason for now in (0.0, 0.9, 1.0)] == ["full", "idle", "waited"]


def test_a_suspect_gets_no_company(queue, add):
    flow = Flow()
    add("a", flow=flow), add("suspect", alone=True, flow=flow), add("b", flow=flow)
    assert [names(queue.take(0.0, 100)) for _ in range(3)] == [["a"], ["suspect"], ["b"]]


def test_work_whose_caller_has_gone_is_dropped(queue, add):
    add("gone").cancel()
    assert queue.take(0.0, 100) is None
    add("gone").cancel(), add("kept", words=7)
    queue.drop_abandoned()
    assert queue.words == 7 and names(queue.take(0.0, 100)) == ["kept"]

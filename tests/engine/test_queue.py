import pytest

from ccgparse.engine.caller import Caller
from ccgparse.engine.messages import Piece
from ccgparse.engine.queue import FairQueue, QueuedPiece
from ccgparse.pipeline.options import Output
from ccgparse.taggers.runs import BUCKET_SIZE


@pytest.fixture
def queue():
    return FairQueue(max_wait=1.0)


@pytest.fixture
def add(queue):
    def add(name, *, sentences=1, words=10, caller=None, alone=False):
        entry = QueuedPiece(
            caller or Caller(), None, Piece(name, Output(), None, 0, sentences, words), 0.0, alone
        )
        queue.add(entry)
        return entry

    return add


def names(work):
    return sorted(entry.piece.content for entry in work.entries)


def test_a_small_request_passes_a_huge_one(queue, add):
    huge = Caller()
    for _ in range(100):
        add("huge", words=1000, caller=huge)
    for _ in range(10):
        queue.take(0.0, 2000)
    add("small")
    assert "small" in names(queue.take(0.0, 2000))


def test_a_stream_of_small_requests_does_not_starve_a_huge_one(queue, add):
    huge = Caller()
    for _ in range(5):
        add("huge", words=100, caller=huge)
    served = []
    for _ in range(50):
        add("small", words=100)
        served += names(queue.take(0.0, 100))
    assert served.count("huge") == 5


def test_requests_share_a_slice_but_a_quick_one_does_not_wait_for_a_large_one(queue, add):
    caller = Caller()
    (
        add("a", caller=caller),
        add("b", caller=caller),
        add("large", words=1000, caller=caller),
        add("c", caller=caller),
    )
    assert [names(queue.take(0.0, 4096)) for _ in range(2)] == [["a", "b"], ["c", "large"]]


def test_reasons_and_depths(queue, add):
    caller = Caller()
    add("many", sentences=BUCKET_SIZE, words=BUCKET_SIZE * 16, caller=caller)
    add("a", words=200, caller=caller), add("b", words=2000, caller=caller)
    assert queue.depths() == {1: BUCKET_SIZE, 19: 1, 25: 1}
    assert [queue.take(now, 1).reason for now in (0.0, 0.9, 1.0)] == ["full", "idle", "waited"]


def test_a_suspect_is_parsed_alone(queue, add):
    caller = Caller()
    add("a", caller=caller), add("suspect", alone=True, caller=caller), add("b", caller=caller)
    assert [names(queue.take(0.0, 100)) for _ in range(3)] == [["a"], ["suspect"], ["b"]]


def test_work_whose_caller_has_gone_is_dropped(queue, add):
    add("gone").is_over = True
    assert queue.take(0.0, 100) is None
    add("gone").is_over = True
    add("kept", words=7)
    queue.drop_abandoned()
    assert queue.words == 7 and names(queue.take(0.0, 100)) == ["kept"]


def test_a_caller_that_was_charged_for_costly_work_waits(queue, add):
    costly, usual = Caller(), Caller()
    for _ in range(3):
        add("costly", words=20, caller=costly), add("usual", words=1000, caller=usual)
    costly.turn = 2500
    served = [names(work) for work in iter(lambda: queue.take(0.0, 1000), None)]
    assert served == [["usual"]] * 3 + [["costly"] * 3]


def test_a_paused_caller_keeps_its_work_until_it_may_run(queue, add):
    paused = Caller()
    paused.may_run = lambda: False
    add("paused", caller=paused), add("other")
    assert names(queue.take(0.0, 100)) == ["other"]
    queue.resume()
    assert queue.take(0.0, 100) is None and not queue
    del paused.may_run
    queue.resume()
    assert names(queue.take(0.0, 100)) == ["paused"]


def test_only_a_quick_piece_of_a_caller_with_none_at_work_is_taken_out_of_turn(queue, add):
    twice = Caller()
    add("large", words=1000)
    add("suspect", alone=True)
    add("gone").is_over = True
    add("first", caller=twice)
    add("second", caller=twice)
    add("small")
    assert [names(queue.take_quick()) for _ in range(2)] == [["first"], ["small"]]
    assert queue.take_quick() is None
    assert [names(queue.take(0.0, 1)) for _ in range(3)] == [["large"], ["suspect"], ["second"]]
    assert not queue and queue.words == 0


def test_a_small_request_does_not_ride_behind_a_large_one(queue, add):
    add("large", words=1000)
    add("small")
    assert [names(queue.take(0.0, 3000)) for _ in range(2)] == [["large"], ["small"]]


def test_quick_pieces_are_counted_while_they_wait(queue, add):
    add("large", words=1000)
    assert queue.quick_pieces == 0
    add("small")
    add("gone").is_over = True
    queue.drop_abandoned()
    assert queue.quick_pieces == 1
    assert names(queue.take_quick()) == ["small"] and queue.quick_pieces == 0

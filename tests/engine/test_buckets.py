import asyncio
import pickle

import pytest

from ccgparse.engine.buckets import BUCKET_SIZE, Buckets, Flow, Ticket
from ccgparse.engine.messages import Piece
from ccgparse.engine.pieces import divide, in_input_order
from ccgparse.pipeline.options import Output
from ccgparse.text.batch import from_tokens


@pytest.fixture
def buckets():
    return Buckets(max_wait=1.0)


@pytest.fixture
def add(buckets):
    loop = asyncio.new_event_loop()

    def add(name, *, bucket=0, sentences=1, words=10, flow=None, now=0.0, alone=False):
        piece = Piece(name, Output(), bucket, sentences, words)
        flow = flow or Flow()
        ticket = Ticket(buckets.next_turn(flow, words), flow, piece, loop.create_future(), alone)
        buckets.add(ticket, now)
        return ticket

    yield add
    loop.close()


def names(batch):
    return sorted(ticket.piece.content for ticket in batch.tickets)


def test_a_bucket_leaves_at_once_for_an_idle_tagger_with_all_its_requests(buckets, add):
    add("first"), add("second"), add("longer", bucket=3)
    batches = [buckets.take_bucket(0.0, tagger_idle=True) for _ in range(2)]
    assert sorted(map(names, batches)) == [["first", "second"], ["longer"]]
    assert {batch.reason for batch in batches} == {"idle"}
    assert not buckets and buckets.words == 0


def test_a_bucket_waits_for_a_busy_tagger_until_the_maximum(buckets, add):
    add("early", now=5.0), add("late", now=5.5)
    assert buckets.take_bucket(5.9, tagger_idle=False) is None
    assert buckets.next_due() == 6.0
    batch = buckets.take_bucket(6.0, tagger_idle=False)
    assert (names(batch), batch.reason) == (["early", "late"], "waited")


def test_a_full_bucket_leaves_with_no_more_than_its_size(buckets, add):
    flow = Flow()
    for name in "abcd":
        add(name, sentences=BUCKET_SIZE // 3, flow=flow)
    batch = buckets.take_bucket(0.0, tagger_idle=False)
    assert (names(batch), batch.reason) == (["a", "b", "c"], "full")
    assert buckets.take_bucket(0.0, tagger_idle=False) is None
    assert buckets.depths() == {0: BUCKET_SIZE // 3}


def test_a_small_request_passes_a_huge_one(buckets, add):
    huge = Flow()
    for _ in range(100):
        add("huge", bucket=2, words=1000, flow=huge)
    for _ in range(10):
        buckets.take_slice(0.0, 2000)
    add("small")
    assert "small" in names(buckets.take_slice(0.0, 2000))


def test_a_stream_of_small_requests_does_not_starve_a_huge_one(buckets, add):
    huge = Flow()
    for _ in range(5):
        add("huge", bucket=2, words=100, flow=huge)
    served = []
    for _ in range(50):
        add("small", words=100)
        served += names(buckets.take_slice(0.0, 100))
    assert served.count("huge") == 5


def test_a_slice_is_topped_up_from_other_buckets(buckets, add):
    add("short"), add("long", bucket=4)
    assert names(buckets.take_slice(0.0, 100)) == ["long", "short"]


def test_a_suspect_gets_no_company(buckets, add):
    flow = Flow()
    add("a", flow=flow), add("suspect", alone=True, flow=flow), add("b", flow=flow)
    assert [names(buckets.take_slice(0.0, 100)) for _ in range(3)] == [["a"], ["suspect"], ["b"]]


def test_work_whose_caller_has_gone_is_dropped(buckets, add):
    add("gone").answer.cancel()
    assert buckets.take_slice(0.0, 100) is None
    add("gone").answer.cancel()
    assert buckets.take_bucket(0.0, tagger_idle=True) is None
    assert buckets.words == 0


def test_pieces_keep_to_one_bucket_and_return_to_input_order():
    sentences = [[f"w{i}"] * (i * 37 % 64) for i in range(500)] + [[]] * 5000
    pieces, rank = divide(from_tokens(sentences), Output(), workers=2)
    batches = [pickle.loads(piece.content) for piece in pieces]
    for piece, batch in zip(pieces, batches, strict=True):
        assert piece.sentences == batch.n_sentences <= BUCKET_SIZE
        assert all(piece.bucket * 10 < max(n, 1) <= piece.bucket * 10 + 10 for n in batch.lengths)
    records = ([" ".join(batch.words(i)) for i in range(batch.n_sentences)] for batch in batches)
    assert in_input_order(records, rank) == [" ".join(words) for words in sentences]

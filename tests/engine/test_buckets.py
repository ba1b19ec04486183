import numpy as np

from ccgparse.engine.buckets import Buckets
from ccgparse.taggers.runs import BUCKET_SIZE, Run


def filled(*entries):
    buckets = Buckets(max_wait=1.0)
    for owner, sentences, length, now in entries:
        buckets.add(Run(np.empty(0), np.full(sentences, length), 9.2, ()), owner, now)
    return buckets


def take(buckets, now, at_once=False):
    return [(batch.owners, batch.reason) for batch in buckets.take(now, at_once=at_once)]


def test_all_buckets_can_leave_at_once_with_all_their_requests_and_the_longest_first():
    buckets = filled(("first", 1, 1, 0), ("second", 1, 10, 0), ("longer", 1, 11, 0))
    assert take(buckets, 0, at_once=True) == [(["longer"], "idle"), (["first", "second"], "idle")]
    assert not buckets


def test_a_bucket_otherwise_waits_until_the_maximum():
    buckets = filled(("early", 1, 5, 5.0), ("late", 1, 5, 5.5), ("other", 1, 30, 5.5))
    assert take(buckets, 5.9) == [] and buckets.next_due() == 6.0
    assert take(buckets, 6.0) == [(["early", "late"], "waited")]
    assert [*buckets.owners()] == ["other"]


def test_a_full_bucket_leaves_with_no_more_than_its_size():
    buckets = filled(*((name, BUCKET_SIZE // 3, 5, 0) for name in "abcd"))
    assert take(buckets, 0) == [(["a", "b", "c"], "full")]
    assert take(buckets, 0) == [] and [*buckets.owners()] == ["d"]

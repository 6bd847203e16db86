import random
from bisect import bisect_left
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalicelib.boards.tail.histogram import CountMismatch, Histogram

# Few and extreme bytes, so that keys share prefixes and are prefixes of each other.
KEYS = st.lists(st.sampled_from([0, 1, 254, 255]), min_size=1, max_size=6).map(bytes)

SHAPES = {
    "wide": lambda chance, _: int(2 ** chance.uniform(0, 60)),
    "clustered": lambda chance, _: chance.choice([10**6, 10**15]) + int(chance.gauss(0, 300)),
    "mostly tied": lambda chance, _: chance.choice([5, 5, 5, 7, chance.randrange(100)]),
    "drifting": lambda chance, number: 10**9 - 50 * number + chance.randrange(10_000),
}


def recount(histogram, keys):
    for run in histogram.overfull():
        histogram.recount(run, keys[bisect_left(keys, run.start) : bisect_left(keys, run.end)])


def assert_counts(histogram, keys):
    assert all(low < high for low, high in pairwise(histogram.starts))
    assert list(accumulate(histogram.counts, initial=0)) == [
        *(bisect_left(keys, start) for start in histogram.starts),
        len(keys),
    ]
    assert histogram.counts[0] == histogram.counts[-1] == 0


@settings(max_examples=120)
@given(st.lists(st.sets(KEYS, max_size=40), max_size=6), st.booleans(), st.sampled_from([0, 14]))
def test_counts_stay_exact_as_keys_come_and_go(rounds, recounting, padding):
    """With padding, keys are long enough for boundaries to be shortened."""
    histogram, keys = Histogram(hot=0), set()
    for short in rounds:
        toggled = {bytes(padding) + key for key in short}
        histogram.change(sorted(toggled & keys), sorted(toggled - keys))
        keys ^= toggled
        if recounting:
            recount(histogram, sorted(keys))
        histogram = Histogram.unpack(histogram.pack(), hot=0)
        assert_counts(histogram, sorted(keys))


@pytest.mark.parametrize("shape", SHAPES)
def test_no_bucket_holds_over_a_hundredth_of_what_is_ahead(shape):
    chance, histogram, keys = random.Random(1), Histogram(hot=2000), []
    for start in range(0, 30_000, 2000):
        numbers = range(start, start + 2000)
        added = sorted(SHAPES[shape](chance, number).to_bytes(8) + number.to_bytes(8) for number in numbers)
        removed = sorted(chance.sample(keys, len(keys) // 20))
        keys = sorted({*keys, *added} - {*removed})
        histogram.change(removed, added)
        recount(histogram, keys)
    assert_counts(histogram, keys)
    aheads = accumulate(histogram.counts, initial=2000)
    assert all(count <= ahead / 100 for count, ahead in zip(histogram.counts, aheads, strict=False))
    assert len(histogram.starts) < 900


def test_keys_that_it_never_counted_are_noticed():
    histogram = Histogram(hot=0)
    histogram.change([], [b"b", b"c"])
    with pytest.raises(CountMismatch):
        histogram.change([b"a"], [])

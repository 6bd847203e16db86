import random
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalicelib.boards.ledger.ranges import EVERYONE, Range
from chalicelib.boards.ledger.store.columns import pack_submissions, unpack_submissions
from chalicelib.boards.model.rankings import GLOBAL_ALLTIME, Ranking
from chalicelib.boards.model.submission import Submission, Verdict
from chalicelib.errors import UnknownFormat

ids = st.text(min_size=1) | st.uuids().map(str) | st.uuids().map(lambda u: str(u).upper())
texts, instants = st.none() | st.text(), st.integers(0, 2**62)
submissions = st.builds(
    Submission,
    ids,
    ids,
    st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1, max_size=3).map(tuple),
    instants,
    st.binary(max_size=8),
    st.none() | instants,
    texts,
    texts,
    texts,
    texts,
    st.sampled_from(Verdict),
    texts,
    st.sampled_from([(), (GLOBAL_ALLTIME,), (GLOBAL_ALLTIME, Ranking.alltime("EU"))]),
    instants,
)


@given(st.lists(submissions, max_size=4))
def test_every_field_comes_back_as_it_was(some):
    assert unpack_submissions(pack_submissions(some)) == some


def test_a_score_with_two_uuids_takes_under_sixty_bytes():
    rng = random.Random(1)

    def new_id():
        return str(uuid.UUID(int=rng.getrandbits(128), version=4))

    scores = [
        Submission(new_id(), new_id(), (rng.randrange(10**9),), 2**60 + n, rng.randbytes(8))
        for n in range(1000)
    ]
    packed = pack_submissions(scores)

    assert len(packed) < 60 * len(scores)
    assert unpack_submissions(packed, scores[7].player_id.__eq__) == [scores[7]]


def test_a_later_format_is_refused():
    with pytest.raises(UnknownFormat):
        unpack_submissions(b"\x02" + pack_submissions([Submission("A", "x", (1,), 1)])[1:])


@given(st.sampled_from([EVERYONE, Range(2**30, 2**31)]), st.integers(1, 5000), st.data())
def test_the_parts_of_a_range_meet_and_agree_with_the_lookup(whole, parts, data):
    index = data.draw(st.integers(0, parts - 1))
    start, stop = whole.part(index, parts)

    assert whole.part_with(start, parts) == whole.part_with(stop - 1, parts) == index
    assert stop == (whole.part(index + 1, parts).start if index + 1 < parts else whole.stop)

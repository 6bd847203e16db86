import os
import shutil
import subprocess
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalicelib.boards.model.sort_key import Operator, Order, Ordering, Ties
from tests.support.leaderboard import Leaderboard
from tests.support.redis_server import RedisServer
from tests.support.service import running_service

VALUES = st.integers(-(2**63), 2**63 - 1) | st.integers(-2, 2)
RECEIPTS = st.integers(0, 2**62)


@st.composite
def orderings_with_scores(draw):
    orders = draw(st.lists(st.sampled_from(Order), min_size=1, max_size=5))
    scores = draw(st.lists(st.tuples(st.tuples(*[VALUES] * len(orders)), RECEIPTS), min_size=2, max_size=6))
    return orders, Ordering(orders, draw(st.sampled_from(Operator)), Ties.FIRST), scores


@given(orderings_with_scores(), st.text(min_size=1))
def test_keys_sort_best_first_and_give_their_content_back(case, player):
    orders, ordering, scores = case
    keys = sorted(ordering.key(player, ordering.head(*score)) for score in scores)

    def merit(score):
        return [-v if order is Order.DESC else v for v, order in zip(score[0], orders, strict=True)], score[1]

    assert [ordering.values(key) for key in keys] == [values for values, _ in sorted(scores, key=merit)]
    assert {ordering.player(key) for key in keys} == {player}


@given(orderings_with_scores(), st.randoms())
def test_merging_does_not_depend_on_order(case, rng):
    _, ordering, scores = case
    standings = [ordering.head(*score) for score in scores]

    assert reduce(ordering.merge, standings) == reduce(ordering.merge, rng.sample(standings, len(standings)))


def test_a_server_with_another_locale_merges_by_bytes_too(tmp_path):
    compiler = shutil.which("localedef")
    command = [compiler, "-i", "en_US", "-f", "UTF-8", tmp_path / "en_US.UTF-8"]
    if not (compiler and subprocess.run(command, capture_output=True).returncode == 0):
        assert not os.environ.get("CI"), "CI installs the locale sources"
        pytest.skip("The sources of the en_US locale are not installed")
    server = RedisServer(tmp_path, env={"LOCPATH": str(tmp_path), "LC_ALL": "en_US.UTF-8"}).start()
    try:
        assert server.client.eval("return 'B' < 'a'", 0) is None
        with running_service(server.url) as service:
            board = Leaderboard(service, order="asc")
            board.play(f"A{ord('a')} A{ord('B')} B{ord('B')} B{ord('a')}")
            assert board.top() == [(1, "A", 66), (2, "B", 66)]
    finally:
        server.kill()

"""The score distribution, against counting the scores one by one."""

from decimal import Decimal
from random import Random

import pytest

from tests.support.leaderboard import Leaderboard


def fill(board, scores, **fields):
    batch = [{"playerId": f"p{i}", "score": s, "submissionId": "s", **fields} for i, s in enumerate(scores)]
    assert board.batch(batch).ok["rejected"] == []


def counts(reply):
    return [(bucket["min"], bucket["max"], bucket["players"]) for bucket in reply["buckets"]]


@pytest.mark.parametrize(
    "settings",
    [
        {"ties": "dense"},
        {"order": "asc", "decimals": 2, "shards": 4},
        {"operator": "sum", "shards": 3},
        {"operator": "latest", "subscores": [{"name": "time", "order": "asc"}]},
    ],
)
def test_each_bucket_holds_the_scores_between_its_bounds(service, settings):
    board, random = Leaderboard(service, **settings), Random(1)
    scores = [Decimal(random.randint(-60, 140)).scaleb(-settings.get("decimals", 0)) for _ in range(300)]
    fill(board, scores, subscores=[7] if "subscores" in settings else None)

    for most in (2, 7, 100):
        reply = board.get("distribution", buckets=most).ok
        found = counts(reply)
        assert found == [(low, high, sum(low <= s <= high for s in scores)) for low, high, _ in found]
        assert sum(players for *_, players in found) == reply["total"] == 300
        assert len(found) <= most and len({high - low for low, high, _ in found}) == 1


def test_no_scores_one_score_and_the_widest_range(service):
    board = Leaderboard(service)
    assert board.get("distribution").ok["buckets"] == []
    fill(board, [-(2**63)])
    assert counts(board.get("distribution").ok) == [(-(2**63), -(2**63), 1)]

    fill(board, [-(2**63), 2**63 - 1])
    reply = board.get("distribution", buckets=2).ok
    assert counts(reply) == [(-(10**19), -1, 1), (0, 10**19 - 1, 1)]
    assert reply["buckets"][1]["maxText"] == "9999999999999999999"


def test_an_archive_is_counted_as_deep_as_it_is_kept(service):
    board = Leaderboard(service, periods=["daily"], archiveDepth=3)
    fill(board, [1, 2, 3, 4, 6])
    service.drain()
    service.move_clock("2026-03-21T01:00:00Z")

    reply = board.get("distribution", period="daily", periodKey="2026-03-20").ok
    assert (counts(reply), reply["total"]) == ([(3, 3, 1), (4, 4, 1), (5, 5, 0), (6, 6, 1)], 5)


def test_a_private_board_needs_a_token_and_the_number_of_buckets_is_limited(service):
    board = Leaderboard(service, private=True)
    assert board.get("distribution", token=None).status == 401
    assert [board.get("distribution", buckets=most).error["field"] for most in (1, 101)] == ["buckets"] * 2


def test_a_board_with_a_tail_is_counted_to_its_last_player(service):
    board, scores = Leaderboard(service, periods=[], hotLimit=10), range(0, 3000, 20)
    fill(board, scores)
    service.drain()
    service.move_clock("2026-03-20T12:02:00Z")

    reply = board.get("distribution", buckets=3).ok
    assert [bucket[:2] for bucket in counts(reply)] == [(0, 999), (1000, 1999), (2000, 2999)]
    assert sum(bucket[2] for bucket in counts(reply)) == 150
    assert all(abs(bucket[2] - 50) <= (0 if reply["exact"] else 2) for bucket in counts(reply))

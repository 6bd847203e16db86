"""Small inputs that have broken other leaderboards."""

from decimal import Decimal

import pytest

from tests.support.leaderboard import Leaderboard, rows


def test_the_earlier_achiever_of_a_tie_is_ahead_and_stays_there(service):
    board = Leaderboard(service)
    board.play("M10 Z10 A10")
    assert board.top() == [(1, "M", 10), (2, "Z", 10), (3, "A", 10)]

    board.play("M10")
    service.drain()

    assert board.top() == board.top(period="daily") == [(1, "M", 10), (2, "Z", 10), (3, "A", 10)]


def test_ties_within_a_batch_keep_the_batchs_order(service):
    board = Leaderboard(service)

    assert board.batch([{"playerId": player, "score": 10} for player in "MZAM"]).ok == {
        "accepted": 4,
        "rejected": [],
    }

    assert board.top() == [(1, "M", 10), (2, "Z", 10), (3, "A", 10)]


def test_scores_beyond_a_double_keep_every_digit(service):
    board = Leaderboard(service)
    board.submit("B", 9007199254740992)
    assert board.submit("A", 9007199254740993).ok["scoreText"] == "9007199254740993"

    page = board.get("top").ok

    assert rows(page) == [(1, "A", 9007199254740993), (2, "B", 9007199254740992)]
    assert [entry.get("scoreText") for entry in page["entries"]] == ["9007199254740993", None]


def test_a_worse_score_leaves_the_best(service):
    board = Leaderboard(service)
    board.play("A100 A50 B10")

    assert board.top() == [(1, "A", 100), (2, "B", 10)]
    assert (
        board.rank("B").ok.items() >= {"rank": 2, "totalPlayers": 2, "percentile": 50, "exact": True}.items()
    )


def test_latest_takes_each_score_even_zero(service):
    board = Leaderboard(service, operator="latest")

    for score in (5, 0, 7):
        assert board.submit("A", score).ok["score"] == board.rank("A").ok["score"] == score


def test_of_scores_achieved_at_one_moment_latest_takes_the_one_received_later(service):
    board = Leaderboard(service, operator="latest")
    moment = "2026-03-20T11:00:00Z"
    board.batch([{"playerId": "B", "score": 1}, {"playerId": "A", "score": 9, "achievedAt": moment}])

    assert board.submit("A", 3, achievedAt=moment).ok["score"] == 3
    assert board.submit("A", 8, achievedAt="2026-03-20T10:59:59Z").ok["score"] == 3


def test_adding_zero_to_a_sum_changes_nothing(service):
    board = Leaderboard(service, operator="sum")
    board.play("A10 B5 C5 B0")

    assert board.top() == [(1, "A", 10), (2, "B", 5), (3, "C", 5)]


def test_a_sum_sent_twice_counts_once_everywhere(service):
    board = Leaderboard(service, operator="sum")

    for _ in range(2):
        assert board.submit("A", 10, submissionId="x", region="eu").ok["score"] == 10
    service.drain()

    assert board.everywhere("EU") == [[(1, "A", 10)]] * 8


def test_tenths_add_up_exactly(service):
    board = Leaderboard(service, operator="sum", decimals=1, ties="shared")
    board.play("A0.1 A0.2 B0.3")

    assert board.top() == [(1, "A", Decimal("0.3")), (1, "B", Decimal("0.3"))]


def test_zero_and_negative_scores_are_listed(service):
    board = Leaderboard(service)
    board.play("A0 B-5")

    assert board.top() == [(1, "A", 0), (2, "B", -5)]


@pytest.mark.parametrize(("ties", "ranks"), [("shared", [1, 2, 2, 4]), ("dense", [1, 2, 2, 3])])
def test_every_read_follows_the_tie_rule(service, ties, ranks):
    board = Leaderboard(service, ties=ties)
    board.play("A101 B100 C100 D99")
    expected = list(zip(ranks, "ABCD", (101, 100, 100, 99), strict=True))

    assert board.top() == expected
    assert [board.rank(player).ok["rank"] for player in "ABCD"] == ranks
    assert board.around("D", count=1) == expected[2:]


def test_a_tie_keeps_its_rank_over_a_page_break(service):
    board = Leaderboard(service, ties="shared")
    board.play("A9 B5 C5 D5")
    first = board.get("top", limit=2).ok

    assert rows(first) == [(1, "A", 9), (2, "B", 5)]
    assert (
        board.top(limit=2, cursor=first["nextCursor"])
        == board.top(limit=2, offset=2)
        == [(2, "C", 5), (2, "D", 5)]
    )


def test_an_ascending_subscore_breaks_a_tie(service):
    board = Leaderboard(service, subscores=[{"name": "time", "order": "asc"}])
    board.submit("A", 100, subscores=[60])
    board.submit("B", 100, subscores=[45])

    assert board.top() == [(1, "B", 100), (2, "A", 100)]


def test_a_better_subscore_does_not_come_without_its_score(service):
    board = Leaderboard(service, subscores=[{"name": "stars", "order": "desc"}])
    board.submit("A", 100, subscores=[1])

    standing = board.submit("A", 50, subscores=[9]).ok

    assert (standing["score"], standing["subscores"], standing["isNewHighScore"]) == (100, [1], False)


def test_paging_back_gives_the_page_before(service):
    board = Leaderboard(service)
    board.play("A6 B5 C4 D3 E2 F1")
    third = board.get("top", limit=2, offset=4).ok

    assert third["nextCursor"] is None
    assert board.top(limit=2, cursor=third["prevCursor"]) == [(3, "C", 4), (4, "D", 3)]


def test_around_is_cut_at_the_top_and_not_shifted(service):
    board = Leaderboard(service)
    board.play("A10 B9 C8 D7 E6 F5 G4 H3 I2 J1")

    assert [rank for rank, _, _ in board.around("B", count=2)] == [1, 2, 3, 4]


def test_a_deleted_boards_queued_scores_never_reach_its_successor(service):
    Leaderboard(service).submit("A", 100)
    assert service.delete("/api/v1/boards/game").status == 200
    board = Leaderboard(service)

    assert board.submit("B", 1).ok["rank"] == 1
    service.drain()

    assert board.top() == board.top(period="daily") == [(1, "B", 1)]


def test_a_cold_function_goes_on_where_the_last_left_off(service):
    board = Leaderboard(service)
    board.play("A10 B20")
    service.restart()

    assert board.submit("A", 30).ok.items() >= {"rank": 1, "previousRank": 2, "isNewHighScore": True}.items()
    assert board.top() == [(1, "A", 30), (2, "B", 20)]

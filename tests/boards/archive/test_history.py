import random

import pytest

from tests.support.leaderboard import API, Leaderboard, rows
from tests.support.past import DAY, NEXT_MORNING, closed_keys, data_items

PLAYERS = [f"p{number}" for number in range(30)]


def every_read(board):
    """Of `DAY`: by offset, by cursor both ways, by player, by score and among friends."""
    pages = [board.get("top", limit=4, **DAY).ok]
    while cursor := pages[-1]["nextCursor"]:
        pages.append(board.get("top", limit=4, cursor=cursor, **DAY).ok)
    return [
        pages,
        board.get("top", limit=7, cursor=pages[-1]["prevCursor"], **DAY).ok,
        [board.get("top", limit=5, offset=offset, **DAY).ok for offset in (1, 11, 28, 30, 99)],
        [board.rank(player, **DAY).json for player in [*PLAYERS[::4], "nobody"]],
        [board.around(player, count=3, **DAY) for player in PLAYERS[::7]],
        [board.get("rank-for-score", score=score, **DAY).ok for score in (-9, 0, 2, 99)],
        board.service.post(f"{API}/standings", {"playerIds": PLAYERS[::2]}, board=board.name, **DAY).ok,
        board.get("friends", playerId="p0", **DAY).ok,
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {"operator": "latest", "shards": 2},
        {"ties": "shared", "order": "asc", "shards": 3},
        {"ties": "dense", "operator": "sum"},
    ],
    ids=str,
)
def test_every_read_is_the_same_before_and_after_archiving(service, small_pieces, settings):
    board, chance = Leaderboard(service, periods=["daily"], archiveDepth=None, **settings), random.Random(1)
    board.batch(
        [
            {"playerId": player, "score": chance.randint(-2, 3), "submissionId": "s"}
            | ({"metadata": {"n": n}} if n % 3 else {})
            for n, player in enumerate(PLAYERS)
        ]
    )
    service.put("/api/v1/players/p0/friends", {"friends": PLAYERS[::3]})
    service.drain()
    before = every_read(board)
    service.move_clock(NEXT_MORNING)
    assert board.get("history", **DAY).ok["archived"] == 30
    assert every_read(board) == before


@pytest.mark.parametrize(
    ("ties", "ranks"), [("shared", [1, 2, 2, 4]), ("dense", [1, 2, 2, 3]), ("first", [1, 2, 3, 4])]
)
def test_history_follows_the_tie_rule_in_both_of_its_forms(service, ties, ranks):
    board = Leaderboard(service, ties=ties)
    board.play("A101 B100 C100 D99")
    service.move_clock(NEXT_MORNING)
    page = board.get("history", **DAY).ok
    assert [rank for rank, _, _ in rows(page)] == ranks
    assert board.get("history", type="DAILY", period="2026-03-20").ok == page
    assert rows(board.get("history", offset=2, limit=1, **DAY).ok) == [(ranks[2], "C", 100)]
    assert page["endsAt"] == "2026-03-21T00:00:00Z"


def test_below_the_depth_the_total_is_true_and_a_player_is_told_why(service):
    board = Leaderboard(service, archiveDepth=2)
    board.play("A40 B30 C20 D10")
    service.move_clock(NEXT_MORNING)
    page = board.get("history", **DAY).ok
    assert (rows(page), page["total"], page["archived"]) == ([(1, "A", 40), (2, "B", 30)], 4, 2)
    assert board.get("top", **DAY).ok["nextCursor"] is None
    assert board.top(offset=2, **DAY) == []
    assert board.rank("B", **DAY).ok["percentile"] == 75
    for answer in (
        board.rank("C", **DAY),
        board.get("around/D", **DAY),
        board.get("rank-for-score", score=15, **DAY),
    ):
        assert (answer.status, answer.error["code"]) == (404, "below_archive_depth")
    assert board.rank("Z", **DAY).error["code"] == "not_ranked"


def test_a_renamed_player_has_the_new_name_in_current_and_past_lists(service):
    board = Leaderboard(service)
    service.put("/api/v1/players/A", {"playerName": "Old"})
    board.play("A1")
    service.move_clock(NEXT_MORNING)
    service.put("/api/v1/players/A", {"playerName": "New"})
    for page in (board.get("top"), board.get("history", **DAY), board.get("friends", playerId="A", **DAY)):
        assert page.ok["entries"][0]["playerName"] == "New"


def test_an_archive_keeps_the_rules_on_who_may_read_what(service):
    board = Leaderboard(service, private=True)
    board.play("A1", metadata={"secret": 1})
    service.move_clock(NEXT_MORNING)
    assert [board.get(route, token=None, **DAY).status for route in ("history", "periods")] == [401, 401]
    assert "metadata" not in board.get("history", token=service.token("A"), **DAY).ok["entries"][0]
    assert board.get("history", **DAY).ok["entries"][0]["metadata"] == {"secret": 1}


def test_entries_with_the_largest_metadata_fit_dynamodb(service):
    board, chance = Leaderboard(service, periods=["daily"]), random.Random(1)
    scores = [{"playerId": n, "score": -n, "metadata": chance.randbytes(1020).hex()} for n in range(400)]
    board.batch(scores)
    service.move_clock(NEXT_MORNING)
    assert any(item["sk"]["S"] == "1" for item in data_items(service, "blob#"))
    entries = board.get("history", limit=400, **DAY).ok["entries"]
    assert [entry["metadata"] for entry in entries] == [score["metadata"] for score in scores]


def test_past_periods_are_listed_in_pages_and_an_empty_one_is_empty(service):
    board = Leaderboard(service, periods=["daily"])
    for day in (20, 21, 23):
        service.clock.set(f"2026-03-{day}T13:00:00Z")
        board.play("A1")
    service.move_clock("2026-03-25T13:00:00Z")
    cursor = board.get("periods", limit=2).ok["nextCursor"]
    assert closed_keys(board, limit=2) == ["2026-03-23", "2026-03-21"]
    assert closed_keys(board, cursor=cursor) == ["2026-03-20"]
    page = board.get("history", period="daily", periodKey="2026-03-22").ok
    assert (page["entries"], page["total"], page["archived"]) == ([], 0, 0)


def test_a_bad_history_query_names_its_field(service):
    board = Leaderboard(service)
    for query, field in [
        ({"period": "2026-03-19"}, "period"),
        ({"type": "hourly"}, "type"),
        ({"type": "daily", "period": "weekly"}, "type"),
        ({"type": "daily", "period": "2026-02-30"}, "periodKey"),
        ({"period": "weekly", "periodKey": "2025-W53"}, "periodKey"),
        ({"period": "season", "periodKey": "1"}, "period"),
        ({"period": "daily", "limit": 1001}, "limit"),
    ]:
        answer = board.get("history", **query)
        assert (answer.status, answer.error["field"]) == (400, field)

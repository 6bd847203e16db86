import random

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.friends.store import FriendStore
from tests.support.faults import before_each, raising
from tests.support.leaderboard import Leaderboard, rows
from tests.support.past import data_items
from tests.support.service import segment


def path(player):
    return f"/api/v1/players/{segment(player)}/friends"


def befriend(service, player, friends):
    return service.put(path(player), {"friends": list(friends)})


def followers(service, player):
    return sorted(service.services.friends.followers(player))


def test_a_friend_board_has_the_player_and_zero_and_negative_scores(service):
    board = Leaderboard(service)
    board.play("X50 A0 Y-1 B-5")
    befriend(service, "B", ["A", "never-seen"])
    page = board.get("friends", token=service.token("B")).ok
    assert (rows(page), page["total"]) == ([(1, "A", 0), (2, "B", -5)], 2)
    assert [entry["globalRank"] for entry in page["entries"]] == [2, 4]
    assert rows(board.get("friends", playerId="A").ok) == [(1, "A", 0)]
    assert rows(board.get("friends", playerId="nobody").ok) == []


@pytest.mark.parametrize(
    ("settings", "ranks", "global_ranks"),
    [
        ({"ties": "first"}, [1, 2, 3, 4], [3, 4, 5, 6]),
        ({"ties": "shared", "shards": 4}, [1, 2, 2, 4], [3, 4, 4, 6]),
        ({"ties": "dense"}, [1, 2, 2, 3], [2, 3, 3, 4]),
    ],
)
def test_friends_are_ranked_by_the_boards_tie_rule(service, settings, ranks, global_ranks):
    board = Leaderboard(service, **settings)
    board.play("X200 Y200 A101 B100 C100 D99")
    befriend(service, "D", "CAB")
    entries = board.get("friends", playerId="D").ok["entries"]
    assert [(e["playerId"], e["rank"], e["globalRank"]) for e in entries] == list(
        zip("ABCD", ranks, global_ranks, strict=True)
    )
    assert board.get("friends", playerId="D", offset=2, limit=1).ok["entries"] == entries[2:3]


def test_a_friend_board_can_be_of_any_period_and_region(service):
    board = Leaderboard(service)
    board.play("A90", region="EU")
    service.clock.set("2026-03-21T12:00:00Z")
    board.play("A1 B2", region="EU")
    board.play("C3", region="US")
    befriend(service, "A", "BC")
    service.drain()
    assert rows(board.get("friends", playerId="A", period="daily", region="EU").ok) == [
        (1, "B", 2),
        (2, "A", 1),
    ]


def test_a_player_reads_and_changes_only_their_own(service):
    board, other = Leaderboard(service), service.token("B")
    board.play("B1", metadata={"secret": 1})
    assert "metadata" not in board.get("friends", token=other).ok["entries"][0]
    assert board.get("friends", playerId="A", token=other).status == 403
    assert board.get("friends", playerId="A", token=None).status == 401
    assert board.get("friends").error["field"] == "playerId"
    requests = [("GET", "", None), ("PUT", "", {"friends": []}), ("PUT", "/B", None), ("DELETE", "/B", None)]
    assert {
        service.request(method, path("A") + end, body, token=other).status for method, end, body in requests
    } == {403}


def test_friends_are_replaced_added_and_removed_and_followers_follow(service, redis_server):
    assert befriend(service, "A", ["B", 7, "B", "A", "a/b %"]).ok["friends"] == ["B", "7", "a/b %"]
    befriend(service, "Z", ["B", "C"])
    assert service.put(f"{path('A')}/C").ok == service.put(f"{path('A')}/C").ok
    assert service.delete(f"{path('A')}/B").ok == service.delete(f"{path('A')}/B").ok
    redis_server.client.flushall()
    assert service.get(path("A")).ok["friends"] == ["7", "a/b %", "C"]
    assert (followers(service, "B"), followers(service, "C")) == (["Z"], ["A", "Z"])


def test_a_bad_list_changes_nothing(service):
    befriend(service, "A", "B")
    assert befriend(service, "A", ["C", ""]).error["field"] == "friends[1]"
    assert befriend(service, "A", range(5001)).status == 413
    assert service.get(path("A")).ok["friends"] == ["B"]


def test_5000_of_the_longest_ids_fit_and_one_more_does_not(service):
    chance = random.Random(1)
    friends = [chance.randbytes(64).hex() for _ in range(5000)]
    assert befriend(service, "A", friends).status == 200
    assert service.put(f"{path('A')}/one-more").status == 413
    assert service.get(path("A")).ok["friends"] == friends
    board = Leaderboard(service)
    board.submit(friends[-1], 1)
    assert rows(board.get("friends", playerId="A").ok) == [(1, friends[-1], 1)]
    befriend(service, "A", "B")
    assert data_items(service, "blob#") == []


def test_followers_are_right_in_whatever_order_large_changes_are_indexed(service):
    befriend(service, "A", range(150))
    befriend(service, "A", range(149, 300))
    service.drain(Queue.TASKS, mangle=lambda bodies: bodies[::-1])
    assert [followers(service, friend) for friend in ("0", "149", "299")] == [[], ["A"], ["A"]]


def test_followers_are_indexed_even_if_the_request_dies_after_storing_the_list(service):
    with before_each(FriendStore, "index_follower", raising(RuntimeError())):
        assert befriend(service, "A", "B").status == 500
    service.move_clock("2026-03-20T12:05:00Z")
    assert followers(service, "B") == ["A"]


def test_erasure_empties_a_list_and_takes_the_player_off_all_others(service):
    befriend(service, "A", "BC")
    befriend(service, "B", "AC")
    exported = service.get("/api/v1/players/A/export").ok
    assert (exported["friends"], exported["listedBy"]) == (["B", "C"], ["B"])
    service.delete("/api/v1/players/A")
    assert [service.get(path(player)).ok["friends"] for player in "AB"] == [[], ["C"]]
    assert [followers(service, player) for player in "ABC"] == [[], [], ["B"]]

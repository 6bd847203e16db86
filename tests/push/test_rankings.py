"""What the subscribers to a ranking are sent."""

import random
from http import HTTPStatus

from chalicelib.push.frames import MAX_FRAME_BYTES
from tests.support.leaderboard import Leaderboard, rows


def befriend(service, player, *friends):
    assert service.put(f"/api/v1/players/{player}/friends", {"friends": friends}).ok


def test_a_url_with_read_parameters_gets_its_snapshot_unasked(gateway, board):
    board.play("A10 B20", region="eu")
    board.play("C30")
    gateway.settle()
    socket = gateway.open(gameMode="game", region="eu", period="DAILY")
    gateway.push()
    snapshot, top = socket.one(), board.get("top", region="eu", period="daily").ok
    assert snapshot["type"] == "snapshot"
    assert rows(snapshot) == [(1, "B", 20), (2, "A", 10)]
    assert all(snapshot[name] == top[name] for name in ("entries", "total", "periodKey", "resetsAt"))


def test_an_update_names_who_dropped_out(gateway, board):
    board.play("A10 B20")
    socket = gateway.following(board="game", limit=2)
    board.play("C30")
    gateway.settle()
    update = socket.one()
    assert (update["type"], update["removed"], update["reset"]) == ("rank_update", ["A"], False)
    assert rows(update) == [(1, "C", 30), (2, "B", 20)]


def test_a_score_below_the_list_waits_for_the_minute_to_show_in_the_total(gateway, board):
    board.play("A10 B20")
    socket = gateway.following(board="game", limit=2)
    board.play("C1 A5")
    gateway.settle()
    assert socket.take() == []
    gateway.next_minute()
    assert socket.one()["total"] == 3
    gateway.next_minute()
    assert socket.take() == []


def test_a_new_period_resets_the_current_ranking_and_not_a_named_one(gateway, board):
    board.play("A10")
    gateway.settle()
    current = gateway.following(board="game", period="daily")
    named = gateway.following(board="game", period="daily", periodKey="2026-03-20")
    gateway.service.move_clock("2026-03-21T00:00:05Z")
    update = current.one()
    assert (update["reset"], update["periodKey"]) == (True, "2026-03-21")
    assert (update["entries"], update["removed"]) == ([], ["A"])
    assert named.take() == []


def test_a_ban_and_a_new_name_are_pushed(gateway, board):
    board.play("A10 B20")
    gateway.settle()
    socket = gateway.following(board="game")
    assert gateway.service.put("/api/v1/players/B/ban").status < 300
    gateway.settle()
    assert socket.one()["removed"] == ["B"]
    assert gateway.service.put("/api/v1/players/A", {"playerName": "Ada"}).ok
    gateway.next_minute()
    assert socket.one()["entries"][0]["playerName"] == "Ada"


def test_a_player_follows_their_own_rank_below_the_list(gateway, board):
    board.play("A30 B20")
    socket = gateway.following(board="game", limit=1, token=gateway.service.token("M"))
    assert socket.latest["own"] is None
    seen = []
    for scores in ("M5", "C10", "D1"):
        board.play(scores)
        gateway.settle()
        seen += [(m["type"], m["own"]["rank"], m["previousRank"]) for m in socket.take()]
    assert seen == [("own_rank", 3, None), ("own_rank", 4, 3)]


def test_only_a_change_in_a_friends_score_is_a_friend_update(gateway, board):
    befriend(gateway.service, "M", "F", "G")
    board.play("A90 F10 G20")
    mine = gateway.following(board="game", limit=1, token=gateway.service.token("M"))
    theirs = gateway.following(board="game", limit=1, token=gateway.service.token("N"))
    board.play("S50 F5")
    gateway.settle()
    assert mine.take() == []
    board.play("F30")
    gateway.settle()
    update = mine.one()
    assert (update["type"], rows(update)) == ("friend_score_update", [(3, "F", 30)])
    assert theirs.take() == []


def test_a_long_list_comes_in_parts_with_every_digit(gateway, board):
    scores = [
        {"playerId": f"{number:03}" + '"' * 120, "score": 2**53 + number, "metadata": {"note": "é" * 900}}
        for number in range(200)
    ]
    assert board.batch(scores[:100]).ok["accepted"] == 100
    gateway.settle()
    socket = gateway.following(board="game", token=gateway.service.key("server"))
    assert board.batch(scores[100:]).ok["accepted"] == 100
    gateway.settle()
    update = socket.one()
    assert update["parts"] > 6 and max(socket.frame_sizes) <= MAX_FRAME_BYTES
    assert update["entries"] == board.get("top").ok["entries"]
    assert sorted(update["removed"]) == [score["playerId"] for score in scores[:100]]


def test_clients_end_equal_to_top_whatever_fails_on_the_way(gateway):
    board, chance = Leaderboard(gateway.service, operator="latest", ties="shared"), random.Random(6)
    sockets = [gateway.following(board="game", limit=3) for _ in range(3)]
    copies_delivered = set()
    for _ in range(25):
        board.play(f"{chance.choice('ABCDE')}{chance.randrange(3)}")
        for socket in sockets:
            socket.fault = chance.choice([None, None, HTTPStatus.TOO_MANY_REQUESTS])
        gateway.service.clock.wait(1)
        gateway.service.drain("scores")
        bodies = gateway.service.take("pushes")
        copies = chance.choice([1, 2, 0])
        if bodies:
            copies_delivered.add(copies)
        for body in bodies * copies:
            gateway.service.clock.wait(1)
            assert gateway.service.deliver("pushes", [body]) == []
    assert copies_delivered == {0, 1, 2}
    assert any(socket.failed_posts for socket in sockets)
    for socket in sockets:
        socket.fault = None
    gateway.next_minute()
    assert [rows(socket.latest) for socket in sockets] == [board.top(limit=3)] * 3

"""Pushes in a full Redis: subscriptions last, and a new one is refused."""

from tests.fantasy.game import Game, prizes, stat
from tests.support.leaderboard import rows
from tests.support.memory import age_keys, full


def test_a_subscription_lasts_and_gets_what_changes(gateway, board, redis_server):
    board.play("A10 B20 C5")
    gateway.settle()
    socket = gateway.following(board="game")
    with full(redis_server):
        assert board.submit("C", 30).status == 202
        for _ in range(2):
            gateway.service.clock.wait(2400)
            age_keys(redis_server, 2400)
            gateway.next_minute()
        assert gateway.service.put("/api/v1/players/B/ban").ok
        gateway.settle()
        assert rows(socket.latest) == [(1, "A", 10), (2, "C", 5)]
    gateway.next_minute()
    assert rows(socket.latest) == [(1, "C", 30), (2, "A", 10)]


def test_a_player_still_gets_their_own_rank(gateway, board, redis_server):
    board.play("A10 B20 C5")
    assert gateway.service.put("/api/v1/players/A/friends", {"friends": ["C"]}).ok
    gateway.settle()
    socket = gateway.following(board="game", token=gateway.service.token("A"))
    with full(redis_server):
        age_keys(redis_server, 2400)
        assert gateway.service.put("/api/v1/players/B/ban").ok
        gateway.settle()
        assert socket.types() == ["rank_update", "own_rank"]


def test_the_minutes_round_still_runs(gateway, board, redis_server):
    socket = gateway.following(board="game")
    with full(redis_server):
        assert gateway.service.delete(board.path).ok
        gateway.next_minute()
        assert socket.one()["error"]["code"] == "unknown_board"


def test_a_new_subscription_is_refused_and_changes_nothing(gateway, board, redis_server):
    board.play("A10 B20")
    gateway.settle()
    socket = gateway.following(board="game", subscription="main")
    with full(redis_server):
        refusal = socket.subscribe(board="game", subscription="main", limit=1)
        assert ("Redis is full" in refusal["error"]["message"], refusal["retryAfter"]) == (True, 10)
        assert gateway.open(board="game").status == 503
        assert gateway.service.put("/api/v1/players/B/ban").ok
        gateway.settle()
        assert rows(socket.one()) == [(1, "A", 10)]
        socket.send(action="unsubscribe")
        assert socket.one()["subscriptions"] == ["main"]
    assert socket.subscribe(board="game")["type"] == "snapshot"


def test_a_contests_subscribers_get_a_result_at_once_and_standings_when_there_is_room(gateway, redis_server):
    game = Game(gateway.service)
    game.solo_contest()
    game.solo_contest(contest="settled", prizes=prizes(5))
    live, settled = (gateway.following(contestId=contest) for contest in ("c", "settled"))
    with full(redis_server):
        game.play(stat("B", 7))
        assert game.act("finalize", "settled").ok
        gateway.settle()
        assert settled.latest["entries"][0] == {"rank": 1, "teamId": "B", "score": 7, "prize": 5}
        assert live.take() == []
    gateway.next_minute()
    assert live.one()["entries"][0] == {"rank": 1, "teamId": "B", "score": 7}

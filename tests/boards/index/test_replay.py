"""Writes that Redis has lost are made again in place."""

from contextlib import suppress

import pytest

from chalicelib.backends.queues import Queue
from chalicelib.backends.tasks.models import RetryLater
from chalicelib.boards.archive.tasks import CloseBoard
from chalicelib.boards.tasks import CheckBoard
from chalicelib.errors import RedisUnavailable
from tests.support.calls import counting_calls
from tests.support.faults import Crash, crash, instead_of, once_after, once_before, raising
from tests.support.leaderboard import Leaderboard
from tests.support.ledger import board_record, ledger_items
from tests.support.past import DAY, data_items, reward_rule, winners
from tests.support.schedule import drain_then_minutes


@pytest.fixture
def redis_server(own_redis):
    return own_redis


@pytest.fixture
def board(service, redis_server):
    """Redis has saved it with these scores."""
    board = Leaderboard(service, operator="sum", periods=["daily"], rewards=[reward_rule([1, 1])], shards=2)
    board.play("A1 B2 C4 D8 D16")
    drain_then_minutes(service, 2)
    redis_server.client.save()
    board.generation = board_record(board).live.generation
    return board


def roll_back(service, redis_server):
    """A new function meets the old data, so it has no connection to lose."""
    redis_server.kill()
    redis_server.start()
    service.restart()


def assert_mended_in_place(board, expected):
    assert board.top() == board.top(period="daily") == expected
    assert "catchingUp" not in board.get("top").ok
    assert (board_record(board).live.generation, board.differences()) == (board.generation, [])


@pytest.mark.parametrize("checks_before_the_loss", [0, 3])
def test_scores_bans_retractions_and_erasures_are_replayed(
    service, redis_server, board, checks_before_the_loss
):
    board.play("A100 E7")
    service.drain()
    service.put("/api/v1/players/B/ban")
    service.delete("/api/v1/players/C")
    board.retract("D", "s5")
    drain_then_minutes(service, checks_before_the_loss, seconds=400)
    assert bool(ledger_items(service, "log.")) == (not checks_before_the_loss)
    roll_back(service, redis_server)
    board.play("A1000")

    service.run_schedules()
    service.drain()

    assert_mended_in_place(board, [(1, "A", 1101), (2, "D", 8), (3, "E", 7)])
    drain_then_minutes(service, 2)
    assert_mended_in_place(board, [(1, "A", 1101), (2, "D", 8), (3, "E", 7)])


def test_every_read_says_that_it_is_catching_up(service, redis_server, board):
    board.play("A100")
    service.drain()
    roll_back(service, redis_server)

    service.run_schedules()

    for route in ("top", "rank/A", "around/A", "distribution"):
        assert board.get(route).ok["catchingUp"]
    state = service.get(f"{board.path}/state").ok
    assert (state["condition"], state["catchingUp"], state["rebuilding"]) == ("whole", True, False)


def test_a_scores_reply_says_that_it_is_catching_up(service, redis_server, board):
    board.play("A100")
    service.drain()
    roll_back(service, redis_server)

    service.run_schedules()

    assert [board.submit("B", 1, submissionId=name).ok["catchingUp"] for name in "xy"] == [True, True]
    service.drain()
    assert "catchingUp" not in board.submit("B", 1, submissionId="z").ok


def test_a_replay_is_counted_once_and_not_as_a_repair(service, redis_server, board, counted):
    board.play("A100")
    service.drain()
    roll_back(service, redis_server)

    drain_then_minutes(service, 3)

    assert (counted["Replays"], counted.get("Repairs")) == ([1], None)


def test_a_loss_is_noticed_at_the_reconnection(service, redis_server, board):
    board.play("A100")
    service.drain()
    redis_server.kill()
    redis_server.start()

    board.top()
    service.drain()

    assert_mended_in_place(board, [(1, "A", 101), (2, "D", 24), (3, "C", 4), (4, "B", 2)])


def test_a_loss_is_noticed_at_the_next_write(service, redis_server, board):
    saved = {key: redis_server.client.dump(key) for key in redis_server.client.keys(f"*{board.generation}*")}
    board.play("A100")
    service.drain()
    for key, content in saved.items():
        redis_server.client.restore(key, 0, content, replace=True)

    board.play("A1000")
    service.drain()

    assert_mended_in_place(board, [(1, "A", 1101), (2, "D", 24), (3, "C", 4), (4, "B", 2)])


@pytest.mark.parametrize("trouble", ["a crash", "another rollback"])
def test_a_replay_that_is_interrupted_adds_each_score_once(service, redis_server, board, trouble):
    board.play("A100 B50")
    drain_then_minutes(service, 1)
    roll_back(service, redis_server)
    applier = service.services.boards.applier
    service.run_schedules()
    if trouble == "a crash":
        once_after(applier, "apply", crash)
        with pytest.raises(Crash):
            service.drain()
    else:
        once_after(applier, "apply", lambda: (redis_server.kill(), redis_server.start()))

    drain_then_minutes(service, 2, seconds=61)

    assert_mended_in_place(board, [(1, "A", 101), (2, "B", 52), (3, "D", 24), (4, "C", 4)])


def test_a_loss_older_than_an_hour_is_a_rebuild(service, redis_server, board):
    for _ in range(3):
        board.play("A100")
        drain_then_minutes(service, 1, seconds=2400)
    roll_back(service, redis_server)

    drain_then_minutes(service, 1)

    assert board.top()[0] == (1, "A", 301)
    assert board_record(board).live.generation != board.generation


def test_a_fresh_loss_is_replayed_although_the_receipts_from_before_a_pause_have_expired(
    service, redis_server, board
):
    drain_then_minutes(service, 1, seconds=3 * 3600)
    expired = [item for item in data_items(service, "confirmed#") if "expires" in item]
    assert expired
    service.services.data_table.delete_many((item["pk"]["S"], item["sk"]["S"]) for item in expired)
    redis_server.client.save()
    board.play("A100")
    drain_then_minutes(service, 1)
    roll_back(service, redis_server)

    drain_then_minutes(service, 2)

    assert_mended_in_place(board, [(1, "A", 101), (2, "D", 24), (3, "C", 4), (4, "B", 2)])


def test_an_erased_player_does_not_return_with_a_snapshot_from_hours_ago(service, redis_server, board):
    service.delete("/api/v1/players/D")
    drain_then_minutes(service, 2)
    drain_then_minutes(service, 7, seconds=1500)
    assert not service.services.boards.ledger.history(board_record(board), "D").submissions
    roll_back(service, redis_server)

    drain_then_minutes(service, 1)

    assert board.top() == [(1, "C", 4), (2, "B", 2), (3, "A", 1)]


@pytest.mark.parametrize("saved_after_sealing", [True, False])
def test_a_loss_while_a_period_closes_is_a_rebuild_only_if_that_period_lost_a_write(
    service, redis_server, board, saved_after_sealing
):
    boards = service.services.boards
    board.play("A100")
    service.drain()
    service.clock.set("2026-03-21T00:20:00Z")
    record = boards.sealer.seal(board_record(board), CloseBoard(board.name, board_record(board).uid))
    assert record.sealed_until > record.archived_until
    if saved_after_sealing:
        redis_server.client.save()
    board.play("B200")
    service.drain(Queue.SCORES)
    roll_back(service, redis_server)

    with suppress(RetryLater):
        boards.checker.check(CheckBoard(board.name))

    assert board.get("top").status == (200 if saved_after_sealing else 503)
    drain_then_minutes(service, 2)
    assert (board.top()[:2], winners(board)) == ([(1, "B", 202), (2, "A", 101)], [(1, "A")])


def test_no_period_closes_until_the_replay_is_done(service, redis_server, board):
    service.move_clock("2026-03-20T23:59:00Z")
    board.play("A100")
    service.drain()
    roll_back(service, redis_server)
    service.clock.set("2026-03-21T00:05:00Z")
    with once_before(service.services.boards.replayer, "catch_up", crash):
        service.run_schedules()
        for body in service.take(Queue.TASKS):
            with suppress(Crash):
                service.deliver(Queue.TASKS, [body])
    service.drain()
    assert board.get("winners", **DAY).status == 409

    drain_then_minutes(service, 2, seconds=61)

    assert winners(board) == [(1, "A")]
    assert board_record(board).live.generation == board.generation


def test_a_redelivery_after_a_failed_redis_call_reads_no_history(service, redis_server, boards, board):
    board.batch([{"playerId": n, "score": 1, "submissionId": "x"} for n in range(100)])
    bodies = service.take(Queue.SCORES)
    with instead_of(boards.writer, "fan_out", raising(RedisUnavailable("down"))):
        assert service.deliver(Queue.SCORES, bodies) == bodies

    with counting_calls(service, redis_server) as calls:
        assert service.deliver(Queue.SCORES, bodies * 2) == []

    assert (calls["Query"], board.get("top", period="daily").ok["total"], board.differences()) == (0, 104, [])


@pytest.mark.parametrize("is_noticed", [False, True])
def test_a_jump_is_not_judged_against_a_standing_that_lacks_lost_scores(service, redis_server, is_noticed):
    board = Leaderboard(service, antiCheat={"maxJump": 15, "maxPerHour": 3})
    board.play("A10")
    drain_then_minutes(service, 2)
    redis_server.client.save()
    board.play("A20")
    service.drain()
    roll_back(service, redis_server)
    if is_noticed:
        service.run_schedules()
        assert board.get("top").ok["catchingUp"]

    assert board.submit("A", 30).status == 202
    service.drain(Queue.SCORES)
    drain_then_minutes(service, 2)

    assert board.top() == [(1, "A", 30)]
    assert board.submit("A", 31).status == 200, "The deferred score was counted twice towards maxPerHour"

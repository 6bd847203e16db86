"""A loss is noticed on boards that nobody reads or writes."""

from contextlib import suppress

import pytest

from chalicelib.backends import heartbeat
from chalicelib.errors import Unavailable
from tests.support.backup import Backup
from tests.support.faults import Crash, crash, instead_of, once_before, raising
from tests.support.leaderboard import Leaderboard
from tests.support.schedule import minutes


@pytest.fixture
def redis_server(own_redis):
    return own_redis


def roll_back(redis_server):
    redis_server.kill()
    redis_server.start()


def generation(service, board):
    return service.services.boards.catalog.consistent(board.name).live.generation


def test_a_rollback_past_a_heartbeat_rebuilds_the_boards_that_lost_writes_and_no_others(
    service, redis_server
):
    old, newer = Leaderboard(service, "old"), Leaderboard(service, "newer")
    old.play("A1")
    minutes(service, 2)
    redis_server.client.save()
    newer.play("B2")
    service.put("/api/v1/players/B", {"playerName": "Bea"})
    unborn = Leaderboard(service, "unborn")
    minutes(service, 3)
    untouched = generation(service, old)
    roll_back(redis_server)

    minutes(service, 1)

    assert (old.top(), newer.top(), unborn.top()) == ([(1, "A", 1)], [(1, "B", 2)], [])
    assert newer.get("top").ok["entries"][0]["playerName"] == "Bea"
    assert generation(service, old) == untouched


def test_a_board_created_since_the_last_heartbeat_is_restored_without_being_read(service, redis_server):
    minutes(service, 2)
    redis_server.client.save()
    board = Leaderboard(service)
    roll_back(redis_server)
    minutes(service, 1)
    assert board.top() == []


def test_a_loss_is_reported_again_if_the_schedule_dies_before_acting_on_it(service, redis_server):
    board = Leaderboard(service)
    board.play("A1")
    minutes(service, 3)
    redis_server.client.flushall()
    once_before(service.services.tasks, "run_at", crash)
    with pytest.raises(Crash):
        service.run_schedules()
    minutes(service, 1)
    assert board.top() == [(1, "A", 1)]


@pytest.mark.parametrize(("shift", "checks"), [(0, 0), (1, 0), (5, 1), (-1, 1)])
def test_every_board_is_checked_only_if_the_counter_is_behind_or_well_ahead(
    service, redis_server, shift, checks
):
    minutes(service, 3)
    redis_server.client.incrby("r1:heartbeat", shift)
    service.run_schedules()
    tasks = service.get("/api/v1/operations/status").ok["tasks"]["tasks"]
    assert [task["type"] for task in tasks].count("check-all-boards") == checks


def test_heartbeats_that_fail_to_reach_dynamodb_are_not_taken_for_a_restore(service):
    board = Leaderboard(service)
    board.play("A1")
    minutes(service, 2)
    untouched = generation(service, board)
    with instead_of(heartbeat, "revise", raising(Unavailable("DynamoDB is throttling"))):
        for _ in range(3):
            with suppress(Unavailable):
                service.run_schedules()
    minutes(service, 2)
    assert generation(service, board) == untouched


def test_slots_that_move_and_move_back_are_not_taken_for_a_restore(service):
    board = Leaderboard(service)
    board.play("A1")
    minutes(service, 3)
    untouched = generation(service, board)
    with instead_of(service.services.redis, "key_on_each_node", lambda _: {"r1:heartbeat:other": [0]}):
        minutes(service, 1)
    minutes(service, 2)
    assert generation(service, board) == untouched


def test_after_a_restore_redis_drops_the_scores_bans_and_names_that_the_tables_lack(service):
    board = Leaderboard(service, operator="sum")
    board.play("A1 B2")
    service.put("/api/v1/players/A", {"playerName": "Ann"})
    minutes(service, 2)
    backup = Backup(service)
    board.play("A4 C8")
    service.put("/api/v1/players/A", {"playerName": "Anna"})
    service.put("/api/v1/players/B/ban")
    minutes(service, 1)
    backup.restore()
    service.restart()

    minutes(service, 2)

    assert (board.top(), board.differences()) == ([(1, "B", 2), (2, "A", 1)], [])
    assert board.get("top").ok["entries"][1]["playerName"] == "Ann"
    assert board.submit("B", 1, submissionId="new").ok["score"] == 3
    repaired = generation(service, board)
    minutes(service, 2)
    assert generation(service, board) == repaired


def test_a_board_changed_since_the_backup_is_repaired_by_a_read_even_before_a_heartbeat(
    service, redis_server
):
    board = Leaderboard(service)
    board.play("A1")
    minutes(service, 2)
    backup = Backup(service)
    service.patch(board.path, {"periods": ["daily"]})
    board.play("B2")
    service.drain()
    backup.restore()
    redis_server.client.delete(*redis_server.client.keys("r1:record:*"))  # These expire within a minute.
    service.restart()

    assert board.get("top").status == 503
    service.drain()

    assert board.top() == [(1, "A", 1)]


def test_a_board_whose_own_keys_are_deleted_is_rebuilt_once_it_is_read(service, redis_server):
    board = Leaderboard(service)
    board.play("A1")
    minutes(service, 3)
    assert redis_server.client.delete(*redis_server.client.keys(f"*{generation(service, board)}*"))
    assert board.get("top").status == 503
    minutes(service, 1)
    assert board.top() == [(1, "A", 1)]


def test_a_copy_of_players_that_redis_lost_halfway_is_not_trusted(service, redis_server):
    service.put("/api/v1/players/X/ban")
    players = service.services.players.store
    once_before(
        players, "finish_copy", redis_server.client.flushall, when=lambda *_: redis_server.client.dbsize()
    )
    for partition in players.partitions:
        attempt = players.begin_copy(partition)
        players.copy_page(partition, None)
        players.finish_copy(partition, attempt)
    assert players.incomplete() == {0}
    minutes(service, 1)
    assert (players.incomplete(), players.cached(["X"])["X"].banned) == (set(), True)
